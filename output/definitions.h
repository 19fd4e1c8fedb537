/*
 * The run, context, program, shader and site lines that a new part of the log has to repeat.
 * Past a few megabytes the oldest are forgotten: shaders first, then programs, then sites.
 */
#pragma once

#include <sys/queue.h>

#include "output/file.h"
#include "output/layout.h"
#include "util/map.h"

#define GF_DEFINITION_TYPES (GF_LINE_SITE + 1)

struct gf_definitions {
    TAILQ_HEAD(gf_definition_list, gf_definition) by_type[GF_DEFINITION_TYPES];
    struct gf_map by_key;
    size_t bytes;
    int64_t forgotten;
};

void gf_definitions_init(struct gf_definitions *definitions);
void gf_definitions_finish(struct gf_definitions *definitions);

/* Keeps `line` in place of any earlier one that says the same kind of thing about its subject. */
void gf_definitions_keep(struct gf_definitions *definitions, enum gf_line_type type,
                         const void *record, const char *line, size_t length);

void gf_definitions_remove_context(struct gf_definitions *definitions, uint32_t context);

/* Returns how many lines are missing that no earlier call has reported. */
int64_t gf_definitions_repeat(struct gf_definitions *definitions, struct gf_file *file);
