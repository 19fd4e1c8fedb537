/* The parameters by which a texture is sampled. Its unit must be active. Needs a guard. */
#pragma once

#include "counters/experiment/textures.h"

#define GF_MAX_SAMPLING_PARAMETERS 16

struct gf_sampling {
    GLenum names[GF_MAX_SAMPLING_PARAMETERS];
    GLfloat values[GF_MAX_SAMPLING_PARAMETERS];
    size_t count;
};

/* As the draw sees them, apart from anisotropy; and those that no sampler object overrides. */
struct gf_sampling gf_sampling_read(const struct gf_gl *gl, const struct gf_texture *texture);
struct gf_sampling gf_sampling_read_view(const struct gf_gl *gl, const struct gf_texture *texture);

/* `set` is glTexParameterf with a target, or glSamplerParameterf with a sampler. */
void gf_sampling_write(const struct gf_sampling *sampling, void (*set)(GLuint, GLenum, GLfloat),
                       GLuint object);

/* NULL if the context has no such parameter. */
GLfloat *gf_sampling_value(struct gf_sampling *sampling, GLenum name);
