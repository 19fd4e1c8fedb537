shared_module(
  'kernel',
  'kernel.c',
  include_directories: root_include,
  dependencies: [dl, libdrm.partial_dependency(compile_args: true)],
)

executable('scene', 'scene.c', dependencies: [test_support, dependency('gbm')])
