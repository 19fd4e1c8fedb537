/* A section's rows, gathered by draw, program, pass, label or call site, and ranked. */
#pragma once

#include "tools/analysis/profile/profile.h"

enum gf_grouping {
    GF_BY_DRAW,
    GF_BY_PROGRAM,
    GF_BY_PASS,
    GF_BY_LABEL,
    GF_BY_SITE,
    GF_GROUPING_COUNT,
};

extern const char *const gf_grouping_names[GF_GROUPING_COUNT];

/* Rows' stalls, each with a weight such as its time. Start from {0}. */
struct gf_stall_pool {
    struct gf_stall_mean first; /* Only stalls like it are added, since kinds can overlap. */
    size_t rows;
    double weight;
    double covered; /* The weight of those that had one */
    double stalled;
    double parts[GF_STALL_KIND_COUNT];
};

void gf_stall_pool_add(struct gf_stall_pool *pool, const struct gf_row *row, double weight);

/*
 * A split stall is of all the weight, and a lower bound if some had none. Any other is of the
 * covered weight. `kind` is NULL if no row had one.
 */
struct gf_stall_mean gf_stall_pool_mean(const struct gf_stall_pool *pool);

/* Whether it rests on one trial, or has a large error. */
bool gf_stall_is_rough(const struct gf_stall_mean *stall);

struct gf_group {
    const struct gf_section *section;
    /* Heaviest first. The first has what they all share. Only a pass can have none. */
    const struct gf_row *const *rows;
    size_t row_count;
    const struct gf_pass *pass; /* When grouped by pass, if its line was in the log */

    double presence; /* Draws and ops per frame */
    double frame_ns;
    double share;
    struct gf_stall_mean stall; /* Like that of its heaviest row that has one */
    double stall_coverage;      /* The part of its time that `stall` was measured on */
    const char *bound;          /* What bounds more than half of its time, or NULL */
    double sort_value;
};

struct gf_groups {
    struct gf_group *of; /* Ranked */
    size_t count;
    const struct gf_row **rows;
};

/* `sort` is "time", "stall" (by time spent stalled) or a counter's name. */
void gf_groups_init(struct gf_groups *groups, const struct gf_section *section, enum gf_grouping by,
                    const char *sort);
void gf_groups_finish(struct gf_groups *groups);
bool gf_sort_names_counter(const char *sort);

/* For qsort: the group that ranks first comes first. */
int gf_group_compare(const void *left, const void *right);

/* Whether the group is a pass whose figures come from frames in which it stayed whole. */
bool gf_group_is_whole_pass(const struct gf_group *group);

/* The time per frame that its stall is a ratio of. */
double gf_group_stall_span_ns(const struct gf_group *group);

/* The group's amount per frame of `context->counters[index]`. NAN if none of it was counted. */
double gf_group_counter(const struct gf_group *group, size_t index);
