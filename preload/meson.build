preload = declare_dependency(
  link_with: static_library(
    'preload',
    files(
      'backend_list.c',
      'control.c',
      'descriptor.c',
      'exit_gate.c',
      'kernel_text.c',
      'message.c',
      'module.c',
      'process.c',
      'settings.c',
      'what_if_plan.c',
    ),
    dependencies: [dl, util],
  ),
  dependencies: [dl, util],
)
