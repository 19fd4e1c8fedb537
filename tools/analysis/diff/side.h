/* One side of a comparison: the profile of its runs, and how their figures moved over time. */
#pragma once

#include "tools/analysis/diff/change.h"
#include "tools/analysis/profile/profile.h"
#include "tools/log/paths.h"

struct gf_side {
    struct gf_log_paths logs;
    struct gf_profile *profile;
    struct gf_map tracks;
};

/* Reads `side->logs`. Exits with the reason if one is refused, or none has a whole frame. */
void gf_side_load(struct gf_side *side, struct gf_profile_options filter);

size_t gf_side_run_count(const struct gf_side *side);

/* These give a figure of one of the side's sections or rows, per frame, with its error. */
struct gf_observation gf_side_gpu_ns(const struct gf_side *side, const struct gf_section *section);
struct gf_observation gf_side_fastest_gpu_ns(const struct gf_side *side,
                                             const struct gf_section *section); /* No error */
struct gf_observation gf_side_cpu_ns(const struct gf_side *side, const struct gf_section *section);
struct gf_observation gf_side_percentile_ns(const struct gf_side *side,
                                            const struct gf_section *section, double fraction);
struct gf_observation gf_side_counter(const struct gf_side *side, const struct gf_section *section,
                                      const char *name, double value);
struct gf_observation gf_side_row_ns(const struct gf_side *side, const struct gf_row *row);
