tools_sources += files(
  'cli.c',
  'json.c',
  'notes.c',
  'text.c',
)
