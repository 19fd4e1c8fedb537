# A 32-bit program calls musl's dlsym by another name, for the sake of its time functions.
if cc.get_define('_REDIR_TIME64', prefix: '#include <dlfcn.h>') == '1'
  error('with musl, the dlsym hook is only for 64-bit programs')
endif

wrappers = custom_target(
  'wrappers',
  input: ['generate.py', get_option('gl_registry'), 'hooked.txt'],
  output: 'wrappers.c',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

# gold and mold cannot add to their own layout.
layout = cc.get_supported_link_arguments('-Wl,-T,' + meson.current_source_dir() / 'every_frame.ld')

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
    layout,
  ],
  link_depends: ['every_frame.ld', 'exports.map'],
  install: true,
)
