counters_sources += files(
  'collector.c',
  'detail.c',
  'frame.c',
  'frame_end.c',
  'pending.c',
  'recorder.c',
  'sites.c',
  'spans.c',
  'statistics.c',
  'stopwatch.c',
)
