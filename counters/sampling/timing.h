/* What frames have lately taken, and what measuring added to them. Private to this folder. */
#pragma once

#include "counters/sampling/state.h"

double gf_timing_usual_ns(struct gf_recent_times recent);

/* How long an undisturbed frame is active. */
double gf_timing_frame_ns(const struct gf_sampler *sampler);

/* What one more span adds to a draw frame. */
double gf_timing_span_ns(const struct gf_sampler *sampler);

/*
 * Whether frames keep a pace. Call it once the last draw frame has been reviewed, as that may show
 * that the spare time was none.
 */
bool gf_timing_review_pace(struct gf_sampler *sampler);

/*
 * What a frame that keeps a pace can grow by and still be on time: 0 in a slow spell. Infinite for
 * any other.
 */
double gf_timing_slack_ns(const struct gf_sampler *sampler);

bool gf_timing_is_in_hitch(const struct gf_sampler *sampler);

/* What waiting for the GPU has added to the frame in hand. */
int64_t gf_timing_isolation_ns(const struct gf_sampler *sampler, struct gf_frame_costs costs);

/* Whether the library took all of the slack, or its trials what a slow frame had left of it. */
bool gf_timing_was_made_late(const struct gf_sampler *sampler, struct gf_frame_costs costs,
                             int64_t overhead_ns);

/* At the end of each frame that is not start-up. */
void gf_timing_follow_pace(struct gf_sampler *sampler, struct gf_frame_costs costs);

/* At the end of each frame, one of these. */
void gf_timing_add_plain_frame(struct gf_sampler *sampler, struct gf_frame_costs costs);
void gf_timing_add_detail_frame(struct gf_sampler *sampler, struct gf_frame_costs costs,
                                int64_t isolation_ns);
