/* Finds where a program stayed away from GL for far longer than it usually does. */
#pragma once

#include "output/record.h"

/* Start from {0}. */
struct gf_gaps {
    int64_t seen_at_ns; /* when the latest timed call was */
    const void *caller; /* and where it returned to */
    int64_t usual_ns;   /* of the longest gap in a frame */
    int64_t longest_ns; /* in this frame, like the next */
    struct gf_gap unusual;
};

/* At a call, from the hook. `caller` is where it will return to. */
void gf_gaps_enter(struct gf_gaps *gaps, int64_t now_ns, const void *caller);

void gf_gaps_end_frame(struct gf_gaps *gaps);
