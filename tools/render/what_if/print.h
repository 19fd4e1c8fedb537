/* A report's gains: as a part of it, and as all that `gpuframe what-if` prints. */
#pragma once

#include "tools/analysis/report/report.h"

/* A ranked table. With `with_fixes`, a change that helped has its finding's fix too. */
void gf_gains_print_table(FILE *out, const struct gf_report *report, bool with_fixes);
struct json_object *gf_gain_json(const struct gf_report *report, const struct gf_gain *gain);

void gf_gains_print_text(FILE *out, const struct gf_report *report);
void gf_gains_print_json(FILE *out, const struct gf_report *report);
