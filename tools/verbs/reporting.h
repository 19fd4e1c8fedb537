/* From logs to a printed report, for the verbs `report` and `run`. */
#pragma once

#include "tools/render/report/format.h"
#include "tools/verbs/options.h"

struct gf_report_request {
    struct gf_report_options options;
    struct gf_profile_options filter;
    const struct gf_report_format *format;
    const char *output;
    uint64_t failing_kinds; /* A bit for each of gf_finding_rules */
    size_t failures;        /* How many findings of those kinds the report had */
};

void gf_take_grouping(void *by);
void gf_take_report_format(void *format);

/* clang-format off */
#define GF_REPORT_DEFAULTS {.options.sort = "time", .format = &gf_text_format}

#define GF_REPORT_OPTIONS(request) \
    {"by", "WHAT", "Group by draw (default), program, pass, label or site", \
     gf_take_grouping, &(request).options.by}, \
    {"sort", "KEY", "Rank by time (default), stall or a counter's name", \
     gf_take_text, &(request).options.sort}, \
    {"all-findings", NULL, "Show every finding, also those under 2% of the frame", \
     gf_take_flag, &(request).options.all_findings}, \
    GF_METRIC_OPTIONS(&(request).options.metrics), \
    {"format", "NAME", "text (default), json, csv or html", \
     gf_take_report_format, &(request).format}, \
    {"output", "FILE", "Write the report here, not to standard output", \
     gf_take_text, &(request).output, 'o'}
/* clang-format on */

/* Reads the logs and writes their report. Returns false, having said why, if they are refused. */
bool gf_report_write(struct gf_report_request *request, const char *const *paths,
                     size_t path_count);
