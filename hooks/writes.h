/* Follows what the host writes to textures and buffers, and what it lets the GPU write to. */
#pragma once

#include "hooks/context.h"

/* These three end the call's activity. With no `data` or pixel buffer, an image is only allocated.
 */
void gf_writes_after_pixels(struct gf_context *context, bool may_only_allocate,
                            struct gf_write write);
void gf_writes_after_bytes(struct gf_context *context, int64_t bytes, struct gf_write write);
/* `access` has the bits of glMapBufferRange, and `length` is GF_ABSENT for the whole buffer. */
void gf_writes_after_map(struct gf_context *context, GLbitfield access, int64_t length,
                         struct gf_write write);

/* After an op that has been timed as work. */
void gf_writes_after_op(struct gf_context *context, enum gf_event_kind kind, struct gf_write write);

/* Notes the call as the line to change, if it has given an object of this many texels or bytes its
 * storage. */
void gf_writes_note_storage(struct gf_context *context, double size, struct gf_write write);
void gf_writes_note_anisotropy(struct gf_context *context, double amount);

void gf_writes_expose(GLenum kind, GLsizei count, const GLuint *names);

/* `target` is 0 if the call names its `framebuffer`. */
void gf_writes_note_invalidation(struct gf_context *context, GLenum target, GLuint framebuffer,
                                 GLsizei count, const GLenum *attachments);
