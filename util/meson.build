util = declare_dependency(
  link_with: static_library(
    'util',
    files('intern.c', 'map.c', 'median.c', 'pages.c', 'scene_cues.c', 'series.c'),
    include_directories: root_include,
  ),
  include_directories: root_include,
  dependencies: [math, threads],
)

table_header = generator(
  find_program('tsv_to_header.py'),
  output: '@BASENAME@.tsv.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)
