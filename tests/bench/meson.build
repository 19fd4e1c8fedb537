executable('workload', 'workload.c', 'scenes.c', 'steps.c', 'textures.c', dependencies: test_support)
