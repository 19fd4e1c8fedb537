/* What a section's frames did beside drawing, by call site. */
#pragma once

#include "tools/analysis/profile/store.h"
#include "util/series.h"

/* Sums over the frames that would have shown it: all for a compile, else the watched ones. */
struct gf_habit {
    struct gf_event latest;
    int64_t frames; /* Those that had it. The next two as well. */
    int64_t last_frame;
    int64_t mid_frames; /* With draws both before and after it */
    double calls, bytes, ns;
    double calls_by_content[GF_CONTENT_CHANGED + 1];
    double same_bytes;
    struct gf_series same_ns; /* Of one call that changed nothing */

    /* In undisturbed frames, as a detail frame has done the waiting already. */
    struct gf_series wait_ns;
    double wait_calls;
};

struct gf_habits {
    struct gf_map by_place; /* struct gf_habit */
    int64_t watched, watched_undisturbed;
    int64_t ordinary, last_ordinary; /* Frames in a scene that has been going for a while */
};

/* The frame's strings must be the store's. */
void gf_habits_add(struct gf_habits *habits, const struct gf_frame_record *frame, bool is_ordinary,
                   struct gf_store *store);
