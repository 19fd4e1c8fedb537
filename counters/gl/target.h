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

/* Only the first viewport's. The plain calls would set those of all. */
void gf_target_set_scissor(const struct gf_gl *gl, bool is_on, const GLint box[4]);
void gf_target_set_viewport(const struct gf_gl *gl, const GLfloat box[4]);

struct gf_depth_buffer {
    GLint depth_bits, stencil_bits;
    bool is_float;
};

struct gf_framebuffers {
    GLuint draw, read;
};

/* The rest ask things that a context may not know, so they need a guard. */
int gf_target_draw_buffer_count(const struct gf_gl *gl);
struct gf_colour_buffer gf_target_colour_buffer(const struct gf_gl *gl, int draw_buffer);
struct gf_depth_buffer gf_target_depth_buffer(const struct gf_gl *gl);

/* Whether it is complete. Mesa then has no news for the host about one that was just bound. */
bool gf_target_check(const struct gf_gl *gl);

/* Not for a window. */
bool gf_target_has_depth_renderbuffer(const struct gf_gl *gl);
struct gf_framebuffers gf_framebuffers_bound(const struct gf_gl *gl);
void gf_framebuffers_bind(const struct gf_gl *gl, struct gf_framebuffers framebuffers);

/* Leaves `size` alone if it is unknown. */
void gf_texture_level_size(const struct gf_device *device, GLuint name, int level, GLint size[2]);
