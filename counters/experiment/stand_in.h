/*
 * Puts a miniature in a texture's place, sampled so that the shader does the same work with both
 * and only the memory behind them differs. Needs a guard, and changes the active texture unit.
 */
#pragma once

#include "counters/experiment/miniature.h"
#include "counters/experiment/parameters.h"

enum gf_texels {
    GF_OWN_TEXELS,
    GF_CACHED_TEXELS,
};

struct gf_stand_in {
    const struct gf_gl *gl;
    const struct gf_texture *original;
    struct gf_miniature miniature;
    /* Where both must sample differently from the host, one of these carries that. */
    GLuint levelled_sampler;
    bool original_is_levelled;
    struct gf_sampling host_sampling;
};

struct gf_stand_ins {
    struct gf_stand_in items[GF_MAX_TRIAL_TEXTURES];
    size_t count;
};

/* Selects one for each large texture. Makes none if any of them would change the shader's work. */
void gf_stand_ins_init(struct gf_stand_ins *stand_ins, const struct gf_device *device,
                       const struct gf_textures *textures, const struct gf_program *program);

/* In place of that: the host's own textures, with no anisotropic filtering. False if one keeps it.
 */
bool gf_stand_ins_init_isotropic(struct gf_stand_ins *stand_ins, const struct gf_device *device,
                                 const struct gf_textures *textures);

void gf_stand_ins_select(const struct gf_stand_ins *stand_ins, enum gf_texels texels);

/* Gives each unit back to the host's texture and sampler. */
void gf_stand_ins_finish(struct gf_stand_ins *stand_ins);
