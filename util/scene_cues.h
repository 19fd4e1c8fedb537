/*
 * Notices a change of scene from what every frame has for nothing: its number of draws and its
 * time. The library measures afresh by it, and the command cuts a run into scenes.
 */
#pragma once

#include "util/util.h"

/* A quantity's mean over the scene, and the latest values if they depart from it. */
struct gf_level {
    double sum;
    int64_t count;
    int direction;
    int64_t lead; /* departures, less twice the returns */
    double departed_sum;
    int64_t departed_count;
    int64_t frames; /* since the first departure, like the next */
    double wall_ns;
};

/* Start from {0}. */
struct gf_scene_cues {
    struct gf_level draws, log_time;
    int64_t frames_since_detail;
};

struct gf_cued_frame {
    int64_t draws;
    double time_ns; /* without its opening sleep */
    double wall_ns;
    bool is_detailed;
};

/* What changed, and how many frames ago, counting this one. All zero if nothing did. */
struct gf_scene_change {
    int64_t frames;
    bool has_other_draws;
};

/* Noise only adds time, so a sample pulls a figure down at once but up only by steps. 0 is none. */
static inline double gf_follow_time_ns(double usual_ns, double sample_ns)
{
    return usual_ns > 0 ? fmin(sample_ns, 2 * usual_ns) : sample_ns;
}

/* A draw whose time has changed by this factor, this many times in a row, is tried afresh. */
#define GF_UNLIKE_FACTOR 2.0
#define GF_UNLIKE_SAMPLES 3

static inline bool gf_is_unlike_time(double usual_ns, double sample_ns)
{
    return sample_ns > GF_UNLIKE_FACTOR * usual_ns || GF_UNLIKE_FACTOR * sample_ns < usual_ns;
}

/*
 * Whether most of a frame's work is new, and most of the last one's has gone. A frame's familiar
 * time sums its draws' as far as each took that long before, which leaves the noise out.
 */
static inline bool gf_is_other_work(double timed_ns, double familiar_ns, double last_familiar_ns)
{
    return 2 * familiar_ns + 200 * GF_NS_PER_US < fmin(timed_ns, last_familiar_ns);
}

struct gf_scene_change gf_scene_cues_add(struct gf_scene_cues *cues, struct gf_cued_frame frame);
