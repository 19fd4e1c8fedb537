counters_sources = []
foreach layer : ['gl', 'backends', 'experiment', 'what_if', 'pictures', 'sampling', 'capture']
  subdir(layer)
endforeach

counters_dependencies = [epoxy_headers, libdrm, libpng_headers, output]
counters = declare_dependency(
  link_with: static_library('counters', counters_sources, dependencies: counters_dependencies),
  dependencies: counters_dependencies,
)
