/* Counters and derived metrics as text and JSON. */
#pragma once

#include "tools/analysis/metrics/summary.h"
#include "tools/analysis/report/report.h"

#define GF_ESTIMATE_NOTE "  ~ is an estimate: the counter watches only one unit of each core.\n"

/* With "~" before an estimate. */
struct gf_brief gf_figure_text(const struct gf_figure *figure);

/* What to print beside the value: the meaning, else the unit, unless the value shows it. */
const char *gf_figure_legend(const struct gf_figure *figure);

/* A line for each figure that has a value: its name, value, basis and meaning. */
void gf_figures_print(FILE *out, const struct gf_figure *figures, size_t count);

/* Adds {name: {value, unit, basis, estimate}} under `key`, unless no figure has a value. */
void gf_figures_add_json(struct json_object *object, const char *key,
                         const struct gf_figure *figures, size_t count);

/* text.c */
void gf_metrics_print_section(FILE *out, const struct gf_report *report, size_t index, size_t top);

/* json.c */
void gf_metrics_add_section_json(struct json_object *object, const struct gf_report *report,
                                 const struct gf_section *section);
void gf_metrics_add_group_json(struct json_object *object, const struct gf_report *report,
                               const struct gf_group *group);
/* Adds a number for each of the group's figures, under a CSV heading: "core_use (average)". */
void gf_metrics_add_cells(struct json_object *cells, const struct gf_report *report,
                          const struct gf_group *group);
