/* Percentiles of any number of times, to within 1%. */
#pragma once

#include "tools/analysis/profile/store.h"

/* Start from {0}. */
struct gf_histogram {
    struct gf_map buckets;
    int64_t count;
};

void gf_histogram_add(struct gf_histogram *histogram, struct gf_store *store, double value);
void gf_histogram_finish(struct gf_histogram *histogram);

/* The smallest value that `fraction` of all are at or below. NAN if there is none. */
double gf_histogram_percentile(const struct gf_histogram *histogram, double fraction);

int64_t gf_histogram_count_above(const struct gf_histogram *histogram, double limit);
