/* What the page has of each section, and of the programs that they draw with. */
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

/* programs.c */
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
