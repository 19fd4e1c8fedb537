shared_module('linked', 'linked.c', dependencies: [with_frames, egl, opengl])
shared_module('EGL_layer', 'layer.c', include_directories: root_include, dependencies: dl)
foreach name : ['dlsym_hook', 'overlay', 'plugin']
  shared_module(name, name + '.c', include_directories: root_include, dependencies: dl)
endforeach
