/* The render target that is bound for drawing. */
#pragma once

#include "counters/gl/device.h"
#include "counters/gl/formats.h"

#define GF_MAX_DRAW_BUFFERS 8

struct gf_colour_buffer {
    GLenum attachment; /* GL_NONE if nothing is drawn to */
    GLenum component_type;
    GLint bits[4];
    bool srgb;
};

GLuint gf_target_framebuffer(const struct gf_gl *gl);

void gf_target_describe(const struct gf_device *device, struct gf_target_info *info);

/* The next three ask things that a context may not know, so they need a guard. */
int gf_target_draw_buffer_count(const struct gf_gl *gl);
struct gf_colour_buffer gf_target_colour_buffer(const struct gf_gl *gl, int draw_buffer);
GLint gf_target_attachment_integer(const struct gf_gl *gl, GLenum attachment, GLenum name);
