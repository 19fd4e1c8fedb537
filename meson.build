project(
  'gpuframe',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
root_include = include_directories('.')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGF_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden',
  # For hooks/every_frame.ld.
  '-ffunction-sections',
  # Call sites are found by unwinding, and on 32-bit Arm C code has no tables by default.
  '-funwind-tables',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wno-missing-field-initializers',
  language: 'c',
)

dl = cc.find_library('dl')
math = cc.find_library('m')
threads = dependency('threads')
libdrm = dependency('libdrm')
json_c = dependency('json-c')
epoxy = dependency('epoxy')
# The library takes types and enums from epoxy but must never call through it.
epoxy_headers = epoxy.partial_dependency(compile_args: true, includes: true)
libpng = dependency('libpng16')
# The library loads it only when pictures are asked for.
libpng_headers = libpng.partial_dependency(compile_args: true, includes: true)

subdir('util')
subdir('preload')
subdir('output')
subdir('counters')
subdir('hooks')

if get_option('tools')
  subdir('tools')
endif
subdir('packaging')
if get_option('tests')
  subdir('tests')
endif
