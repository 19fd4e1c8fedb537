counters_sources += files(
  'budget.c',
  'ledger.c',
  'planner.c',
  'selection.c',
)
