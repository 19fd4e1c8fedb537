/* Follows the shape that uploads give a texture. */
#pragma once

#include "hooks/context.h"

/* One level of the texture bound to `target` has been specified. A width of 0 means "unknown". */
void gf_textures_note_image(struct gf_context *context, GLenum target, GLint level,
                            const struct gf_texture_shadow *image);

void gf_textures_note_mipmaps(struct gf_context *context, GLenum target);
void gf_textures_forget(struct gf_context *context, GLsizei count, const GLuint *names);
