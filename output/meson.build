output = declare_dependency(dependencies: preload)
