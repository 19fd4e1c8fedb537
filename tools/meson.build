# Everything but main(), so that the tests can link it.
tools_sources = files(
  'cli.c',
)
tools_dependencies = [
  dependency('libdw'),
  dependency('zlib'),
  json_c,
  math,
  preload,
]

tools = declare_dependency(
  link_with: static_library('tools', tools_sources, dependencies: tools_dependencies),
  dependencies: tools_dependencies,
)

gpuframe = executable('gpuframe', 'main.c', dependencies: tools, install: true)
