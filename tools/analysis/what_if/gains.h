/* What each change that was tried would gain. docs/internals/analysis.md has the statistics. */
#pragma once

#include "tools/analysis/diff/diff.h"

struct gf_gain {
    const struct gf_section *section;     /* The busiest of its context */
    const char *change;                   /* Its name, or NAME=VALUE for a variable */
    const struct gf_contest *contest;     /* NULL for a variable */
    const struct gf_context_change *runs; /* Only for a variable */
    size_t pairs;                         /* Of blocks, or of runs */
    struct gf_change time;                /* Of a frame, or with `is_capped` of its busy part */
    enum gf_verdict verdict;
    bool is_capped; /* A display or a limiter sets the frame rate. */
    bool is_clear;  /* More pairs would tell nothing new. */
    struct gf_phrase caveats;
    uint32_t site; /* The call to change, or 0 */
    struct gf_phrase fix;
};

/* Largest first. The caller frees `of`. */
struct gf_gains {
    struct gf_gain *of;
    size_t count;
};

/* The part of the frame that it saves, with that figure's interval. */
struct gf_interval gf_gain_interval(const struct gf_gain *gain);

/* "83% (81% to 85%)" */
struct gf_phrase gf_gain_words(const struct gf_gain *gain);

struct gf_gains gf_gains_of_blocks(const struct gf_profile *profile);

/* For a diff of runs without and with `assignment`. */
struct gf_gains gf_gains_of_runs(const struct gf_diff *diff, const char *assignment);

/* advice.c */

/* The test that would measure the finding's fix. Returns false if there is none. */
bool gf_finding_suggests(const struct gf_finding *finding, struct gf_test *test);

/* Whether one test answers what the other asks. */
bool gf_test_covers(const struct gf_test *test, const struct gf_test *wanted);

/* Gives findings the gains that tested them, and those gains their site and fix. */
void gf_gains_meet_findings(struct gf_gains *gains, struct gf_findings *findings);
