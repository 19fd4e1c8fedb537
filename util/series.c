#include "util/series.h"

#include <math.h>
#include <stdlib.h>

#include "util/median.h"
#include "util/util.h"

/* A sample is kept if it is within either distance of its block's median. */
#define KEPT_DEVIATIONS 4.0
#define KEPT_FRACTION 0.25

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
    if (series.count % GF_SERIES_BLOCK)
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
