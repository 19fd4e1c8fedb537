executable(
  'causes',
  ['causes.c', 'fixes.c', 'twin.c'],
  dependencies: [test_support, math],
  # A function that ends in a jump is on no stack.
  c_args: '-fno-optimize-sibling-calls',
)
