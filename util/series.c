#include "util/series.h"

#include <math.h>
#include <stdlib.h>

#include "util/median.h"
#include "util/util.h"

/* A sample is kept if it is within either distance of its block's median. */
#define KEPT_DEVIATIONS 4.0
#define KEPT_FRACTION 0.25
/* Two means differ if they are this many standard errors apart. */
#define DISTINCT_ERRORS 3

/* Of two middle times, the lower is the less disturbed. */
static double middle(const struct gf_series *series, double *values, size_t count)
{
    qsort(values, count, sizeof(*values), gf_compare_doubles);
    double lower = values[(count - 1) / 2];
    return series->errs_both_ways ? (lower + values[count / 2]) / 2 : lower;
}

/* Adds the latest samples to the sums, counted as `weight` samples. */
static void fold(struct gf_series *series, int64_t weight)
{
    size_t count = (size_t)GF_MIN(series->count, GF_SERIES_BLOCK);
    double values[GF_SERIES_BLOCK], deviations[GF_SERIES_BLOCK];
    for (size_t i = 0; i < count; i++)
        values[i] = series->latest[i];
    double median = middle(series, values, count);
    for (size_t i = 0; i < count; i++)
        deviations[i] = fabs(values[i] - median);
    double reach =
        fmax(KEPT_DEVIATIONS * middle(series, deviations, count), KEPT_FRACTION * median);

    double sum = 0, sum_of_squares = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i] - median) <= reach) {
            sum += values[i];
            sum_of_squares += values[i] * values[i];
            kept++;
        }
    }
    series->sum += sum / kept * (double)weight;
    series->sum_of_squares += sum_of_squares / kept * (double)weight;
}

void gf_series_add(struct gf_series *series, double value)
{
    if (!(value >= 0))
        return;
    series->latest[series->count++ % GF_SERIES_BLOCK] = (float)value;
    if (series->count % GF_SERIES_BLOCK == 0)
        fold(series, GF_SERIES_BLOCK);
}

static struct gf_series folded(struct gf_series series)
{
    if (series.count % GF_SERIES_BLOCK && !series.is_blend)
        fold(&series, series.count % GF_SERIES_BLOCK);
    return series;
}

double gf_series_mean(const struct gf_series *series)
{
    return series->count ? folded(*series).sum / (double)series->count : NAN;
}

double gf_series_error(const struct gf_series *series)
{
    if (series->count < 2)
        return NAN;
    struct gf_series all = folded(*series);
    double count = (double)all.count, mean = all.sum / count;
    return sqrt(fmax(all.sum_of_squares / count - mean * mean, 0) / (count - 1));
}

static double squared_deviations(const struct gf_series *series)
{
    double count = (double)series->count, error = gf_series_error(series);
    return count > 1 ? error * error * count * (count - 1) : 0;
}

/* Of one sample about its own series' mean. A few may agree by chance, so both have a say. */
static double common_variance(const struct gf_series *one, const struct gf_series *other)
{
    double freedom = (double)(one->count + other->count - 2);
    return freedom > 0 ? (squared_deviations(one) + squared_deviations(other)) / freedom
                       : pow(gf_series_mean(one) - gf_series_mean(other), 2) / 2;
}

void gf_series_blend(struct gf_series *series, const struct gf_series *other, double weight)
{
    if (!series->count || !other->count) {
        *series = series->count ? *series : *other;
        return;
    }
    double own = (double)series->count, others = (double)other->count, count = own + others;
    double variance = common_variance(series, other);
    double difference = gf_series_mean(other) - gf_series_mean(series);
    if (fabs(difference) < DISTINCT_ERRORS * sqrt(variance / own + variance / others))
        weight = others / count;

    double mean = gf_series_mean(series) + weight * difference;
    double squared_error = variance * (pow(1 - weight, 2) / own + pow(weight, 2) / others);
    series->count += other->count;
    series->sum = mean * count;
    series->sum_of_squares = (squared_error * (count - 1) + mean * mean) * count;
    series->is_blend = true;
}
