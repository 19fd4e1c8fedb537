executable(
  'workload',
  'scenes.c',
  'steps.c',
  'textures.c',
  'twin_data.c',
  'twins.c',
  'workload.c',
  dependencies: test_support,
)
