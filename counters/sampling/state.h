/* A sampler's state. Private to this folder. */
#pragma once

#include "counters/sampling/policy.h"
#include "counters/sampling/sampler.h"
#include "util/map.h"
#include "util/scene_cues.h"

/* How badly a draw wants a trial. */
enum gf_need {
    GF_NEED_ROUTINE,
    GF_NEED_POLISH, /* its trials still disagree */
    GF_NEED_MORE,   /* its answer is from too few trials, or it is short and has none */
    GF_NEED_FIRST,  /* it has none worth the name */
    GF_NEED_URGENT, /* the same, and it is much of the frame */
};

enum gf_coverage {
    GF_COVER_EVERY_CALL,
    GF_COVER_POOLING_TINY, /* every call, but tiny ones share spans */
    GF_COVER_SAMPLE,
};

struct gf_run_tally {
    float guess_ns;
    float gpu_ns;
};

struct gf_calls {
    struct gf_map ledger; /* what is known of each call, by key, or else of its squad */
    uint32_t frame;       /* counts draw frames */
    bool is_reviewed;
    bool keeps_pace;
    bool isolates; /* under GPUFRAME_DETAIL=auto, so that times have a floor */

    /* What the last draw frame showed. */
    int64_t count;
    double guess_ns;
    double usual_alone_ns; /* the median of its calls' */
    double quick_alone_ns; /* and their lower quartile */
    double floor_ns;       /* the median, if most are tiny; else 0 */
    double last_familiar_ns;
    double longest_compile_ns; /* that a trial may cause */
    double heaviest_ns;
    double tried_ns;     /* the least time of a draw that is worth a trial */
    double short_ns;     /* and of one whose first trial comes before others' later ones */
    enum gf_need need;   /* the greatest */
    bool is_searching;   /* much of the time is in calls that have never been measured alone */
    bool is_other_scene; /* most of its time was new, and most of the old had gone */
    bool has_untried;    /* a draw that is worth a trial has had none, short ones aside */
    bool has_news;       /* some trial is worth a draw frame, however old the scene is */
    int short_trials;    /* in this scene */
    int late_put_offs;   /* of trials in a row, as their frames were running late */
    int spans_outside_window;
    struct gf_run_tally runs[GF_MAX_PLANNED_SPANS + 1];

    /* The frame in hand. */
    enum gf_coverage coverage;
    int spans_left;
    int64_t index;
    double timed_ns, familiar_ns; /* of its spans, and as much of that as was expected */
    int64_t window_start, window_end;
    double heavy_ns, unknown_guess_ns;
    int planned_runs, full_runs;
    int awaited_runs;       /* those whose times have not come yet */
    double trials_ns;       /* how long its trials may take together */
    int64_t trial_slack_ns; /* how far its trials may overrun before the rest are put off */
    int64_t spare_ns;       /* in the bucket, above all reserves */
    int64_t granted_ns;     /* to the latest trial */
    int blind_trials;       /* for calls that have had none, heavy or not */

    /* The latest run, and its first call while it has no other. */
    int run;
    bool run_is_of_ops;
    uint64_t opener_key;
    uint32_t opener_stands_for;
};

struct gf_recent_times {
    double times_ns[FEW + 1];
    size_t count; /* of all that there have been */
};

/* The latest frame's value, and since when all frames have had it. */
struct gf_constancy {
    int64_t value;
    int64_t since_ns;
};

struct gf_sampler {
    struct gf_sampler_options options;
    struct gf_calls calls;

    struct gf_frame_outlook outlook; /* of the frame in hand, like the next two */
    enum gf_detail detail;
    bool is_baseline;      /* as little disturbed as any frame will be */
    int64_t refundable_ns; /* of what isolation cost the last detail frame */
    double passes_ns;      /* the GPU's time in the last pass frame, if it was isolated */
    double span_cpu_ns;    /* the library's own, for each span of the last draw frame */
    int64_t spared_frames; /* the latest in a row that found the GPU idle */
    int64_t frames;
    int64_t frames_by_detail[GF_DETAIL_DRAW + 1];
    struct gf_scene_cues cues;
    struct gf_constancy draws, signature;
    int64_t fresh_until_ns;
    int64_t scene_frames; /* the detail frames that are firming up its figures */
    int64_t looks_due;    /* and those that it is owed at once */
    bool overdraws;       /* the frame in hand is one of those, and the bucket is empty */
    int64_t late_frames, trials_from;
    int64_t paced_until_ns; /* it is taken to have deadlines, even with no time to spare */
    int64_t pass_due_after; /* this many draw frames */
    double routine_at_ns;
    uint64_t dice;
    int64_t watch_from; /* the first frame of the next watch, or of this one */
    double watch_at_ns; /* when the last will have been paid for */
    bool is_watched;

    struct gf_recent_times baselines;  /* how long such frames were active */
    struct gf_recent_times periods;    /* how long they lasted */
    struct gf_recent_times pauses;     /* and in how much of that their thread did not run */
    struct gf_recent_times rests;      /* that of detail frames, less the library's waits */
    struct gf_recent_times growths;    /* what a draw frame cost, apart from trials */
    struct gf_recent_times span_costs; /* and that for each span */
    struct gf_recent_times excesses;   /* of detail frames over the usual, whatever the cause */
    double peak_excess_ns;             /* the greatest of late, while frames keep a pace */
};

void gf_calls_init(struct gf_calls *calls);

/* Folds in the last draw frame's results, unless that has been done. */
void gf_calls_review(struct gf_calls *calls);

/* Marks up to `most` draws for a trial, most urgent first. Returns whether it marked any. */
bool gf_calls_plan_trials(struct gf_calls *calls, enum gf_need at_least, int64_t allowance_ns,
                          int most);

/* When pooling, `spans` tiny calls have their turn alone. */
void gf_calls_begin_frame(struct gf_calls *calls, enum gf_coverage coverage, int spans);
