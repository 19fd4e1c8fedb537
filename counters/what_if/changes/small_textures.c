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

static bool applies(void *state, const struct gf_subject *subject)
{
    (void)state;
    return gf_substitutes_apply_to(&substitution, subject);
}

static const char *apply(void *state, struct gf_subject *subject)
{
    return gf_substitutes_bind(state, &substitution, subject);
}

const struct gf_change gf_small_textures_change = {
    applies,
    apply,
    gf_substitutes_undo,
    .needs_textures = true,
    .state_bytes = sizeof(struct gf_substitutes),
    .release = gf_substitutes_release,
    .yield_texture = gf_substitutes_yield,
};
