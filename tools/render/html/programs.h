/*
 * The `program` and `shader` lines of a log. They wait in a temporary file, because only the end
 * of the log tells which programs are heavy enough for a place in the page.
 */
#pragma once

#include "tools/analysis/profile/profile.h"

struct gf_programs;

/* As a format's observer. */
void *gf_programs_create(void);
void gf_programs_destroy(void *data);
void gf_programs_add(const struct gf_line *line, void *data);

/*
 * Writes a data element for each program that the sections draw with, heaviest first. It holds the
 * program's `lines`, then those of a pipeline's parts, and how many were `left_out`.
 */
void gf_programs_print(FILE *out, struct gf_programs *programs,
                       const struct gf_section *const *sections, size_t section_count);

/* Lines that came after the index was full, so that nothing says whose they were. */
int64_t gf_programs_lines_lost(const struct gf_programs *programs);
