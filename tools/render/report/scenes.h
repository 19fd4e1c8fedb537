/* A section's scenes, and what was left unmeasured, in words and as JSON. */
#pragma once

#include "tools/analysis/report/report.h"

/* Appends sentences on what the section's figures rest on, if that is not simply all of it. */
void gf_phrase_add_coverage(struct gf_phrase *phrase, const struct gf_section *section);

/* A line for each of the longest `most`. Nothing if it has only one. */
void gf_scenes_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                     size_t most);

void gf_scenes_add_json(struct json_object *object, const struct gf_section *section);
