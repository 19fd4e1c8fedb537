#include "counters/experiment/estimate.h"

#include <math.h>

#include "util/median.h"

/* A repeat this much quicker than the real draw was cut short, or is not the same work. */
#define DROPPED_BELOW 0.25
/* From the median absolute deviation of normal samples to the standard error of their median. */
#define MAD_TO_ERROR (1.4826 * 1.2533)

struct gf_stall gf_estimate_no_stall(void)
{
    return (struct gf_stall){.kind = "texture", .source = "experiment", .error = -1};
}

static double error_of(const struct gf_estimate *estimate, size_t count, double median)
{
    double deviations[GF_KEPT_TRIALS];
    for (size_t i = 0; i < count; i++)
        deviations[i] = fabs(estimate->ratios[i] - median);
    return count < 2 ? -1 : MAD_TO_ERROR * gf_median(deviations, count) / sqrt((double)count);
}

struct gf_stall gf_estimate_add(struct gf_estimate *estimate, struct gf_trial *trial,
                                int64_t real_ns)
{
    struct gf_trial_times *times = &trial->times;
    if (times->as_is_ns != GF_ABSENT &&
        (double)times->as_is_ns <= DROPPED_BELOW * (double)real_ns) {
        trial->skipped = trial->drops_anisotropy
                             ? "without anisotropic filtering it takes under a quarter of the time"
                             : "the repeated draw did less work than the real one";
        *times = (struct gf_trial_times){GF_ABSENT, GF_ABSENT, GF_ABSENT};
    }
    if (trial->skipped)
        return (struct gf_stall){.skipped = trial->skipped};
    struct gf_stall stall = gf_estimate_no_stall();
    if (times->as_is_ns == GF_ABSENT)
        return stall;

    estimate->ratios[estimate->count++ % GF_KEPT_TRIALS] =
        1 - (float)times->cached_ns / (float)times->as_is_ns;
    size_t count = GF_MIN(estimate->count, GF_KEPT_TRIALS);
    double ratios[GF_KEPT_TRIALS];
    for (size_t i = 0; i < count; i++)
        ratios[i] = estimate->ratios[i];
    double median = gf_median(ratios, count);
    stall.ratio = GF_CLAMP(median, 0, 1);
    stall.error = error_of(estimate, count, median);
    return stall;
}
