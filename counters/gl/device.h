/* One context as measuring sees it: its GL, how its driver behaves, and what the host has done. */
#pragma once

#include "counters/gl/gl.h"
#include "counters/gl/host.h"
#include "counters/gl/quirks.h"
#include "output/record.h"

/* It outlives everything that is given it. */
struct gf_device {
    struct gf_gl *gl;
    const char *render_node; /* as EGL names it, or NULL */
    struct gf_quirks quirks;
    const struct gf_host *host;
    /* Optional. As a backend starts, it is told of each hardware counter, recorded or not. */
    void (*list_counter)(const struct gf_counter_info *counter, bool in_memory_set);
};

/*
 * A tiler writes a timestamp when it reaches some tile, which says nothing of the work around it.
 * Under multiview one is undefined, and beside queries that cannot be followed it may be an error.
 */
static inline bool gf_device_trusts_timestamps(const struct gf_device *device)
{
    return !device->quirks.tiler && !device->host->multiview && !device->host->hidden_queries;
}
