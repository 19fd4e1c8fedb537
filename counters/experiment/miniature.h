/* A small copy of a texture: the same kind, format and mip chain, and samples of its texels. */
#pragma once

#include "counters/experiment/textures.h"

struct gf_miniature {
    GLuint name;
    int shift; /* its sides are the original's, halved this many times */
    int width;
    int height;
    int depth;
    int levels;
};

/* The largest that stays in any cache. */
struct gf_miniature gf_miniature_plan(const struct gf_texture *original);

/* Leaves it bound to the active unit. False if the driver refused; `name` may still be set. */
bool gf_miniature_allocate(const struct gf_gl *gl, const struct gf_texture *original,
                           struct gf_miniature *miniature);

/* Copies in a grid of `tiles` by `tiles` patches from all over the original, if GL allows. */
bool gf_miniature_fill(const struct gf_gl *gl, const struct gf_texture *original,
                       const struct gf_miniature *miniature, int tiles);
