cmocka = dependency('cmocka')
subdir('support')

# Each folder registers its cmocka tests, and builds the programs that its pytest files run.
areas = ['output', 'gl', 'measuring', 'host', 'hardware', 'shaders', 'tools', 'findings', 'bench', 'example']
foreach area : areas
  subdir(area)
endforeach
subdir('pictures')
