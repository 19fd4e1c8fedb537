counters_sources += files(
  'budget.c',
  'calls.c',
  'frames.c',
  'ledger.c',
  'timing.c',
  'trials.c',
)
