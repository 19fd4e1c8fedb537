preload = declare_dependency(
  link_with: static_library(
    'preload',
    files(
      'intern.c',
      'map.c',
    ),
    include_directories: root_include,
    dependencies: [dl, threads],
  ),
  include_directories: root_include,
  dependencies: [dl, threads],
)
