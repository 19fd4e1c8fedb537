/* What the page has of each section. */
#pragma once

#include "tools/render/report/format.h"

/* track.c: writes its frames and timelines, as members of an object that is open. */
void gf_track_print(FILE *out, const struct gf_track *track);

/*
 * tables.c: writes its ranking in every grouping, so that the page can switch between them, as one
 * object of about `max_bytes` at most. Returns the bytes that its rows took.
 */
size_t gf_tables_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                       size_t max_bytes);
