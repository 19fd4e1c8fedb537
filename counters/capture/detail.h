/* The inside of a detail frame: its passes and, in a draw frame, its calls and runs of calls. */
#pragma once

#include "counters/capture/draw_keys.h"
#include "counters/capture/facts.h"
#include "counters/capture/spans.h"
#include "counters/pictures/pictures.h"

struct gf_detail_frame {
    struct gf_spans *spans;
    struct gf_sampler *sampler;
    struct gf_experiment *experiment; /* NULL if that backend is off */
    struct gf_pictures *pictures;     /* NULL unless they are asked for */
    uint32_t context;
    struct gf_draw_keys keys;
    struct gf_map sites; /* by key: unwinding the stack costs more than a tiny draw */

    enum gf_detail detail;
    bool has_drawn_to_window;
    bool pass_is_open;
    struct gf_pass_record pass;
    struct gf_streak streak;
    int64_t pass_count;
    uint32_t attachment_changes;
    uint32_t run_id;           /* what the open run is called once it has two calls */
    int64_t trial_began_at_ns; /* by the next */
    int64_t trial_ns;          /* a running total, with what pictures take */
};

/* Call these two once the first five members are set, and when the context has gone. */
void gf_detail_init(struct gf_detail_frame *frame);
void gf_detail_finish(struct gf_detail_frame *frame);

void gf_detail_begin(struct gf_detail_frame *frame, enum gf_detail detail);

/* Leaves a span open for the call. `index` is the call's, or for an op that of the next draw. */
void gf_detail_before_call(struct gf_detail_frame *frame, const struct gf_call *call, int64_t index,
                           int64_t now_ns);

/* `call_ns` is how long the host's call took. */
void gf_detail_after_call(struct gf_detail_frame *frame, const struct gf_call *call,
                          int64_t call_ns);

/* Closes the open span. */
void gf_detail_take_target(struct gf_detail_frame *frame, enum gf_picture_moment moment);

/* No span may be open. */
void gf_detail_end(struct gf_detail_frame *frame);
