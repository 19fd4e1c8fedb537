/* One side of a comparison: the profile of its runs, and how their figures moved over time. */
#pragma once

#include "tools/analysis/diff/change.h"
#include "tools/analysis/profile/profile.h"
#include "tools/log/paths.h"

struct gf_side {
    const char *operand;
    struct gf_profile *profile;
    struct gf_map tracks;
};

/* Returns false, having said why, if a log is refused. Finish it even so. */
bool gf_side_init(struct gf_side *side, const char *operand, const struct gf_log_paths *paths,
                  struct gf_profile_options filter);
void gf_side_finish(struct gf_side *side);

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
