/*
 * Decides what to measure in one context, and keeps the cost within the budget. It calls no GL and
 * reads no clock or setting. A frame goes:
 *
 *     begin_frame    in a draw frame, for each call: decide [add_trial]    end_frame
 *
 * and each span's time comes back through add_time, then or in a later frame.
 */
#pragma once

#include "counters/sampling/budget.h"
#include "output/record.h"

/* No frame is planned to have more spans. */
#define GF_MAX_PLANNED_SPANS 512

struct gf_sampler_options {
    struct gf_budget *budget;
    enum gf_detail_setting detail;
    bool with_trials;
    bool measures_before_trying; /* never try a draw that has no time yet */
};

/* NULL when out of memory. */
struct gf_sampler *gf_sampler_create(struct gf_sampler_options options);
void gf_sampler_destroy(struct gf_sampler *sampler);

/* What is known of a frame at its first work. */
struct gf_frame_outlook {
    int64_t now_ns;
    enum gf_detail at_most;
    bool isolates; /* each span will wait for the GPU */
    bool capture;  /* the user has asked for this frame in full */
    bool log_is_behind;
};

enum gf_detail gf_sampler_begin_frame(struct gf_sampler *sampler, struct gf_frame_outlook outlook);

/* What a frame took, from its first work to its end. */
struct gf_frame_costs {
    int64_t now_ns;
    int64_t active_ns;
    int64_t own_ns; /* in the library, apart from the next two */
    int64_t trial_ns;
    int64_t waited_ns; /* for the GPU, much of which the host would have waited for anyway */
    int spans;
    /* These are of the whole frame, with its opening sleep. */
    int64_t wall_ns;
    int64_t cpu_ns; /* GF_ABSENT if it is not known */
    int64_t draws;
    uint32_t signature; /* a sum over its programs, targets, labels and draws' sizes */
    bool ends_start_up; /* it is the context's first swap, after frames that ended otherwise */
};

/* Pays for the frame, and returns what measuring added to it. */
int64_t gf_sampler_end_frame(struct gf_sampler *sampler, struct gf_frame_costs costs);

/* After that: whether the next frame has its waits and uploads logged, whatever its detail. */
bool gf_sampler_watches_next(struct gf_sampler *sampler);

/* Says which span a time is of. All zero is a span that the sampler did not decide on. */
struct gf_ticket {
    uint64_t key;   /* of its call, unless it has several */
    uint32_t frame; /* counts draw frames */
    int run;        /* from 1 within that frame, or 0 */
    bool is_warmed; /* by a trial */
};

struct gf_decision {
    enum {
        GF_MEASURE_ALONE,
        GF_BEGIN_RUN,
        GF_JOIN_RUN,
    } treatment;
    struct gf_ticket ticket; /* for the span; on joining, it replaces the run's */
    uint32_t stands_for;     /* occurrences of the call since its last line, with this one */
    bool is_pooled;          /* it gets a line of its own, with an equal part of its run's time */
    bool is_tiny;            /* its state and counts are not worth having */
    int64_t usual_ns;        /* what it takes alone, or 0 until it has been measured */
    int64_t trial_ns;        /* how long a trial of it may take, or 0 for none */
    int64_t spare_ns;        /* what it may compile for, beyond what its stalls need */
    bool is_untried;         /* its earlier trials, if any, no longer hold */
    bool keeps_pace;         /* any compile would make the frame miss its deadline */
    bool is_too_dear;        /* it would get a trial, but for the compiling that this takes */
};

/* `key` names the call from frame to frame. `can_join` is whether the last run is still open. */
struct gf_decision gf_sampler_decide(struct gf_sampler *sampler, uint64_t key, bool is_op,
                                     bool can_join);

/* What the call's program took to compile, or 0 once a trial has compiled for it. */
void gf_sampler_set_compile_ns(struct gf_sampler *sampler, uint64_t key, int64_t compile_ns);

/* `doubt` is how far off the draw's stall ratio may be, or 0 if another trial would add nothing. */
void gf_sampler_add_trial(struct gf_sampler *sampler, uint64_t key, int64_t cost_ns, double doubt);

/* `gpu_ns` may be GF_ABSENT. */
void gf_sampler_add_time(struct gf_sampler *sampler, struct gf_ticket ticket, int64_t gpu_ns);
