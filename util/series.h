/* A mean of any number of times, in fixed memory, that a compile or a preemption cannot move. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define GF_SERIES_BLOCK 9

/*
 * Start from {0}. Samples are judged in blocks, each against its own median, so a lasting change
 * of scene counts in full while a lone outlier does not count at all.
 */
struct gf_series {
    double sum; /* Of the finished blocks, like the next */
    double sum_of_squares;
    int64_t count;
    bool errs_both_ways; /* Unlike a time, which disturbances only ever raise */
    bool is_blend;       /* All of it is in the sums, and it takes no more samples */
    float latest[GF_SERIES_BLOCK];
};

/* Ignores a negative value, which is one that was not measured. */
void gf_series_add(struct gf_series *series, double value);

/* NAN if there is no sample. */
double gf_series_mean(const struct gf_series *series);

/* The standard error of the mean, if the samples were independent. NAN with fewer than two. */
double gf_series_error(const struct gf_series *series);

/*
 * Gives `other` the part `weight` of the mean, and the error follows. If the two differ by no more
 * than noise, or one is empty, their counts are the weights instead.
 */
void gf_series_blend(struct gf_series *series, const struct gf_series *other, double weight);
