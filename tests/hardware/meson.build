shared_library(
  'fake_gpu',
  'fake/description.c',
  'fake/gl.c',
  'fake/intel.c',
  'fake/kbase.c',
  'fake/kbase_readers.c',
  'fake/kernel.c',
  'fake/panfrost.c',
  'fake/perfmon.c',
  '../measuring/fake_gpu/clock.c',
  include_directories: root_include,
  # It finds these libraries' functions with dlsym, so the linker sees no need for them.
  link_args: ['-Wl,-Bsymbolic', '-Wl,--no-as-needed', '-lEGL', '-lOpenGL'],
  c_args: '-U_FORTIFY_SOURCE',
  dependencies: [dl, epoxy, libdrm.partial_dependency(compile_args: true), threads],
)

executable('scene', 'scene.c', dependencies: test_support)
