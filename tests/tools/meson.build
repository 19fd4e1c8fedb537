if get_option('tools')
  executable(
    'call_site',
    'call_site.c',
    c_args: '-g',
    link_args: '-Wl,--build-id=0x0123456789abcdef',
    dependencies: dl,
  )
  executable('diff_findings', 'diff_findings.c', dependencies: tools)
  executable('extra_rule', 'extra_rule.c', dependencies: tools)
  # Any compiler keeps it building, but only clang can run it.
  fuzz_target = static_library('fuzz_target', 'fuzz_reader.c', dependencies: tools)
  if cc.has_argument('-fsanitize=fuzzer-no-link')
    executable(
      'fuzz_reader',
      link_whole: fuzz_target,
      link_args: '-fsanitize=fuzzer',
      dependencies: tools,
      build_by_default: false,
    )
  endif
endif
