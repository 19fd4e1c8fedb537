# Only `linked` needs GL libraries to build. The rest need libc and the GL headers.
egl = dependency('egl')
opengl = dependency('opengl')
gl_headers = [egl.partial_dependency(compile_args: true), dependency('gl').partial_dependency(compile_args: true)]

frames = static_library(
  'frames',
  'frames.c',
  '../../support/scenario.c',
  include_directories: root_include,
  dependencies: gl_headers,
  pic: true,
)
with_frames = declare_dependency(
  link_with: frames,
  include_directories: root_include,
  dependencies: [dl, threads],
)

# It finds its plugins by bare name, through its own RUNPATH.
executable('host', 'host.c', dependencies: with_frames, build_rpath: '$ORIGIN/plugins')
executable(
  'linked',
  'plugins/linked.c',
  c_args: '-DWITH_MAIN',
  dependencies: [with_frames, egl, opengl],
)
subdir('plugins')
