/* The ways to print a report. */
#pragma once

#include "tools/analysis/report/report.h"

struct gf_report_format {
    const char *name;
    void (*print)(FILE *out, const struct gf_report *report);
    bool needs_history;
    /* For a format that needs more of the log than the profile keeps: all three, or none. */
    void *(*create_observer)(void);
    gf_line_handler *observe;
    void (*destroy_observer)(void *observer);
};

extern const struct gf_report_format gf_text_format, gf_json_format, gf_csv_format, gf_html_format;

/* text.c: a heading, and at most `rows` lines for some groups, with no explanations. */
void gf_report_print_table(FILE *out, const struct gf_report *report,
                           const struct gf_groups *groups, size_t rows);

/* json.c: the parts of --format json, for other formats to build on. */
struct json_object *gf_report_placed_json(const struct gf_section *section);
void gf_report_add_site(struct json_object *object, const struct gf_report *report,
                        const struct gf_section *section, uint32_t site);
struct json_object *gf_report_section_json(const struct gf_report *report,
                                           const struct gf_section *section);
struct json_object *gf_report_group_json(const struct gf_report *report,
                                         const struct gf_group *group);
/* Adds "parts", "untested" and "lower_bound", where they apply. */
void gf_report_add_stall_parts(struct json_object *object, const struct gf_stall_mean *stall);
struct json_object *gf_report_finding_json(const struct gf_report *report,
                                           const struct gf_finding *finding);
/* Adds the member "findings" to an object that is open. */
void gf_report_print_findings(FILE *out, const struct gf_report *report,
                              size_t (*print_item)(FILE *, size_t, struct json_object *));
