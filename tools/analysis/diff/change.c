/*
 * Runs are the samples, never frames. They are compared with Student's t: on their differences if
 * they are paired, which cancels drift, and else in Welch's way. A busy or hot machine multiplies
 * times, so this is done on logarithms, unless a value is 0.
 */
#include "tools/analysis/diff/change.h"

#include "util/median.h"

/* A smaller change is not worth a verdict, and an interval within the second rules one out. */
#define LEAST_CHANGE 0.01
#define UNCHANGED_WITHIN 0.10
/* With more degrees of freedom than this, t hardly moves. */
#define MAX_FREEDOM 100
#define BISECTIONS 50
/* One pair in this many is set aside at each end. */
#define PAIRS_PER_TRIMMED 5

const char *const gf_verdict_names[GF_VERDICT_COUNT] = {
    [GF_INCONCLUSIVE] = "inconclusive",
    [GF_UNCHANGED] = "unchanged",
    [GF_HELPED] = "helped",
    [GF_HURT] = "hurt",
    [GF_GAINED] = "gained",
    [GF_LOST] = "lost",
};

/* The variance of an estimate that is a sum of independent parts. Start from {0}. */
struct uncertainty {
    double variance;
    double squares_per_freedom; /* For Satterthwaite's degrees of freedom */
};

/* The measured values of one side, on the scale on which they are compared. */
struct scaled {
    double *values;
    size_t count;
    struct gf_spread spread;
    const struct gf_observation *last;
};

struct gf_spread gf_spread_of(const double *values, size_t count)
{
    double mean = count ? 0 : NAN, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double deviation = values[i] - mean;
        mean += deviation / (double)(i + 1);
        squares += deviation * (values[i] - mean);
    }
    return (struct gf_spread){mean, count > 1 ? squares / (double)(count - 1) : NAN};
}

/* The chance of |t| above sqrt(freedom) * tan(angle), from the finite series in cos(angle). */
static double tails_past(double angle, int freedom)
{
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return fmax(1 - (freedom % 2 ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum), 0);
}

/* Half of the confidence interval, in standard errors. */
static double reach_of(int freedom)
{
    double low = 0, high = M_PI_2;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(tails_past(middle, freedom) > GF_RISK ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}

static void add_part(struct uncertainty *uncertainty, double variance, double freedom)
{
    uncertainty->variance += variance;
    uncertainty->squares_per_freedom += variance * variance / fmax(freedom, 1);
}

static int freedom_of(struct uncertainty uncertainty)
{
    double freedom = uncertainty.variance * uncertainty.variance / uncertainty.squares_per_freedom;
    return (int)fmax(fmin(freedom + 1e-9, MAX_FREEDOM), 1);
}

/* A lone figure within two errors of 0 has no logarithm to speak of. */
static bool are_positive(const struct gf_observations *side)
{
    for (size_t i = 0; i < side->count; i++) {
        if (side->of[i].value <= (side->count == 1 ? fmax(2 * side->of[i].error, 0) : 0))
            return false;
    }
    return true;
}

static struct scaled scale(const struct gf_observations *side, bool is_log)
{
    struct scaled scaled = {.values = gf_new(side->count, sizeof(double))};
    for (size_t i = 0; i < side->count; i++) {
        const struct gf_observation *run = &side->of[i];
        if (!isnan(run->value)) {
            scaled.values[scaled.count++] = is_log ? log(run->value) : run->value;
            scaled.last = run;
        }
    }
    scaled.spread = gf_spread_of(scaled.values, scaled.count);
    return scaled;
}

static void add_side(struct uncertainty *uncertainty, const struct scaled *side,
                     const struct scaled *other, bool is_log)
{
    if (side->count != 1) {
        add_part(uncertainty, side->spread.variance / (double)side->count, (double)side->count - 1);
        return;
    }
    /* One run cannot show how runs differ. The other side may, and else it has to be assumed. */
    const struct gf_observation *run = side->last;
    double unit = is_log ? run->value : 1;
    add_part(uncertainty, pow(run->error / unit, 2), run->freedom);
    double assumed = pow(run->drift * run->value / unit, 2);
    if (is_log && other->spread.variance > assumed)
        add_part(uncertainty, other->spread.variance, (double)other->count - 1);
    else
        add_part(uncertainty, assumed, INFINITY);
}

static struct uncertainty uncertainty_of(struct scaled sides[GF_SIDES], bool is_paired, bool is_log)
{
    struct uncertainty uncertainty = {0};
    struct scaled *before = &sides[GF_BEFORE], *after = &sides[GF_AFTER];
    if (!is_paired) {
        add_side(&uncertainty, before, after, is_log);
        add_side(&uncertainty, after, before, is_log);
        return uncertainty;
    }
    double count = (double)after->count;
    for (size_t i = 0; i < after->count; i++)
        after->values[i] -= before->values[i];
    add_part(&uncertainty, gf_spread_of(after->values, after->count).variance / count, count - 1);
    return uncertainty;
}

static void set_intervals(struct gf_change *change, double difference, double reach, bool is_log)
{
    double before = change->values[GF_BEFORE];
    const double ends[] = {difference, difference - reach, difference + reach};
    double delta[GF_COUNT(ends)], relative[GF_COUNT(ends)];
    for (size_t i = 0; i < GF_COUNT(ends); i++) {
        /* No figure can fall below zero. */
        delta[i] = is_log ? before * expm1(ends[i]) : ends[i] < -before ? -before : ends[i];
        relative[i] = delta[i] == 0 ? 0 : delta[i] / before;
    }
    change->delta = (struct gf_interval){delta[0], delta[1], delta[2]};
    change->relative = (struct gf_interval){relative[0], relative[1], relative[2]};
}

static void conclude(struct gf_change *change, double difference, struct uncertainty uncertainty,
                     bool is_log)
{
    double error = sqrt(uncertainty.variance);
    int freedom = freedom_of(uncertainty);
    set_intervals(change, difference, error > 0 ? error * reach_of(freedom) : error, is_log);
    change->chance =
        isnan(error) ? NAN : tails_past(atan2(fabs(difference), error * sqrt(freedom)), freedom);
}

/* Tukey and McLaughlin's t: a trimmed mean, with its error from the winsorized values. */
struct gf_change gf_change_of_pairs(const double *before, const double *after, size_t count)
{
    size_t trimmed = count / PAIRS_PER_TRIMMED, kept = count - 2 * trimmed;
    double *values = memcpy(gf_new(count, sizeof(double)), before, count * sizeof(double));
    struct gf_change change = {{count ? gf_median(values, count) : NAN}};
    for (size_t i = 0; i < count; i++)
        values[i] = log(after[i] / before[i]);
    qsort(values, count, sizeof(double), gf_compare_doubles);
    double difference = gf_spread_of(values + trimmed, kept).mean;
    for (size_t i = 0; i < trimmed; i++) {
        values[i] = values[trimmed];
        values[count - 1 - i] = values[count - 1 - trimmed];
    }
    double squares = gf_spread_of(values, count).variance * ((double)count - 1);
    struct uncertainty uncertainty = {0};
    add_part(&uncertainty, squares / ((double)kept * ((double)kept - 1)), (double)kept - 1);
    change.values[GF_AFTER] = change.values[GF_BEFORE] * exp(difference);
    conclude(&change, difference, uncertainty, true);
    free(values);
    return change;
}

struct gf_change gf_change_between(const struct gf_observations sides[GF_SIDES], bool is_paired)
{
    struct gf_change change;
    struct scaled scaled[GF_SIDES];
    bool is_log = are_positive(&sides[GF_BEFORE]) && are_positive(&sides[GF_AFTER]);
    for (size_t when = 0; when < GF_SIDES; when++) {
        scaled[when] = scale(&sides[when], is_log);
        change.values[when] = is_log ? exp(scaled[when].spread.mean) : scaled[when].spread.mean;
        is_paired &= scaled[when].count == sides[when].count;
    }
    struct uncertainty uncertainty = uncertainty_of(scaled, is_paired, is_log);
    double difference = scaled[GF_AFTER].spread.mean - scaled[GF_BEFORE].spread.mean;
    conclude(&change, difference, uncertainty, is_log);
    free(scaled[GF_BEFORE].values);
    free(scaled[GF_AFTER].values);
    return change;
}

enum gf_verdict gf_change_verdict(const struct gf_change *change, double risk)
{
    const struct gf_interval *relative = &change->relative;
    if (change->chance < risk && fabs(relative->estimate) >= LEAST_CHANGE)
        return relative->estimate < 0 ? GF_HELPED : GF_HURT;
    bool is_narrow = relative->low >= -UNCHANGED_WITHIN && relative->high <= UNCHANGED_WITHIN;
    return is_narrow ? GF_UNCHANGED : GF_INCONCLUSIVE;
}
