executable(
  'workload',
  'bypass.c',
  'scenes.c',
  'steps.c',
  'textures.c',
  'twins.c',
  'workload.c',
  dependencies: [test_support, tools],
)
executable('large', 'large.c', dependencies: test_support)
