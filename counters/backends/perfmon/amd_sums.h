/* Counters with names, made of radeonsi's numbered ones by amd_sums.tsv. */
#pragma once

#include "counters/backends/perfmon/perfmon_driver.h"

/* Offers those that the driver has all the parts of. Needs a guard. False when out of memory. */
bool gf_amd_sums_add(struct gf_perfmon_driver *driver);
