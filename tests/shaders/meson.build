executable('scenes', 'scenes.c', dependencies: [test_support, dependency('egl')])
executable('debug_calls', 'debug_calls.c', dependencies: test_support)

shared_module(
  'fake_compiler',
  'fake_compiler.c',
  '../measuring/fake_gpu/clock.c',
  include_directories: root_include,
  dependencies: [epoxy_headers, dl, dependency('egl')],
  # It calls libEGL only through dlsym, which has to find it.
  override_options: ['b_asneeded=false'],
)
