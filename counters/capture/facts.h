/* What findings need to know of a draw's state, and of how a pass begins and is batched. */
#pragma once

#include "counters/gl/programs.h"

void gf_facts_describe_state(const struct gf_gl *gl, const struct gf_call *call,
                             struct gf_draw_state *state);

/* At a pass's first call, once its target has been described; and then at each call. */
void gf_facts_begin_pass(const struct gf_device *device, struct gf_pass_record *pass);
void gf_facts_follow_pass(struct gf_pass_record *pass, const struct gf_call *call);

/* Small draws in a row with one program, texture, blend and depth state. Start from {0}. */
struct gf_streak {
    uint64_t state;
    int64_t length;
    int64_t call_ns;
    int64_t longest; /* in this pass */
    uint32_t site;
};

/* Before each call of a draw frame, and after it. */
void gf_streak_follow(struct gf_streak *streak, struct gf_batch *batch, const struct gf_gl *gl,
                      const struct gf_call *call, const struct gf_programs *programs);
void gf_streak_add_time(struct gf_streak *streak, int64_t call_ns);

void gf_streak_end_pass(struct gf_streak *streak, struct gf_batch *batch);
