foreach unit : ['bindings', 'query_results', 'shader_memory', 'shader_scan']
  source = 'test_@0@.c'.format(unit)
  test(unit, executable('test_' + unit, source, dependencies: [cmocka, counters, test_support]))
endforeach
