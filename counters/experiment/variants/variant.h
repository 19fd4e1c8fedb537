/*
 * A variant is one way to repeat a draw, and finds one figure. It runs with the scratch target, the
 * copies and any stand-ins in place, and leaves them and the host's state as it found them.
 */
#pragma once

#include "counters/experiment/bench.h"

struct gf_variant {
    /* Whether the draw has something for it to find. If that is a stall, it sets `kind`. */
    bool (*applies)(const struct gf_bench *bench, enum gf_stall_id *kind);
    /* Takes about `allowance_ns`. Returns why it found nothing, or NULL. */
    const char *(*run)(struct gf_bench *bench, enum gf_stall_id kind);
    /* It gets as much of the trial's time as this stage has of the draw's. */
    enum gf_draw_stage stage;
    bool is_after_real_draw;
};

/* In the order in which they run. NAME is defined as gf_NAME_variant, in NAME.c. */
#define GF_VARIANTS(X)                                                                             \
    X(vertices) X(geometry) X(anisotropy) X(reads) X(textures) X(pixels) X(framebuffer)

#define GF_DECLARE_VARIANT(name) extern const struct gf_variant gf_##name##_variant;
GF_VARIANTS(GF_DECLARE_VARIANT)
#undef GF_DECLARE_VARIANT

/* If this trial is to count pixels, moves the planned band to the rows that are next. */
void gf_pixels_claim_band(struct gf_bench *bench, bool knows_position);
