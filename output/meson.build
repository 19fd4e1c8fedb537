# Linked statically, json-c can be hidden from a host that has another JSON library.
json_c_static = cc.find_library('json-c', static: true, required: false)
if json_c_static.found()
  output_json = [json_c.partial_dependency(compile_args: true, includes: true), json_c_static]
else
  output_json = [json_c]
endif

output = declare_dependency(
  link_with: static_library(
    'output',
    files(
      'base64.c',
      'definitions.c',
      'encode.c',
      'entry.c',
      'file.c',
      'layout.c',
      'log.c',
      'queue.c',
      'run.c',
      'slow_filter.c',
      'stall.c',
      'utf8.c',
      'writer.c',
    ),
    dependencies: [preload, output_json],
  ),
  dependencies: preload,
)
