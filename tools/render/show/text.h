/* All that is known of one draw, on one screen. */
#pragma once

#include "tools/analysis/pictures/place.h"
#include "tools/analysis/report/report.h"

/* `group` is one of the report's, which is by draw. */
void gf_show_print(FILE *out, const struct gf_report *report, const struct gf_group *group,
                   const struct gf_places *places, bool has_colour);

/* Why a draw has no footprint at all. */
const char *gf_show_explain_no_place(const struct gf_places *places);
