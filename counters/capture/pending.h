/* Spans, passes and frames wait here, in order, for results that come late. Then they are logged.
 */
#pragma once

#include "counters/capture/lines.h"

struct gf_pending;

struct gf_pending *gf_pending_create(const struct gf_sources *sources, struct gf_sampler *sampler);
void gf_pending_destroy(struct gf_pending *pending);

/* Returns a blank span, which stays in the queue until it has been closed. */
struct gf_logged_span *gf_pending_open_span(struct gf_pending *pending);
void gf_pending_close_span(struct gf_pending *pending);

/* No span may be open. A frame's `events` are freed once it is logged. */
void gf_pending_add_pass(struct gf_pending *pending, const struct gf_pass_record *pass);
void gf_pending_add_frame(struct gf_pending *pending, const struct gf_frame_record *frame);

enum gf_patience {
    GF_TAKE_WHAT_IS_READY,
    GF_WAIT_FOR_RESULTS,
    GF_WITHOUT_GL, /* logs what needs no more from the driver, and stops there */
    GF_GIVE_UP,    /* logs everything, without the results that are missing; makes no GL call */
};

void gf_pending_drain(struct gf_pending *pending, enum gf_patience patience);
