executable('causes', 'causes.c', dependencies: test_support)
