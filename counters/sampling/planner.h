/* Chooses each frame's detail, and keeps what measuring costs within the budget. */
#pragma once

#include "counters/sampling/selection.h"

#define GF_RECENT_TIMES 5

struct gf_recent_times {
    double times_ns[GF_RECENT_TIMES];
    size_t count; /* of all that there have been */
};

struct gf_planner {
    struct gf_selection selection;
    bool with_trials;
    bool isolates;

    enum gf_detail detail; /* of the frame in hand */
    bool is_baseline;      /* that frame is as little disturbed as any will be */
    bool review_due;
    enum gf_need need;
    int64_t frames;
    int64_t frames_by_detail[GF_DETAIL_DRAW + 1];
    int64_t routine_at_ns;
    uint64_t dice;

    struct gf_recent_times baselines;  /* how long such frames were active */
    struct gf_recent_times span_costs; /* what a draw frame cost, for each span */
    struct gf_recent_times waits;      /* how long detail frames waited for the GPU */
};

/* What the recorder saw of a frame, from its first work to its end. */
struct gf_frame_costs {
    int64_t active_ns;
    int64_t own_ns; /* in the library, apart from the next two */
    int64_t trial_ns;
    int64_t waited_ns; /* for the GPU, much of which the host would have waited for anyway */
    int spans;
};

void gf_planner_init(struct gf_planner *planner, bool with_trials, bool isolates);
void gf_planner_finish(struct gf_planner *planner);

enum gf_detail gf_planner_begin_frame(struct gf_planner *planner, int64_t now_ns,
                                      enum gf_detail at_most, bool capture);

/* Pays for the frame, and returns what measuring added to it. */
int64_t gf_planner_end_frame(struct gf_planner *planner, int64_t now_ns,
                             const struct gf_frame_costs *costs);
