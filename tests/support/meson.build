x11 = dependency('x11')

test_support = declare_dependency(
  link_with: static_library(
    'test_support',
    'context.c',
    'objects.c',
    'scenario.c',
    include_directories: root_include,
    dependencies: [epoxy, x11],
  ),
  include_directories: root_include,
  dependencies: [epoxy, x11, dl, math, threads],
)

shared_module('keep_loaded', 'keep_loaded.c')
