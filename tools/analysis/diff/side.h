/* One side of a comparison: the profile of its runs, and how their figures moved over time. */
#pragma once

#include "tools/analysis/diff/change.h"
#include "tools/analysis/findings/finding.h"
#include "tools/log/paths.h"

struct gf_side {
    struct gf_log_paths logs;
    uint32_t context; /* Only this one of each run; 0 for all */
    struct gf_profile *profile;
    struct gf_findings findings;
    struct gf_map tracks;
    struct gf_map progress; /* By run */
};

/* How far a run got. */
struct gf_progress {
    int64_t frames;
    int64_t last_ns; /* When the last of them began */
};

/* Draws that were not counted may take up to this part of the draws' time. */
#define GF_MOST_UNCOUNTED 0.05

/* Reads `side->logs`. Exits with the reason if one is refused, or none has a whole frame. */
void gf_side_load(struct gf_side *side, struct gf_profile_options filter,
                  const struct gf_metric_options *options);

size_t gf_side_run_count(const struct gf_side *side);
struct gf_progress gf_side_progress(const struct gf_side *side, const struct gf_run *run);

/* These give a figure of one of the side's sections or rows, per frame, with its error. */
struct gf_observation gf_side_gpu_ns(const struct gf_side *side, const struct gf_section *section);
struct gf_observation gf_side_fastest_gpu_ns(const struct gf_side *side,
                                             const struct gf_section *section); /* No error */
struct gf_observation gf_side_cpu_ns(const struct gf_side *side, const struct gf_section *section);
struct gf_observation gf_side_percentile_ns(const struct gf_side *side,
                                            const struct gf_section *section, double fraction);
struct gf_observation gf_side_counter(const struct gf_side *side, const struct gf_section *section,
                                      const char *name, double value);
/* For `context->counters[index]`, if only draws that are measured alone have it. */
struct gf_observation gf_side_draw_counter(const struct gf_side *side,
                                           const struct gf_section *section, size_t index,
                                           bool *is_lower_bound);
/* An amount with no error of its own, which is taken to vary as the GPU time does. */
struct gf_observation gf_side_amount(const struct gf_side *side, const struct gf_section *section,
                                     double value);
struct gf_observation gf_side_row_ns(const struct gf_side *side, const struct gf_row *row);
