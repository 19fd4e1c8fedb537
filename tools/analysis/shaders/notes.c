#include "tools/analysis/shaders/notes.h"

static const char *const caveat_texts[GF_CAVEAT_COUNT] = {
    [GF_CAVEAT_SETTING_OFF] = "A run has no sources or statistics. Record with GPUFRAME_SHADERS=1, "
                              "or gpuframe run --shaders.",
    [GF_CAVEAT_SILENT_DRIVER] = "The driver reported no statistics. llvmpipe never does; "
                                "GALLIUM_DRIVER=softpipe and most of Mesa's GPU drivers do.",
    [GF_CAVEAT_CACHE_ON] = "MESA_SHADER_CACHE_DISABLE left the shader cache on, so a shader that "
                           "came from it may have no statistics. Record with it unset.",
    [GF_CAVEAT_UNTIMED] = "No draw was timed, so no program has a share of GPU time. Record for "
                          "longer, with GPUFRAME_DETAIL at auto or all.",
    [GF_CAVEAT_COLD] = "A heavy program was timed only on first use, so a compile may be in its "
                       "GPU time. Record for longer.",
    [GF_CAVEAT_LOSSES] = "Lines were dropped or skipped, so some shaders may be missing. "
                         "gpuframe report says how many.",
    [GF_CAVEAT_UNENDED] = "A log has no end line: the program was killed or is still running, or "
                          "the log was rotated.",
    [GF_CAVEAT_CROWDED] = "A program has more shaders than can be kept, and the later ones are "
                          "left out.",
};

void gf_shader_notes_add_catalog(struct gf_shader_notes *notes, const struct gf_catalog *catalog,
                                 const char *side)
{
    for (enum gf_caveat caveat = 0; caveat < GF_CAVEAT_COUNT; caveat++) {
        if (catalog->caveats[caveat])
            gf_phrase_add(&notes->of[notes->count++], "", "%s%s%s", side, *side ? ": " : "",
                          caveat_texts[caveat]);
    }
}

void gf_shader_notes_add_comparison(struct gf_shader_notes *notes,
                                    const struct gf_comparison *comparison)
{
    const char *old = comparison->before->renderer, *new = comparison->after->renderer;
    size_t left_out = comparison->loops_changed;
    gf_shader_notes_add_catalog(notes, comparison->before, "Before");
    gf_shader_notes_add_catalog(notes, comparison->after, "After");
    if (old && new &&strcmp(old, new) != 0)
        gf_phrase_add(&notes->of[notes->count++], "", "The renderer changed from %s to %s.", old,
                      new);
    if (left_out)
        gf_phrase_add(&notes->of[notes->count++], "",
                      "The loop count changed in %zu shader%s, which the other statistics leave "
                      "out, as in shader-db.",
                      left_out, gf_text_plural((double)left_out));
}

void gf_shader_notes_print(FILE *out, const struct gf_shader_notes *notes, const char *lead)
{
    for (size_t i = 0; i < notes->count; i++)
        gf_text_print_wrapped(out, lead, notes->of[i].text);
}
