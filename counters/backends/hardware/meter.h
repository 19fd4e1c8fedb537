/*
 * Cuts running totals that the kernel keeps into one context's spans.
 *
 * An undetailed frame cannot wait for its work, so it gets whatever was counted since the last
 * reading, which on a tiler is mostly the frame before. When a detail frame comes between two such
 * frames, what the first still had in flight is carried over to the second. Single frames are
 * therefore shifted, but their mean is right.
 */
#pragma once

#include "counters/backends/backend.h"

struct gf_meter_reading {
    int64_t totals[GF_MAX_COUNTERS];
    /* Changes whenever counts are lost. Readings of different epochs cannot be compared. */
    unsigned epoch;
};

/* Set the first four members and leave the rest zero. */
struct gf_meter {
    bool (*read)(void *data, struct gf_meter_reading *reading);
    void *data;
    size_t count;
    /* Otherwise detail frames are passed over, and read only at their edges. */
    bool measures_detail;

    struct gf_meter_reading base;
    bool has_base;
    int64_t carried[GF_MAX_COUNTERS];
    int64_t last_frame;
    bool last_was_detail;
    int64_t frames_taken; /* since it started afresh; the first has no frame before it to count */
};

/* Call it for every span. After frames for which it was not called, it starts afresh. */
void gf_meter_begin(struct gf_meter *meter, const struct gf_span *span);

/* Gives what was counted for the span, or false if that is not known. */
bool gf_meter_take(struct gf_meter *meter, const struct gf_span *span, int64_t *counts);
