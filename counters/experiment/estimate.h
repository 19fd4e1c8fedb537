/* One draw's stall ratio, gathered over its trials. */
#pragma once

#include "counters/experiment/experiment.h"

#define GF_KEPT_TRIALS 9

struct gf_estimate {
    float ratios[GF_KEPT_TRIALS]; /* the latest ones, unclamped */
    unsigned count;
};

/*
 * Adds a trial and returns what to log for it, less `ns`. `real_ns` is what the real draw
 * takes, or 0 if that is not known.
 */
struct gf_stall gf_estimate_add(struct gf_estimate *estimate, struct gf_trial *trial,
                                int64_t real_ns);

/* The stall of a draw that samples nothing larger than a stand-in. */
struct gf_stall gf_estimate_no_stall(void);
