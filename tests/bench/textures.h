/* Makes textures of every kind, for the benchmarks and the measuring tests. */
#pragma once

#include "tests/support/support.h"

struct texture {
    GLenum target;
    GLenum format;
    int width, height, depth;
    bool mipmapped;
    bool banded; /* black with a white band across the middle, instead of noise */
};

/* The new texture is left bound. */
GLuint texture_create(const struct texture *texture);
/* The same kind of texture, in a size that fits any cache. */
GLuint texture_create_small(const struct texture *texture);
