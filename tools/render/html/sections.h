/* What the page has of each section, and of the programs that they draw with. */
#pragma once

#include "tools/render/report/format.h"

/* strays.c. Start from {section, GF_MAP_OF(size_t)}. */
struct gf_strays {
    const struct gf_section *section;
    struct gf_map numbers;
    struct gf_stray *of;
    size_t count;
};

/* If no row stands for `work`, gives its span the index of a `stray`, which may be past the end. */
void gf_strays_mark(struct gf_strays *strays, const struct gf_work_record *work,
                    struct json_object *span);
/* Writes their rows as a member of an object that is open, and frees them. */
void gf_strays_print(FILE *out, const struct gf_report *report, struct gf_strays *strays,
                     struct gf_map *printed_sites);

/* track.c: writes its frames and timelines, as members of an object that is open. */
void gf_track_print(FILE *out, const struct gf_track *track, struct gf_strays *strays);

/*
 * tables.c: writes its ranking in every grouping, so that the page can switch between them, as one
 * object of about `max_bytes` at most. Returns the bytes that its rows took.
 */
size_t gf_tables_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                       size_t max_bytes, struct gf_map *printed_sites);
/* A site's stack comes only with its first row. `printed_sites` is a map of bool. Returns `row`. */
struct json_object *gf_row_json_spare_stack(struct json_object *row, struct gf_map *printed_sites);

/* findings.c: in which frames each call site waited, uploaded and so on. */
struct gf_sightings {
    struct gf_map places;
    struct gf_map looks;
};

void gf_sightings_init(struct gf_sightings *sightings);
void gf_sightings_finish(struct gf_sightings *sightings);
void gf_sightings_add(struct gf_sightings *sightings, const struct gf_line *line);

/* Writes members of an object that is open. */
void gf_findings_print_for_page(FILE *out, const struct gf_report *report,
                                const struct gf_sightings *sightings);

/* pictures.c */
struct gf_page_pictures *gf_page_pictures_create(void);
void gf_page_pictures_destroy(struct gf_page_pictures *pictures);
void gf_page_pictures_add(struct gf_page_pictures *pictures, const struct gf_line *line);

/* Writes an object with the section's `takes`, and how many of its context's were `left_out`. */
void gf_page_pictures_print(FILE *out, const struct gf_page_pictures *pictures,
                            const struct gf_section *section);

/* programs.c */
struct gf_programs;

struct gf_programs *gf_programs_create(void);
void gf_programs_destroy(struct gf_programs *programs);
void gf_programs_add(struct gf_programs *programs, const struct gf_line *line);

/*
 * Writes a data element for each program that the sections draw with, heaviest first. It holds the
 * program's `lines`, then those of a pipeline's parts, and how many were `left_out`.
 */
void gf_programs_print(FILE *out, struct gf_programs *programs,
                       const struct gf_section *const *sections, size_t section_count);

/* Lines that came after the index was full, so that nothing says whose they were. */
int64_t gf_programs_lines_lost(const struct gf_programs *programs);
