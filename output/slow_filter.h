/*
 * GPUFRAME_SLOW_MS. Whether a frame was slow shows only at its end, so each context's last few
 * frames are held back, and either passed on or discarded. Discarded frames never become JSON.
 */
#pragma once

#include "output/entry.h"
#include "util/map.h"

/* Set the first three members, and leave the rest 0. */
struct gf_slow_filter {
    int64_t slow_ns;
    /* A frame comes with `dropped` set to how many of its lines there was no room to hold. */
    void (*pass_on)(void *data, enum gf_line_type type, const void *record);
    void *data;
    struct gf_map contexts;
    size_t held_bytes;
};

void gf_slow_filter_finish(struct gf_slow_filter *filter);

/* Takes a draw, op, pass or frame. */
void gf_slow_filter_add(struct gf_slow_filter *filter, enum gf_line_type type, const void *record);

void gf_slow_filter_remove_context(struct gf_slow_filter *filter, uint32_t context);
