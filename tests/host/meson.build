scene = static_library('scene', 'scene.c', 'snapshot.c', dependencies: test_support)

hosts = [
  'contexts',
  'leaving',
  'legacy',
  'pieces',
  'process',
  'queries',
  'random_calls',
  'relinks',
  'reused_names',
  'shaders',
  'targets',
  'textures',
]
foreach name : hosts
  executable(name, name + '.c', link_with: scene, dependencies: test_support)
endforeach

subdir('loader')
