counters_sources += files(
  'collector.c',
  'detail.c',
  'draw_keys.c',
  'frame.c',
  'frame_end.c',
  'lines.c',
  'pending.c',
  'recorder.c',
  'sites.c',
  'spans.c',
  'statistics.c',
  'stopwatch.c',
)
