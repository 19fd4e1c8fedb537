if not cc.has_function('dlvsym', prefix: '#define _GNU_SOURCE\n#include <dlfcn.h>', dependencies: dl)
  error('the dlsym hook needs glibc: this C library has no dlvsym')
endif

wrappers = custom_target(
  'wrappers',
  input: ['generate.py', get_option('gl_registry'), 'hooked.txt'],
  output: 'wrappers.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

libgpuframe = shared_library(
  'gpuframe',
  wrappers,
  files(
    'context.c',
    'contexts.c',
    'debug/debug.c',
    'debug/driver_options.c',
    'debug/filter.c',
    'debug/messages.c',
    'dlsym.c',
    'dlsym_entry.S',
    'exit.c',
    'labels.c',
    'lookup.c',
    'programs.c',
    'real_dlsym.c',
    'state.c',
    'surfaces.c',
    'textures.c',
    'winsys.c',
    'work.c',
    'writes.c',
  ),
  dependencies: counters,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,--exclude-libs,ALL',
    # Its own references must not bind to a host's symbol of the same name.
    '-Wl,-Bsymbolic',
    # The writer thread runs this code until the process ends.
    '-Wl,-z,nodelete',
    '-static-libgcc',
  ],
  link_depends: 'exports.map',
  install: true,
)
