executable(
  'player',
  'player.c',
  'actions.c',
  'calls.c',
  'objects.c',
  '../bench/textures.c',
  dependencies: test_support,
)

shared_module('fake_clock', 'fake_gpu/clock.c', include_directories: root_include)

shared_module(
  'fake_gpu',
  'fake_gpu/clock.c',
  'fake_gpu/costs.c',
  'fake_gpu/device.c',
  'fake_gpu/draws.c',
  'fake_gpu/entry.c',
  'fake_gpu/memory.c',
  'fake_gpu/queries.c',
  'fake_gpu/textures.c',
  'fake_gpu/timeline.c',
  'fake_gpu/work.c',
  include_directories: root_include,
  dependencies: [epoxy_headers, dl],
  # It calls these only through dlsym, which has to find them.
  link_args: ['-Wl,--no-as-needed', '-lEGL', '-lGLX'],
)

foreach unit : ['commands', 'estimate', 'sampler']
  source = 'test_@0@.c'.format(unit)
  test(unit, executable('test_' + unit, source, dependencies: [cmocka, counters]))
endforeach
