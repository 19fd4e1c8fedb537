/* Builds a host's program again, with a fragment shader that only writes one colour. */
#pragma once

#include "counters/gl/gl.h"

/* At each link, as most programs then delete their shaders. Thread-safe. */
void gf_flat_program_keep_source(uint64_t hash, size_t place, GLenum stage, const char *text);

/* Needs a guard. Returns why it cannot, or NULL. */
const char *gf_flat_program_build(const struct gf_gl *gl, GLuint original, uint64_t hash,
                                  GLuint *flat);
