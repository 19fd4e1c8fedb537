/* Follows texture uploads: their time and size, and the shape that they give a texture. */
#pragma once

#include "hooks/context.h"

/* Ends the upload's activity. Without `has_pixels` or a pixel buffer, it only allocated. */
void gf_textures_after_upload(struct gf_context *context, bool has_pixels, GLenum format,
                              GLenum type, GLsizei width, GLsizei height, GLsizei depth);

/* One level of the texture bound to `target` has been specified. A width of 0 means "unknown". */
void gf_textures_note_image(struct gf_context *context, GLenum target, GLint level,
                            const struct gf_texture_shadow *image);

void gf_textures_note_mipmaps(struct gf_context *context, GLenum target);
void gf_textures_forget(struct gf_context *context, GLsizei count, const GLuint *names);
