/*
 * Puts a miniature in a texture's place, sampled so that the shader does the same work with both
 * and only the memory behind them differs. Needs a guard, and changes the active texture unit.
 */
#pragma once

#include "counters/experiment/miniature.h"

#define GF_MAX_SAMPLING_PARAMETERS 16

enum gf_variant {
    GF_VARIANT_AS_IS,
    GF_VARIANT_CACHED,
};

struct gf_sampling {
    GLenum names[GF_MAX_SAMPLING_PARAMETERS];
    GLfloat values[GF_MAX_SAMPLING_PARAMETERS];
    size_t count;
};

struct gf_stand_in {
    const struct gf_gl *gl;
    const struct gf_texture *original;
    struct gf_miniature miniature;
    /* Where both variants must sample differently from the host, one of these carries that. */
    GLuint levelled_sampler;
    bool original_is_levelled;
    struct gf_sampling host_sampling;
    bool drops_anisotropy;
};

/* Returns why there can be none, or NULL. Call gf_stand_in_finish() either way. */
const char *gf_stand_in_init(struct gf_stand_in *stand_in, const struct gf_device *device,
                             const struct gf_texture *original, bool texels_matter);

void gf_stand_in_select(const struct gf_stand_in *stand_in, enum gf_variant variant);

/* Gives the unit back to the host's texture and sampler. */
void gf_stand_in_finish(struct gf_stand_in *stand_in);
