/*
 * Finds where a draw lands, by repeating it unseen with its own program and tests. Whatever colour
 * a fragment has, blending makes it darken a white scratch target by a quarter.
 */
#pragma once

#include "counters/gl/programs.h"
#include "counters/pictures/thumbnail.h"

struct gf_footprint {
    int64_t box[4];
    double pixels; /* one that is partly covered counts in part */
    double fragments;
    bool unoccluded;
};

/* Just before the real call, under a guard. Returns why it cannot, or NULL. */
const char *gf_footprint_take(const struct gf_device *device, const struct gf_call *call,
                              const struct gf_programs *programs, struct gf_thumbnail *thumbnail,
                              struct gf_footprint *footprint);
