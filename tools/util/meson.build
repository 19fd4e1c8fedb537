tools_sources += files(
  'cli.c',
  'json.c',
  'text.c',
)
