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

static void add_caveats(struct gf_notes *notes, const struct gf_catalog *catalog, const char *lead)
{
    for (enum gf_caveat caveat = 0; caveat < GF_CAVEAT_COUNT; caveat++) {
        if (catalog->caveats[caveat])
            gf_notes_add(notes, "%s%s", lead, caveat_texts[caveat]);
    }
}

struct gf_notes gf_catalog_notes(const struct gf_catalog *catalog)
{
    struct gf_notes notes = {0};
    add_caveats(&notes, catalog, "");
    return notes;
}

struct gf_notes gf_comparison_notes(const struct gf_comparison *comparison)
{
    const char *before = comparison->before->renderer, *after = comparison->after->renderer;
    size_t left_out = comparison->loops_changed;
    struct gf_notes notes = {0};
    add_caveats(&notes, comparison->before, "Before: ");
    add_caveats(&notes, comparison->after, "After: ");
    if (before && after && strcmp(before, after) != 0)
        gf_notes_add(&notes, "The renderer changed from %s to %s.", before, after);
    if (left_out)
        gf_notes_add(&notes,
                     "The loop count changed in %zu shader%s, which the other statistics leave "
                     "out, as in shader-db.",
                     left_out, gf_text_plural((double)left_out));
    return notes;
}
