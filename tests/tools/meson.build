if get_option('tools')
  executable(
    'call_site',
    'call_site.c',
    c_args: '-g',
    link_args: '-Wl,--build-id=0x0123456789abcdef',
    dependencies: dl,
  )
  if cc.has_argument('-fsanitize=fuzzer-no-link')
    executable(
      'fuzz_reader',
      'fuzz_reader.c',
      link_args: '-fsanitize=fuzzer',
      dependencies: tools,
      build_by_default: false,
    )
  endif
endif
