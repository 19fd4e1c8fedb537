/* State under which a draw does all its work and changes nothing. Needs a guard. */
#pragma once

#include "counters/experiment/scratch.h"

struct gf_blend_state {
    bool enabled;
    GLint factors[4];   /* as glBlendFuncSeparate takes them */
    GLint equations[2]; /* colour, alpha */
};

struct gf_invisible {
    const struct gf_gl *gl;

    bool depth_writes;
    GLint stencil_ops[2][3]; /* front, back */
    bool scissor_enabled;
    GLint scissor[4];
    GLint narrow_x, narrow_y;

    bool in_place;
    int blend_count;
    struct gf_blend_state blends[GF_MAX_DRAW_BUFFERS];
    GLfloat blend_colour[4];
    bool dither, logic_op, srgb;

    struct gf_scratch scratch;
};

/* Returns why it cannot be done, or NULL. Call gf_invisible_end() either way. */
const char *gf_invisible_begin(struct gf_invisible *invisible, const struct gf_device *device);

/* Lets one pixel through. With none, a driver could drop the draw's geometry too. */
void gf_invisible_narrow(const struct gf_invisible *invisible);
void gf_invisible_widen(const struct gf_invisible *invisible);

void gf_invisible_end(struct gf_invisible *invisible);
