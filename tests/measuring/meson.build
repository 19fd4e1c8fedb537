executable(
  'player',
  'player.c',
  'actions.c',
  'calls.c',
  'objects.c',
  '../bench/textures.c',
  dependencies: test_support,
)

shared_module(
  'fake_gpu',
  'fake_gpu.c',
  include_directories: root_include,
  dependencies: [epoxy_headers, dl],
  # It calls libEGL only through dlsym, which has to find it.
  link_args: ['-Wl,--no-as-needed', '-lEGL'],
)

foreach unit : ['estimate', 'planner']
  source = 'test_@0@.c'.format(unit)
  test(unit, executable('test_' + unit, source, dependencies: [cmocka, counters]))
endforeach
