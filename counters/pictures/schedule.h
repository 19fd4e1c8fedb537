/* Decides which of a context's draw frames get pictures, and which draws. No GL, no clock. */
#pragma once

#include "util/map.h"
#include "util/util.h"

#define GF_MAX_FOOTPRINTS 32
#define GF_MAX_PICTURE_FRAME_BYTES 2000000

struct gf_ranking {
    struct gf_ranked_draw {
        uint64_t key, program;
        int64_t usual_ns;
    } draws[GF_MAX_FOOTPRINTS]; /* the heaviest first */
    size_t count;
    int64_t all_draws, all_ns;
};

/* Start with the first member set. */
struct gf_picture_schedule {
    double budget_fraction;    /* INFINITY if there is no budget */
    struct gf_ranking in_hand; /* of this draw frame */
    struct gf_ranking last;    /* of the one before */
    struct gf_ranking planned; /* for the latest frame with pictures */
    struct gf_map programs;    /* that have been in such a plan */
    int64_t frames;            /* draw frames, like the next two */
    int64_t unsettled_frames;  /* the latest in a row that ranked the draws anew */
    int64_t scene_began_in;
    int64_t taken_in; /* from 1 */
    int64_t scene_bytes;
    double paid_at_ns;
};

void gf_picture_schedule_finish(struct gf_picture_schedule *schedule);

/* Whether this draw frame gets pictures. A captured one does, if the scene has bytes left. */
bool gf_picture_schedule_begin(struct gf_picture_schedule *schedule, int64_t now_ns,
                               bool is_captured);

/* For each of its draws. `usual_ns` is 0 until it has been measured. */
void gf_picture_schedule_rank(struct gf_picture_schedule *schedule, struct gf_ranked_draw draw);

/* In a frame with pictures, which have taken `spent_ns` so far. */
bool gf_picture_schedule_wants(const struct gf_picture_schedule *schedule, uint64_t key,
                               int64_t spent_ns);
void gf_picture_schedule_pay(struct gf_picture_schedule *schedule, int64_t now_ns, int64_t cost_ns,
                             int64_t bytes);
