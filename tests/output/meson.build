executable('submit', 'submit.c', 'samples.c', dependencies: output)
executable('print_schema', 'print_schema.c', dependencies: [output, json_c])

foreach unit : ['encode', 'entry', 'intern', 'map', 'queue', 'settings']
  test(unit, executable('test_' + unit, 'test_@0@.c'.format(unit), dependencies: [cmocka, output]))
endforeach
