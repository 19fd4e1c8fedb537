tools_sources += files(
  'checks.c',
  'print.c',
  'scenes.c',
  'self_test.c',
  'twin_data.c',
  'twins.c',
)
