executable('landscape', 'landscape.c', dependencies: test_support)
