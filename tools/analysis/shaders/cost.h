/* Each program's GPU time and stalls, gathered over contexts and runs. */
#pragma once

#include "tools/analysis/shaders/catalog.h"

void gf_costs_add(struct gf_catalog *catalog, const struct gf_profile *profile);

/* After the last profile: fills in each program's share, time and stall. */
void gf_costs_conclude(struct gf_catalog *catalog);

void gf_cost_destroy(struct gf_cost *cost);

/* GPU time per frame, summed over the contexts in which both were timed. NAN if there is none. */
void gf_cost_compare(const struct gf_cost *before, const struct gf_cost *after, double *before_ns,
                     double *after_ns);
