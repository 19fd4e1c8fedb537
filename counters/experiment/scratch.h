/*
 * A render target like the host's, in which a draw runs with all of the host's state and changes
 * nothing. It has a copy of the host's depth and stencil, so the same fragments are rejected. Where
 * the whole target would cost too much, it stands for a band of rows. Needs a guard.
 */
#pragma once

#include "counters/gl/target.h"

#define GF_TILE_PIXELS 64
/* Colour and depth. So much traffic is small beside reads that miss, and is counted with them. */
#define GF_ORDINARY_PIXEL_BYTES 8

/* In the pixels of the host's target. */
struct gf_box {
    GLint x, y, width, height;
};

static inline double gf_box_pixels(struct gf_box box)
{
    return (double)box.width * box.height;
}

struct gf_scratch {
    const struct gf_gl *gl;

    /* The host's. */
    struct gf_framebuffers framebuffers;
    GLfloat viewport[4];
    GLint scissor[4];
    bool has_scissor;
    struct gf_box area; /* all that the draw can reach */
    int pixel_bytes;
    bool changes_tests; /* the draw writes the depth or stencil that it tests */
    bool hides_nothing; /* the host's depth could not be copied */

    struct gf_box band;
    GLint shift_x, shift_y; /* from the scratch's pixels to the host's */
    int64_t bytes;
    const struct gf_format *formats[GF_MAX_DRAW_BUFFERS + 1]; /* the last is for depth */
    GLuint renderbuffers[GF_MAX_DRAW_BUFFERS + 1];
    bool is_bgra; /* then its first colour buffer is a texture */
    GLuint texture;
    GLbitfield tested_buffers;
    GLint samples;
    GLuint framebuffer;
    /* Depth and stencil from before the real draw, if that changes them. */
    GLuint kept_framebuffer, kept_renderbuffer;
};

/* Looks at the host's target. Like those below, it returns why there can be no scratch, or NULL. */
const char *gf_scratch_survey(struct gf_scratch *scratch, const struct gf_device *device);

/*
 * Chooses a band of at most `most_bytes`, `place` of the way up the area. `keeps_origin` is for a
 * shader that knows where its fragments are.
 */
const char *gf_scratch_plan(struct gf_scratch *scratch, int64_t most_bytes, double place,
                            bool keeps_origin);

/* Moves the planned band, to begin at that row of the area or as near as it fits. */
void gf_scratch_move(struct gf_scratch *scratch, GLint row);

/* Makes it, and binds it. */
const char *gf_scratch_create(struct gf_scratch *scratch);

/* All of these accept a zeroed scratch, as a dispatch has, and then do nothing. */
void gf_scratch_bind(const struct gf_scratch *scratch);
void gf_scratch_unbind(const struct gf_scratch *scratch);
void gf_scratch_scissor(const struct gf_scratch *scratch, struct gf_box box);
/* Makes depth and stencil what the host's were before the real draw. */
void gf_scratch_reset(struct gf_scratch *scratch);
void gf_scratch_destroy(struct gf_scratch *scratch);
