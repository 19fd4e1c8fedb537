/* Samples the miniatures that trials use: the most that smaller textures could give. */
#include "counters/what_if/substitutes.h"

#define TILES 8

static bool wants(const struct gf_texture *original)
{
    (void)original;
    return true;
}

static bool fill(const struct gf_gl *gl, const struct gf_texture *original,
                 const struct gf_miniature *copy, struct gf_sampling *sampling)
{
    (void)sampling;
    return gf_miniature_fill(gl, original, copy, TILES);
}

static const struct gf_substitution substitution = {wants, gf_miniature_plan, fill};

GF_DEFINE_SUBSTITUTING_CHANGE(gf_small_textures_change, &substitution);
