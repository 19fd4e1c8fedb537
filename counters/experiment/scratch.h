/*
 * A render target like the host's, for draws that cannot be hidden by blending. It borrows the
 * host's depth and stencil buffers, so that the same fragments are rejected. Needs a guard.
 */
#pragma once

#include "counters/gl/target.h"

struct gf_scratch {
    const struct gf_gl *gl;
    GLuint host_framebuffer;
    GLuint framebuffer;
    GLuint renderbuffers[GF_MAX_DRAW_BUFFERS];
};

/* Binds it for drawing. Returns why it cannot, or NULL. Call gf_scratch_finish() either way. */
const char *gf_scratch_init(struct gf_scratch *scratch, const struct gf_device *device,
                            const struct gf_colour_buffer *buffers, int count);

/* Accepts a zeroed scratch. */
void gf_scratch_finish(struct gf_scratch *scratch);
