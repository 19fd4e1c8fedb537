table_header = generator(
  find_program('tables/generate.py'),
  output: '@BASENAME@.tsv.h',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

counters_sources += files(
  'claim.c',
  'drm.c',
  'fdinfo.c',
  'fdinfo_text.c',
  'formula.c',
  'gpu_clock.c',
  'intel.c',
  'mali.c',
  'meter.c',
  'offer.c',
  'panfrost.c',
  'panfrost_device.c',
  'perfmon.c',
  'perfmon_driver.c',
  'perfmon_plan.c',
  'stall.c',
)
counters_sources += table_header.process(
  'tables/mali_counters.tsv',
  'tables/mali_models.tsv',
  'tables/memory_sets.tsv',
  'tables/nouveau_slots.tsv',
  'tables/perfmon_drivers.tsv',
  'tables/stalls.tsv',
)
