executable('shapes', 'shapes.c', link_with: scene, dependencies: test_support)
test(
  'picture_schedule',
  executable('test_schedule', 'test_schedule.c', dependencies: [cmocka, counters]),
)
