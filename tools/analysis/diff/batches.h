/*
 * The error of a mean whose samples follow each other in time, in fixed memory.
 *
 * Neighbouring frames are alike, so their spread says too little. The means of a few long stretches
 * of the run are nearly independent, and theirs is used instead.
 */
#pragma once

#include "tools/analysis/diff/change.h"

#define GF_MAX_BATCHES 10

/* Start from {0}. Neighbours merge when it is full, so it holds at least half of the most. */
struct gf_batches {
    double means[GF_MAX_BATCHES];
    int count;
    int merges; /* A batch holds 2 to this power samples. */
    int64_t samples;
    double open_sum;
    double mean; /* Of all samples, like the next */
    double squared_deviations;
};

void gf_batches_add(struct gf_batches *batches, double value);

/* The standard error of the mean. NAN with fewer than two samples. */
double gf_batches_error(const struct gf_batches *batches);

/* How many independent samples would give that error. */
double gf_batches_independent_samples(const struct gf_batches *batches);
