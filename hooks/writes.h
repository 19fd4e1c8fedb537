/* Follows what the host writes to textures and buffers, and what it lets the GPU write to. */
#pragma once

#include "counters/what_if/what_if.h"
#include "hooks/context.h"

/* Whether a what-if leaves out this upload or mipmap build. `bytes` is 0 for pixels. */
static inline bool gf_writes_skips(struct gf_context *context, enum gf_event_kind kind,
                                   int64_t bytes, struct gf_write write)
{
    return gf_has_what_if &&
           gf_recorder_skips(context->recorder, &(struct gf_occurrence){kind, bytes, write});
}

/* After a call that may have written to any texture or buffer. */
void gf_writes_forget(struct gf_context *context);

static inline bool gf_is_depth_format(GLenum format)
{
    return format == GL_DEPTH_COMPONENT || format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL;
}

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
