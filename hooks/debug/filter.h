/*
 * The host's message filter, for the one class of messages that the library keeps switched on:
 * the compiler's notifications of type "other". The driver filters all the rest.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stddef.h>

/* Start from {0}, which lets everything pass. */
struct gf_debug_filter {
    struct gf_debug_rule *rules; /* oldest first */
    size_t count;
};

void gf_debug_filter_finish(struct gf_debug_filter *filter);

bool gf_debug_is_statistics_class(GLenum source, GLenum type, GLenum severity);

/* Follows a glDebugMessageControl, valid or not, made at this depth of debug groups. */
void gf_debug_filter_control(struct gf_debug_filter *filter, GLint depth, GLenum source,
                             GLenum type, GLenum severity, GLsizei count, const GLuint *ids,
                             bool enabled);

/* Forgets what was set in groups deeper than this. */
void gf_debug_filter_return_to(struct gf_debug_filter *filter, GLint depth);

bool gf_debug_filter_passes(const struct gf_debug_filter *filter, GLuint id);
