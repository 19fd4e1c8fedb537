executable(
  'causes',
  'causes.c',
  dependencies: test_support,
  # A function that ends in a jump is on no stack.
  c_args: '-fno-optimize-sibling-calls',
)
