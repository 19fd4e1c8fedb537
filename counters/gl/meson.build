counters_sources += files(
  'bindings.c',
  'formats.c',
  'gl.c',
  'objects.c',
  'programs.c',
  'queries.c',
  'quirks.c',
  'shader_memory.c',
  'shader_scan.c',
  'stages.c',
  'target.c',
  'writes.c',
)
