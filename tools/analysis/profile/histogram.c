#include "tools/analysis/profile/histogram.h"

#include "util/median.h"

/* A bucket's key is the exponent of a float and the top seven bits of its mantissa. */
#define FINE_KEY_MASK 0xffff0000u
#define EXPONENT_MASK 0xff800000u

struct bucket {
    double mean; /* First, because buckets are sorted as doubles */
    int64_t count;
};

void gf_histogram_add(struct gf_histogram *histogram, struct gf_store *store, double value)
{
    union {
        float value;
        uint32_t bits;
    } key = {(float)value};
    histogram->buckets.value_size = sizeof(struct bucket);
    struct bucket *bucket = gf_map_find(&histogram->buckets, key.bits & FINE_KEY_MASK);
    if (!bucket) {
        uint32_t mask = gf_store_is_overrun(store) ? EXPONENT_MASK : FINE_KEY_MASK;
        bucket = gf_store_insert(store, &histogram->buckets, key.bits & mask);
    }
    bucket->mean += (value - bucket->mean) / (double)++bucket->count;
    histogram->count++;
}

void gf_histogram_finish(struct gf_histogram *histogram)
{
    gf_map_clear(&histogram->buckets);
    histogram->count = 0;
}

double gf_histogram_percentile(const struct gf_histogram *histogram, double fraction)
{
    size_t count = histogram->buckets.count, cursor = 0;
    struct bucket *sorted = gf_new(count, sizeof(*sorted));
    for (size_t i = 0; i < count; i++)
        sorted[i] = *(struct bucket *)gf_map_next(&histogram->buckets, &cursor);
    qsort(sorted, count, sizeof(*sorted), gf_compare_doubles);

    double value = NAN;
    int64_t rank = (int64_t)ceil(fraction * (double)histogram->count - 1e-9);
    for (size_t i = 0; i < count && rank > 0; i++) {
        value = sorted[i].mean;
        rank -= sorted[i].count;
    }
    free(sorted);
    return value;
}

int64_t gf_histogram_count_above(const struct gf_histogram *histogram, double limit)
{
    int64_t count = 0;
    size_t cursor = 0;
    for (const struct bucket *bucket; (bucket = gf_map_next(&histogram->buckets, &cursor));)
        count += bucket->mean > limit ? bucket->count : 0;
    return count;
}
