executable('submit', 'submit.c', 'samples.c', dependencies: output)
