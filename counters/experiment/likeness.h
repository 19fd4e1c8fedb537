/*
 * Gives a scratch target the layout that Mesa gives a window, which GL does not show. With any
 * other, the driver compiles shaders to copy its depth, and the host's again to draw to it.
 */
#pragma once

#include "counters/gl/target.h"

/* For the bound framebuffer: rows from the top down. */
void gf_likeness_orient(const struct gf_gl *gl);

/* Whether the bound window, with this colour buffer, can be stood for by the next. */
bool gf_likeness_is_bgra(const struct gf_device *device, struct gf_colour_buffer buffer);

/* Attaches a new texture to the bound framebuffer, as no renderbuffer can be asked to be BGRA. */
GLuint gf_likeness_attach_bgra(const struct gf_gl *gl, GLsizei width, GLsizei height);
