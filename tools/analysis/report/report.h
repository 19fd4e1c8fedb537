/* A report: a profile's rows, grouped and ranked, in one of several formats. */
#pragma once

#include "tools/analysis/metrics/metrics.h"
#include "tools/analysis/profile/profile.h"
#include "tools/analysis/report/groups.h"
#include "tools/analysis/report/sites.h"
#include "tools/util/cli.h"

struct gf_report_options {
    struct gf_profile_options filter;
    enum gf_grouping by;
    const char *sort; /* "time", "stall" or a counter's name */
    size_t top;       /* Groups of each section; 0 leaves it to the format */
    const struct gf_report_format *format;
    const char *output;
    struct gf_metric_options metrics;
};

struct gf_report {
    const struct gf_report_options *options;
    const struct gf_profile *profile;
    struct gf_groups *groups; /* For each section of the profile, all of them */
    struct gf_sites *sites;
    char **notes; /* What a reader must know to trust the figures, once each */
    size_t note_count;
    void *observer; /* The format's own */
};

struct gf_report_format {
    const char *name;
    void (*print)(FILE *out, const struct gf_report *report);
    /* For a format that needs more of the log than the profile keeps: all three, or none. */
    void *(*create_observer)(void);
    gf_line_handler *observe;
    void (*destroy_observer)(void *observer);
};

extern const struct gf_report_format gf_text_format, gf_json_format, gf_csv_format, gf_html_format;

/* The options that `report` and `run` share. They open both tables, in this order. */
enum gf_report_option {
    GF_REPORT_BY,
    GF_REPORT_SORT,
    GF_REPORT_TOP,
    GF_REPORT_PER,
    GF_REPORT_BANDWIDTH,
    GF_REPORT_FORMAT,
    GF_REPORT_OUTPUT,
    GF_REPORT_OPTION_COUNT,
};

#define GF_REPORT_OPTIONS                                                                          \
    [GF_REPORT_BY] = {"by", "WHAT", "Group by draw (default), program, pass, label or site"},      \
    [GF_REPORT_SORT] = {"sort", "KEY", "Rank by time (default), stall or a counter's name"},       \
    [GF_REPORT_TOP] = {"top", "N", "Rows for each context (default: 10 as text, else all)"},       \
    [GF_REPORT_PER] = GF_OPTION_PER, [GF_REPORT_BANDWIDTH] = GF_OPTION_BANDWIDTH,                  \
    [GF_REPORT_FORMAT] = {"format", "NAME", "text (default), json, csv or html"},                  \
    [GF_REPORT_OUTPUT] = {"output", "FILE", "Write the report here, not to standard output", 'o'}

struct gf_report_options gf_report_defaults(void);
/* Takes the option that gf_option_next() just returned. */
void gf_report_take_option(struct gf_report_options *options, enum gf_report_option option);

/* Reads the logs and writes their report. Returns false, having said why, if they are refused. */
bool gf_report_write(const struct gf_report_options *options, const char *const *paths,
                     size_t path_count);

/* The top groups of all sections in one ranking, as an array to free that ends in NULL. */
const struct gf_group **gf_report_ranking(const struct gf_report *report);

/* notes.c */
void gf_report_gather_notes(struct gf_report *report);

/* json.c: the parts of --format json, for other formats to build on. */
struct json_object *gf_report_section_json(const struct gf_report *report,
                                           const struct gf_section *section);
struct json_object *gf_report_group_json(const struct gf_report *report,
                                         const struct gf_group *group);
