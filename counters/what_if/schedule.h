/*
 * Says which frames of a context are changed. It calls no GL and reads no clock.
 *
 * A round is a few free frames, in which profiling goes on, and then a pair of blocks for each
 * test. One block of a pair has the change, and a coin says which. A block settles, waits for the
 * GPU, is timed, and waits again, so its time holds its own work and no other, however many frames
 * the program keeps in flight.
 */
#pragma once

#include "preload/what_if_plan.h"

/* Start from {0}, with a seed in `dice`. */
struct gf_schedule {
    uint64_t dice;
    struct gf_plan plan;
    int64_t free_frames; /* since the last round */

    const struct gf_test *test; /* NULL in a free frame, where the rest means nothing */
    int64_t pair;               /* from 1 */
    bool is_second, is_changed;
    int64_t place;        /* in the block, negative while it settles */
    int64_t timed_frames; /* in each block of the pair */
    int64_t timed_ns;     /* of the block so far */
};

/* Whether a round may begin at the next frame, if `plan` has a test. */
bool gf_schedule_wants_plan(const struct gf_schedule *schedule);

/* Goes on from a frame that took `wall_ns`. Returns true if the next one begins a block. */
bool gf_schedule_step(struct gf_schedule *schedule, int64_t wall_ns);

/* Gives up the round, and makes this frame a free one. */
void gf_schedule_interrupt(struct gf_schedule *schedule);

/* Whether this frame has to wait for the GPU at its end. */
bool gf_schedule_must_drain(const struct gf_schedule *schedule);
