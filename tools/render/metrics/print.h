/* Counters and derived metrics as text and JSON. */
#pragma once

#include "tools/analysis/metrics/metrics.h"
#include "tools/util/json.h"
#include "tools/util/text.h"

#define GF_ESTIMATE_NOTE "  ~ is an estimate: the counter watches only one unit of each core.\n"

/* With "~" before an estimate. */
struct gf_brief gf_figure_text(const struct gf_figure *figure);

/* What to print beside the value: the meaning, else the unit, unless the value shows it. */
const char *gf_figure_legend(const struct gf_figure *figure);

/* "Mali-G57: 3 cores, 6 units, 2 L2 slices, 16-byte bus". Empty if the model is unknown. */
struct gf_phrase gf_gpu_text(const struct gf_gpu_info *gpu);

/* A line for each figure that has a value: its name, value, basis and meaning. */
void gf_figures_print(FILE *out, const struct gf_figure *figures, size_t count);

/* Adds {name: {value, unit, basis, estimate}} under `key`, unless no figure has a value. */
void gf_figures_add_json(struct json_object *object, const char *key,
                         const struct gf_figure *figures, size_t count);
