tools_sources += files(
  'data.c',
  'history.c',
  'history_json.c',
  'html.c',
  'programs.c',
  'tables.c',
)
tools_sources += custom_target(
  'page',
  input: 'page/index.html',
  output: 'page.h',
  command: [python, files('embed.py'), '@INPUT@', '@OUTPUT@'],
  depend_files: files(
    'page/canvas.js',
    'page/chart.js',
    'page/data.js',
    'page/details.js',
    'page/dom.js',
    'page/frame.js',
    'page/main.js',
    'page/shaders.js',
    'page/style.css',
    'page/summary.js',
    'page/table.js',
    'page/timeline.js',
    'page/words.js',
  ),
)
