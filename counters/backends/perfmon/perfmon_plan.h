/* Packs the wanted counters into sets that the hardware can count at once, to take turns. */
#pragma once

#include "counters/backends/perfmon/perfmon_driver.h"

struct gf_perfmon_plan {
    struct gf_perfmon_set *sets;
    size_t set_count;
    size_t refused_count; /* counters that the driver would not count even alone */
};

/*
 * Every set starts with the stall's inputs where they fit, so that every frame has a stall. Tries
 * the sets out, so it needs a guard around it. False when out of memory. Finish it either way.
 */
bool gf_perfmon_plan_init(struct gf_perfmon_plan *plan, const struct gf_perfmon_driver *driver);

void gf_perfmon_plan_finish(struct gf_perfmon_plan *plan);
