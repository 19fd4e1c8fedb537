counters_sources += files(
  'experiment.c',
  'hazards.c',
  'invisible.c',
  'miniature.c',
  'scratch.c',
  'stand_in.c',
  'textures.c',
)
