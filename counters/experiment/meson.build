counters_sources += files(
  'estimate.c',
  'experiment.c',
  'hazards.c',
  'invisible.c',
  'miniature.c',
  'scratch.c',
  'stand_in.c',
  'textures.c',
)
