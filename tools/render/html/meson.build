tools_sources += files('findings.c', 'pictures.c', 'strays.c')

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
    'page/findings.js',
    'page/footprints.js',
    'page/frame.js',
    'page/gains.js',
    'page/history.js',
    'page/main.js',
    'page/picture.js',
    'page/scope.js',
    'page/shaders.js',
    'page/style.css',
    'page/summary.js',
    'page/table.js',
    'page/timeline.js',
    'page/words.js',
  ),
)
