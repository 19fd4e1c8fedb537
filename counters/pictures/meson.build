counters_sources += files(
  'footprint.c',
  'pictures.c',
  'reader.c',
  'schedule.c',
  'thumbnail.c',
)
