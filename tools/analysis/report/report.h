/* A report: a profile's rows, grouped and ranked, with its findings and notes. */
#pragma once

#include "tools/analysis/report/names.h"
#include "tools/analysis/what_if/gains.h"
#include "tools/util/notes.h"

struct gf_report_options {
    enum gf_grouping by;
    const char *sort; /* "time", "stall" or a counter's name */
    size_t top;       /* Groups of each section; 0 leaves it to the format */
    struct gf_metric_options metrics;
    bool all_findings;            /* Minor ones too, and as text more than the first few */
    const struct gf_clues *clues; /* Without them, only labels and stacks give names. */
    struct gf_sites *sites;       /* To borrow, for one report after another; or NULL */
};

struct gf_report {
    const struct gf_report_options *options;
    const struct gf_profile *profile;
    struct gf_groups *groups; /* For each section of the profile, all of them */
    struct gf_sites *sites;
    struct gf_findings findings;
    struct gf_gains gains;
    struct gf_notes notes;
    struct gf_naming *naming;
    bool owns_sites;
    void *observer; /* The format's own */
};

void gf_report_init(struct gf_report *report, const struct gf_profile *profile,
                    const struct gf_report_options *options);
void gf_report_finish(struct gf_report *report);

/* The top groups of all sections in one ranking, as an array to free that ends in NULL. */
const struct gf_group **gf_report_ranking(const struct gf_report *report);

/* notes.c: `groups` has those of each section. With NULL, kinds of stall are not explained. */
struct gf_notes gf_profile_notes(const struct gf_profile *profile, const struct gf_groups *groups);
