/* The hardware figures of a report's frames, passes and groups, each per frame. */
#pragma once

#include "tools/analysis/metrics/metrics.h"
#include "tools/analysis/report/groups.h"

/* How many passes a report names. */
#define GF_LISTED_PASSES 4

/* What a frame's figures were counted over. */
enum gf_frame_basis {
    GF_WHOLE_FRAMES,
    GF_STRETCHES_OF_TIME, /* So its rates are over the frame's time, not the GPU's */
    GF_FRAMES_OF_ISOLATED_DRAWS,
};

struct gf_summary {
    double values[GF_MAX_CONTEXT_COUNTERS]; /* What the rest is made from, like the next */
    double ns;
    struct gf_metrics metrics;
    struct gf_figure counters[GF_MAX_CONTEXT_COUNTERS]; /* In the order of the context's */
    size_t counter_count;
    bool overflow;
    enum gf_frame_basis basis; /* Only of a frame */
};

void gf_summarize(struct gf_summary *summary, const struct gf_counted *counted,
                  const struct gf_metric_options *options);

/* NAN if the metric is unknown, or too low because a counter overflowed. */
double gf_summary_trusted(const struct gf_summary *summary, const char *metric);

/* The rest of this is for contexts of which it is true. */
bool gf_has_hardware_counters(const struct gf_context *context);

void gf_summarize_frame(struct gf_summary *summary, const struct gf_section *section,
                        const struct gf_metric_options *options);
void gf_summarize_group(struct gf_summary *summary, const struct gf_group *group,
                        const struct gf_metric_options *options);

/*
 * By what share the traffic of a pass's isolated draws and ops exceeds that of the whole pass. NAN
 * unless the pass was measured whole, and each of its draws apart.
 */
double gf_pass_departure(const struct gf_group *pass);
