/* What a reader must know to trust a list or a comparison, in the same words for every format. */
#pragma once

#include "tools/analysis/shaders/comparison.h"
#include "tools/util/text.h"

/* Start from {0}. */
struct gf_shader_notes {
    struct gf_phrase of[2 * GF_CAVEAT_COUNT + 2];
    size_t count;
};

/* `side` opens each note, unless it is empty. */
void gf_shader_notes_add_catalog(struct gf_shader_notes *notes, const struct gf_catalog *catalog,
                                 const char *side);
void gf_shader_notes_add_comparison(struct gf_shader_notes *notes,
                                    const struct gf_comparison *comparison);

void gf_shader_notes_print(FILE *out, const struct gf_shader_notes *notes, const char *lead);
