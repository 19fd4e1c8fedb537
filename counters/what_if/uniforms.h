/* Keeps one program's uniforms equal to those of another that has them all. Needs a guard. */
#pragma once

#include "counters/gl/gl.h"

struct gf_uniform_links {
    GLuint from, to;
    struct gf_uniform_link *of;
    size_t count;
};

/* False if one is of a type that cannot be copied. The caller frees `of` either way. */
bool gf_uniforms_link(struct gf_uniform_links *links, const struct gf_gl *gl, GLuint from,
                      GLuint to);

/* The second program must be in use. */
void gf_uniforms_copy(const struct gf_uniform_links *links, const struct gf_gl *gl);
