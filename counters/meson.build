counters_sources = files(
  'backends.c',
  'gl.c',
  'quirks.c',
  'setup.c',
  'sources.c',
)
subdir('hardware')

counters_dependencies = [epoxy_headers, libdrm, math, preload]
counters = declare_dependency(
  link_with: static_library('counters', counters_sources, dependencies: counters_dependencies),
  dependencies: counters_dependencies,
)
