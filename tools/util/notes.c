#include "tools/util/notes.h"

#include "tools/util/json.h"

bool gf_notes_have(const struct gf_notes *notes, const char *text)
{
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->of[i], text) == 0)
            return true;
    }
    return false;
}

void gf_notes_add_text(struct gf_notes *notes, const char *text)
{
    if (!gf_notes_have(notes, text))
        *GF_APPEND(notes->of, notes->count) = gf_copy(text);
}

void gf_notes_finish(struct gf_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->of[i]);
    free(notes->of);
}

void gf_notes_print(FILE *out, const struct gf_notes *notes, const char *lead)
{
    for (size_t i = 0; i < notes->count; i++)
        gf_text_print_wrapped(out, lead, notes->of[i]);
}

void gf_notes_print_list(FILE *out, const struct gf_notes *notes)
{
    fputs(notes->count ? "\n" : "", out);
    gf_notes_print(out, notes, "- ");
}

void gf_notes_print_json(FILE *out, const struct gf_notes *notes)
{
    fputs("\"notes\":[", out);
    for (size_t i = 0; i < notes->count; i++)
        gf_json_print_item(out, i, gf_need(json_object_new_string(notes->of[i])));
    fputc(']', out);
}
