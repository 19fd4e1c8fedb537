/*
 * The `experiment` backend: finds a draw's memory stalls by repeating parts of it with no visible
 * effect. docs/internals/method.md explains the variants and the traps that they avoid.
 */
#pragma once

#include "counters/gl/programs.h"

/* One context's trials so far. With `geometry_only`, hardware counters give the stalls. */
struct gf_experiment *gf_experiment_create(const struct gf_device *device, bool geometry_only);
void gf_experiment_destroy(struct gf_experiment *experiment);

/* Whether a trial has made the driver compile what it needs for this program, if anything. */
bool gf_experiment_has_tried(const struct gf_experiment *experiment,
                             const struct gf_program *program);

struct gf_trial_request {
    const struct gf_call *call;
    const struct gf_programs *programs;
    uint64_t key;         /* names the draw from frame to frame */
    int64_t real_ns;      /* what it usually takes, or 0 if that is not known */
    int64_t allowance_ns; /* what the trial may take, apart from compiles */
    bool is_afresh;       /* its earlier trials no longer hold */
    /* These two limit compiles beyond those that its stalls need. */
    bool keeps_pace;
    int64_t spare_ns; /* may be GF_UNLIMITED_NS */
};

/*
 * Just before the real call, outside any span. Returns NULL if there can be no trial now; otherwise
 * gf_trial_end() must follow the call.
 */
struct gf_trial *gf_trial_begin(struct gf_experiment *experiment, struct gf_trial_request request);

/*
 * Puts the results in the draw's line, which then points into the trial until the caller frees it.
 * Returns how far off its stall ratio may be, or 0 if another trial would add nothing.
 */
double gf_trial_end(struct gf_trial *trial, struct gf_work_record *line);
