#include "tools/analysis/diff/batches.h"

static void merge_neighbours(struct gf_batches *batches)
{
    batches->count /= 2;
    batches->merges++;
    for (int i = 0; i < batches->count; i++)
        batches->means[i] = (batches->means[2 * i] + batches->means[2 * i + 1]) / 2;
}

void gf_batches_add(struct gf_batches *batches, double value)
{
    double deviation = value - batches->mean;
    batches->mean += deviation / (double)++batches->samples;
    batches->squared_deviations += deviation * (value - batches->mean);

    int64_t length = INT64_C(1) << batches->merges;
    batches->open_sum += value;
    if (batches->samples % length)
        return;
    batches->means[batches->count++] = batches->open_sum / (double)length;
    batches->open_sum = 0;
    if (batches->count == GF_MAX_BATCHES)
        merge_neighbours(batches);
}

static double sample_variance(const struct gf_batches *batches)
{
    return batches->samples > 1 ? batches->squared_deviations / (double)(batches->samples - 1)
                                : NAN;
}

double gf_batches_error(const struct gf_batches *batches)
{
    /* So few means may agree by luck, and no run is better than independent samples. */
    return sqrt(fmax(gf_spread_of(batches->means, batches->count).variance / batches->count,
                     sample_variance(batches) / (double)batches->samples));
}

double gf_batches_independent_samples(const struct gf_batches *batches)
{
    double error = gf_batches_error(batches);
    return error > 0 ? sample_variance(batches) / (error * error) : (double)batches->samples;
}
