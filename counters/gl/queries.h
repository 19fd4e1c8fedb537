/* Reading GL query objects without disturbing the host. */
#pragma once

#include "counters/gl/device.h"

bool gf_query_is_active(const struct gf_gl *gl, GLenum target);

/* False if the result cannot be read, or `wait` is off and it is not there yet. */
bool gf_query_read(const struct gf_device *device, GLuint query, bool wait, uint64_t *result);

/* After gf_query_read() has failed: whether to ask again, or to go without the result. */
bool gf_query_may_arrive(const struct gf_device *device, bool waited);

/* Deletes `*query` if it is `name`, which the host is about to use as its own. */
bool gf_query_give_up(struct gf_gl *gl, GLuint *query, GLuint name);

/* For a query that outlives the hook. It ends with gf_query_give_up(), or with its context. */
GLuint gf_query_create(struct gf_gl *gl);

/* A quick test, which may err towards true. */
bool gf_query_may_be_own(const struct gf_gl *gl, GLuint name);
