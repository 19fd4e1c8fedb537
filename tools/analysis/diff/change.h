/* How much a figure changed between two sets of runs, and how sure that is. */
#pragma once

#include "tools/util/cli.h"

enum gf_when {
    GF_BEFORE,
    GF_AFTER,
    GF_SIDES,
};

/* The chance that an interval misses the truth. */
#define GF_RISK 0.05

/* A figure as one run gave it. The fields after `value` count only if no other run gave it. */
struct gf_observation {
    double value;   /* NAN if the run did not measure it */
    double error;   /* The standard error within the run; NAN if unknown */
    double freedom; /* That error's degrees of freedom */
    double drift;   /* The standard deviation between runs to assume, as a part of the value */
};

struct gf_observations {
    struct gf_observation *of;
    size_t count;
};

enum gf_verdict {
    GF_HELPED,
    GF_HURT,
    GF_GAINED,
    GF_LOST,
    GF_INCONCLUSIVE,
    GF_UNCHANGED,
    GF_VERDICT_COUNT,
};

extern const char *const gf_verdict_names[GF_VERDICT_COUNT];

static inline bool gf_verdict_is_change(enum gf_verdict verdict)
{
    return verdict == GF_HELPED || verdict == GF_HURT;
}

struct gf_interval {
    double estimate;
    double low;
    double high;
};

/* What cannot be worked out is NAN. */
struct gf_change {
    double values[GF_SIDES];
    struct gf_interval delta;    /* After less before */
    struct gf_interval relative; /* That, as a part of before. Infinite if before is 0. */
    double chance;               /* Of so large a difference, had nothing changed */
};

/* With `is_paired`, the runs of the same place on both sides were made one after the other. */
struct gf_change gf_change_between(const struct gf_observations sides[GF_SIDES], bool is_paired);

/* The same for many pairs of positive values, of which a few may be wild. */
struct gf_change gf_change_of_pairs(const double *before, const double *after, size_t count);

/* Less is better. `risk` is this figure's part of GF_RISK, where it is one of many. */
enum gf_verdict gf_change_verdict(const struct gf_change *change, double risk);

struct gf_spread {
    double mean;
    double variance; /* NAN for fewer than two values */
};

struct gf_spread gf_spread_of(const double *values, size_t count);
