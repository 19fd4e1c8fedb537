if not meson.is_cross_build()
  meson.add_install_script('register_library.sh', get_option('prefix') / get_option('libdir'))
endif

# The rest goes with the command.
if not get_option('tools')
  subdir_done()
endif

docs = meson.project_source_root() / 'docs'
datadir = get_option('datadir')
install_data(docs / 'log.schema.json', install_dir: datadir / 'gpuframe')
install_subdir(docs, strip_directory: true, install_dir: datadir / 'doc' / 'gpuframe')
install_data('completion.bash', rename: 'gpuframe', install_dir: datadir / 'bash-completion' / 'completions')

# Each page's summary and its Markdown sources.
man_pages = {
  'libgpuframe.7': ['record the frames of a GL or GLES program', ['libgpuframe.md', docs / 'settings.md']],
  'gpuframe-log.5': ['the log that libgpuframe writes', [docs / 'log.md']],
}
# This page is made from what the command prints, and a cross build cannot run it.
if not meson.is_cross_build()
  verbs = custom_target(
    output: 'verbs.md',
    command: [python, files('verbs.py'), gpuframe],
    capture: true,
  )
  man_pages += {'gpuframe.1': ['profile a GL or GLES program', [verbs, 'gpuframe.md']]}
endif

foreach page, parts : man_pages
  custom_target(
    input: parts[1],
    output: page,
    command: [python, files('man_page.py'), page, parts[0], meson.project_version(), '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[1],
  )
endforeach
