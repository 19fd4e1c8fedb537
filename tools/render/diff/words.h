/* A comparison in plain words, the same in every format, and the formats. */
#pragma once

#include "tools/analysis/diff/diff.h"

/* "3", "3 surface 2" if it has several, or "3 (was 2)". */
struct gf_phrase gf_diff_context_name(const struct gf_context_change *context);
/* How a draw's shaders, size or target changed. Empty if they did not. */
struct gf_phrase gf_diff_draw_edits(const struct gf_draw_change *draw);
/* Its id, size and target, or how they changed. */
struct gf_phrase gf_diff_draw_details(const struct gf_draw_change *draw);
/* How much of the change of a context's GPU time its draws explain. May be empty. */
struct gf_phrase gf_diff_explanation(const struct gf_context_change *context);
struct gf_brief gf_diff_part_text(double part);
/* "gone", "new", "cheaper" and so on. */
const char *gf_diff_finding_verdict_text(const struct gf_finding_change *finding);
/* Its kind and costs, its evidence, and its fix unless it is gone. */
struct gf_phrase gf_diff_finding_text(const struct gf_finding_change *finding);
struct gf_brief gf_diff_value_text(const struct gf_figure_change *figure, enum gf_when when);
/* A verdict's name, but "fell" and "rose" for a ratio, which is not good or bad by itself. */
const char *gf_diff_verdict_text(const struct gf_figure_change *figure);
/* Says so if a ratio and the total above its line moved in opposite directions. Else empty. */
struct gf_phrase gf_diff_disagreement(const struct gf_context_change *context,
                                      const struct gf_figure_change *ratio);
/* What a gate that passed could not see. Its text includes this. */
struct gf_phrase gf_diff_gate_doubts(const struct gf_diff *diff);
struct gf_phrase gf_diff_gate_text(const struct gf_diff *diff);

struct json_object *gf_diff_figures_json(const struct gf_context_change *context);

void gf_diff_print_text(FILE *out, const struct gf_diff *diff);
void gf_diff_print_json(FILE *out, const struct gf_diff *diff);
