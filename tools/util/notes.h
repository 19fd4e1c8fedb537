/* What a reader must know to trust some figures, each said once and alike in every format. */
#pragma once

#include "tools/util/cli.h"
#include "tools/util/text.h"

/* Start from {0}. */
struct gf_notes {
    char **of;
    size_t count;
};

#define gf_notes_add(notes, ...) gf_notes_add_text(notes, gf_phrase(__VA_ARGS__).text)
void gf_notes_add_text(struct gf_notes *notes, const char *text);
bool gf_notes_have(const struct gf_notes *notes, const char *text);
void gf_notes_finish(struct gf_notes *notes);

/* A paragraph each, after `lead`. */
void gf_notes_print(FILE *out, const struct gf_notes *notes, const char *lead);
/* As the list that closes a text report. */
void gf_notes_print_list(FILE *out, const struct gf_notes *notes);
/* As the member "notes" of an object that is open. */
void gf_notes_print_json(FILE *out, const struct gf_notes *notes);
