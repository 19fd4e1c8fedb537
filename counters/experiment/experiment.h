/*
 * The `experiment` backend: finds a draw's memory stalls by repeating it with no visible effect.
 * docs/internals/method.md explains the three variants and the traps that they avoid.
 */
#pragma once

#include "counters/gl/programs.h"

/* One context's trials so far. */
struct gf_experiment;
struct gf_trial;

/* With `geometry_only`, hardware counters give the stalls. NULL when out of memory. */
struct gf_experiment *gf_experiment_create(const struct gf_device *device, bool geometry_only);
void gf_experiment_destroy(struct gf_experiment *experiment);

/* The stall of a draw that is known, without a trial, to have none. Otherwise all zero. */
struct gf_stall gf_experiment_untried_stall(const struct gf_experiment *experiment,
                                            const struct gf_call *call,
                                            const struct gf_programs *programs);

/* Runs just before the real call, outside any span. The caller frees the result, which may be NULL.
 */
struct gf_trial *gf_trial_run(struct gf_experiment *experiment, const struct gf_call *call,
                              const struct gf_programs *programs, uint64_t key,
                              unsigned earlier_trials);

bool gf_trial_has_ratio(const struct gf_trial *trial);

/* Puts the trial in the draw's line. `real_ns` is what the real draw takes, or 0 if unknown. */
void gf_trial_conclude(struct gf_trial *trial, int64_t real_ns, struct gf_work_record *record);
