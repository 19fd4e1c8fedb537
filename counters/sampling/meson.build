counters_sources += files(
  'budget.c',
  'calls.c',
  'frames.c',
)
