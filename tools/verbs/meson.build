tools_sources += files(
  'counters.c',
  'diff.c',
  'doctor.c',
  'export.c',
  'probe/bandwidth.c',
  'probe/probe.c',
  'report.c',
  'reporting.c',
  'run.c',
  'run/launch.c',
  'run/logs.c',
  'shaders.c',
)
