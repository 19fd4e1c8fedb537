/*
 * The `experiment` backend: finds a draw's memory stalls by repeating it with no visible effect.
 * docs/internals/method.md explains the three variants and the traps that they avoid.
 */
#pragma once

#include "counters/gl/programs.h"

#define GF_MAX_TRIAL_TEXTURES 16

struct gf_trial_times {
    int64_t as_is_ns;
    int64_t cached_ns;
    int64_t geometry_ns;
};

struct gf_trial {
    bool geometry_only;
    bool drops_anisotropy; /* the repeats filtered more simply than the real draw does */
    struct gf_trial_times times;
    struct gf_count logged[3];
    const char *skipped; /* why there is no stall figure; there may still be a geometry time */
    struct gf_texture_info textures[GF_MAX_TRIAL_TEXTURES];
    size_t texture_count;
};

/*
 * Runs just before the real call, outside any span. `earlier_trials` counts those of this draw.
 * With `geometry_only`, or where no texture is larger than a stand-in, it takes only geometry_ns.
 */
void gf_trial_run(const struct gf_device *device, const struct gf_call *call,
                  const struct gf_programs *programs, unsigned earlier_trials, bool geometry_only,
                  struct gf_trial *trial);
