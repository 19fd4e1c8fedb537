/* A comparison of two sides. docs/internals/analysis.md defines its figures. */
#pragma once

#include "tools/analysis/diff/side.h"
#include "tools/analysis/metrics/metrics.h"
#include "tools/util/notes.h"

struct gf_diff_options {
    const char *metric;
    double fail_over; /* As a part of before; NAN without a gate */
    size_t top;       /* Draws of each context; 0 leaves it to the format */
};

/* One context, as each run of a side that had it saw it. */
struct gf_repeats {
    const struct gf_section **of; /* In the order in which they ran */
    size_t count;
};

/* In the order in which they are shown. */
enum gf_figure_kind {
    GF_FIGURE_TIME,
    GF_FIGURE_TOTAL,
    GF_FIGURE_COUNTER,
    GF_FIGURE_RATIO,
};

struct gf_figure_change {
    struct gf_figure figure; /* Without a value */
    enum gf_figure_kind kind;
    /* The names of the figures that a ratio is made of, where they are known. */
    const char *numerator;
    const char *denominator;
    struct gf_change change;
    enum gf_verdict verdict; /* For a ratio, helped and hurt say only that it fell or rose. */
    bool is_lower_bound[GF_SIDES];
};

struct gf_draw_change {
    const struct gf_context_change *context;
    const struct gf_row *rows[GF_SIDES]; /* From one run of each side; NULL where it is missing */
    double shares[GF_SIDES];
    struct gf_change change; /* Of its GPU time per frame */
    enum gf_verdict verdict;
    double explains; /* Its part of the frame's change. NAN unless both changed. */
    bool leads;      /* It surely changed, and by enough to matter to the frame. */
};

/* The findings of one kind in a context. */
struct gf_finding_change {
    const char *kind;
    const struct gf_finding *dearest[GF_SIDES]; /* NULL where there is none */
    size_t runs[GF_SIDES];                      /* Those that had any */
    bool is_estimate[GF_SIDES];
    struct gf_change change; /* Of the sum of their costs */
    enum gf_verdict verdict;
};

enum gf_schedule {
    GF_SCHEDULE_UNKNOWN,
    GF_SCHEDULE_ALTERNATING,
    GF_SCHEDULE_SIDE_BY_SIDE, /* All runs of one side, then all of the other */
};

struct gf_context_change {
    struct gf_repeats sides[GF_SIDES]; /* One is empty if the context was gained or lost. */
    enum gf_schedule schedule;
    struct gf_figure_change *figures;
    size_t figure_count;
    const struct gf_figure_change *metric; /* NULL if neither side measured it */
    bool is_noisy; /* So `metric` is the GPU time of its fastest frames, not of its usual ones */
    enum gf_verdict verdict;
    bool has_unlike_gaps; /* Its runs did not test the same stalls. */
    bool seems_over;      /* The gate's limit, surely or not */
    bool is_missing;      /* Every run before had it, and some run after lacks it. */
    bool fails_gate;
    struct gf_draw_change *draws; /* Those that lead and then the rest, largest change first */
    size_t draw_count;
    double explained_ns;   /* The change of the draws that surely changed */
    double unexplained_ns; /* The rest of the change of its GPU time; NAN if that is unknown */
    double unexplained;    /* The same as a part, like a draw's `explains` */
    double grouped_ns[GF_SIDES];        /* Per frame, of the draws that have no row of their own */
    struct gf_finding_change *findings; /* Largest change first */
    size_t finding_count;
};

/* A fact of the machine or the driver that is not the same in all runs. */
struct gf_difference {
    char *name;
    struct gf_phrase values[GF_SIDES];
};

struct gf_diff {
    struct gf_diff_options options;
    struct gf_side sides[GF_SIDES];
    struct gf_context_change *contexts; /* Largest change first */
    size_t context_count;
    size_t comparable_count; /* Those whose metric has an interval */
    size_t failed_count;
    size_t unended_counts[GF_SIDES]; /* Runs without an end line */
    size_t cut_short_count;          /* Those after that were not stopped as runs before were */
    bool is_shorter;                 /* Some run after did not get nearly as far as any before. */
    struct gf_difference *differences;
    size_t difference_count;
    struct gf_notes notes;
};

/* Fills in the rest of a diff whose options and sides are set. */
void gf_diff_compare(struct gf_diff *diff);

/* The side to name a context or a draw by: after, unless it was lost. */
enum gf_when gf_context_change_side(const struct gf_context_change *context);
enum gf_when gf_draw_change_side(const struct gf_draw_change *draw);

/* The first run's, on that side. */
const struct gf_section *gf_context_change_section(const struct gf_context_change *context);

/* Whether its metric has an interval. */
bool gf_context_change_is_comparable(const struct gf_context_change *context);

/* Whether both sides are contexts of the same logs. */
bool gf_diff_has_one_source(const struct gf_diff *diff);

bool gf_runs_share_command(const struct gf_run *a, const struct gf_run *b);

/* Where it draws to. NULL if that is unknown. */
const struct gf_target_info *gf_row_target(const struct gf_row *row);

/* For qsort, on pointers to draws. */
int gf_draw_change_compare(const void *left, const void *right);

/* NULL if the context has none of this name. A time's "_ns" may be left out. */
const struct gf_figure_change *gf_context_change_figure(const struct gf_context_change *context,
                                                        const char *name);

/* The steps of gf_diff_compare(), each in the file of its noun. */
void gf_diff_match_contexts(struct gf_diff *diff);
void gf_diff_compare_figures(const struct gf_diff *diff, struct gf_context_change *context);
void gf_diff_compare_draws(const struct gf_diff *diff, struct gf_context_change *context);
void gf_diff_compare_findings(const struct gf_diff *diff, struct gf_context_change *context);
void gf_diff_check_endings(struct gf_diff *diff);
void gf_diff_find_differences(struct gf_diff *diff);

/* notes.c: for a diff that has been compared. */
void gf_diff_gather_notes(struct gf_diff *diff);
