/* Reading GL query objects without disturbing the host. */
#pragma once

#include "counters/gl.h"

bool gf_query_is_active(const struct gf_gl *gl, GLenum target);

/* False if the result cannot be read, or `wait` is off and it is not there yet. */
bool gf_query_read(const struct gf_gl *gl, GLuint query, bool wait, uint64_t *result);

/* Deletes `*query` if it is `name`, which the host is about to use as its own. */
bool gf_query_give_up(const struct gf_gl *gl, GLuint *query, GLuint name);
