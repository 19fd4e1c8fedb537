tools_sources += files(
  'input.c',
  'line.c',
  'paths.c',
  'reader.c',
)
