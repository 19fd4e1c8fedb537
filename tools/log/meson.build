tools_sources += files(
  'follower.c',
  'input.c',
  'line.c',
  'paths.c',
  'reader.c',
)
