executable('submit', 'submit.c', 'samples.c', dependencies: output)

foreach unit : ['map', 'queue', 'settings']
  test(unit, executable('test_' + unit, 'test_@0@.c'.format(unit), dependencies: [cmocka, output]))
endforeach
