/* Gives each draw and op a key that names it from frame to frame, and from run to run. */
#pragma once

#include "counters/gl/host.h"
#include "util/map.h"
#include "util/util.h"

struct gf_draw_keys {
    struct gf_map families; /* calls alike in all but their size */
    struct gf_map alike;    /* how many of each call this frame has had */
    uint32_t frame;
};

void gf_draw_keys_init(struct gf_draw_keys *keys);
void gf_draw_keys_finish(struct gf_draw_keys *keys);

/* Before each draw frame. */
void gf_draw_keys_begin_frame(struct gf_draw_keys *keys);

/* What else tells calls apart. None of it may change with a rebuild, or with the driver's names. */
static inline uint64_t gf_draw_setting(const struct gf_host *host, uint64_t program,
                                       bool is_offscreen)
{
    return gf_hash_number(gf_hash_number(gf_hash_number(GF_HASH_SEED, program), host->label_hash),
                          is_offscreen);
}

/* For each call of the frame, in order. */
uint64_t gf_draw_keys_next(struct gf_draw_keys *keys, const struct gf_call *call, uint64_t setting);

/* The `id` that the log has for a key. */
static inline uint32_t gf_draw_id(uint64_t key)
{
    uint32_t id = (uint32_t)(key ^ key >> 32);
    return id ? id : 1;
}
