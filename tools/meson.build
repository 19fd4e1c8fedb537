# Everything but main(), so that the tests can link it.
tools_sources = []
subdir('util')
subdir('log')
subdir('analysis')
subdir('render')
subdir('verbs')
subdir('verbs/self_test')

# By its soname, so that no C++ compiler is needed.
demangler = declare_dependency(link_args: '-l:libstdc++.so.6')
tools_dependencies = [
  counters,
  epoxy,
  dependency('libdw'),
  dependency('libelf'),
  dependency('zlib'),
  demangler,
  json_c,
  libpng,
  math,
  output,
  preload,
]

libdir_from_bindir = run_command(
  python,
  '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
  get_option('prefix') / get_option('libdir'),
  get_option('prefix') / get_option('bindir'),
  check: true,
).stdout()
tools_arguments = ['-DGF_LIBDIR_FROM_BINDIR="@0@"'.format(libdir_from_bindir)]

tools = declare_dependency(
  link_with: static_library(
    'tools',
    tools_sources,
    c_args: tools_arguments,
    dependencies: tools_dependencies,
  ),
  dependencies: tools_dependencies,
)

gpuframe = executable('gpuframe', 'verbs/main.c', dependencies: tools, install: true)
