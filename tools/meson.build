# Everything but main(), so that the tests can link it.
tools_sources = files(
  'cli.c',
  'counters.c',
  'diff.c',
  'diff/batches.c',
  'diff/change.c',
  'diff/compare.c',
  'diff/contexts.c',
  'diff/differences.c',
  'diff/draws.c',
  'diff/figures.c',
  'diff/json.c',
  'diff/matching.c',
  'diff/notes.c',
  'diff/side.c',
  'diff/text.c',
  'diff/words.c',
  'doctor.c',
  'export.c',
  'export/perfetto.c',
  'export/protobuf.c',
  'export/timeline.c',
  'json.c',
  'log/input.c',
  'log/line.c',
  'log/paths.c',
  'log/reader.c',
  'metrics/json.c',
  'metrics/metrics.c',
  'metrics/print.c',
  'metrics/remarks.c',
  'metrics/summary.c',
  'metrics/text.c',
  'probe/bandwidth.c',
  'probe/probe.c',
  'profile/backlog.c',
  'profile/bounds.c',
  'profile/frames.c',
  'profile/histogram.c',
  'profile/load.c',
  'profile/profile.c',
  'profile/rows.c',
  'profile/series.c',
  'profile/shares.c',
  'profile/store.c',
  'profile/stretches.c',
  'profile/tally.c',
  'report.c',
  'report/csv.c',
  'report/draw_words.c',
  'report/frame_words.c',
  'report/groups.c',
  'report/json.c',
  'report/notes.c',
  'report/report.c',
  'report/sites.c',
  'report/text.c',
  'run.c',
  'run/launch.c',
  'run/logs.c',
  'text.c',
)
tools_sources += table_header.process('metrics/metrics.tsv')
subdir('html')
# By its soname, so that no C++ compiler is needed.
demangler = declare_dependency(link_args: '-l:libstdc++.so.6')
tools_dependencies = [
  counters,
  epoxy,
  dependency('libdw'),
  dependency('zlib'),
  demangler,
  json_c,
  math,
  output,
  preload,
]

libdir_from_bindir = run_command(
  python,
  '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")',
  get_option('prefix') / get_option('libdir'),
  get_option('prefix') / get_option('bindir'),
  check: true,
).stdout()
tools_arguments = ['-DGF_LIBDIR_FROM_BINDIR="@0@"'.format(libdir_from_bindir)]

tools = declare_dependency(
  link_with: static_library(
    'tools',
    tools_sources,
    c_args: tools_arguments,
    dependencies: tools_dependencies,
  ),
  dependencies: tools_dependencies,
)

gpuframe = executable('gpuframe', 'main.c', dependencies: tools, install: true)
