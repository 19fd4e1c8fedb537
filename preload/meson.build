preload = declare_dependency(
  link_with: static_library(
    'preload',
    files(
      'control.c',
      'descriptor.c',
      'intern.c',
      'kernel_text.c',
      'map.c',
      'median.c',
      'message.c',
      'module.c',
      'process.c',
      'settings.c',
    ),
    include_directories: root_include,
    dependencies: [dl, threads],
  ),
  include_directories: root_include,
  dependencies: [dl, threads],
)
