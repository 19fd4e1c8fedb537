/* Follows the host's queries, transform feedback and display lists, and gives way to them. */
#pragma once

#include <stdatomic.h>

#include "counters/what_if/what_if.h"
#include "hooks/context.h"

/* The host is about to use these query names, which it may have picked without asking GL. */
void gf_state_claim_queries(struct gf_context *context, GLsizei count, const GLuint *names);

/* Likewise, in a command that a display list would keep. */
void gf_state_use_queries(struct gf_context *context, GLsizei count, const GLuint *names);

void gf_state_begin_query(struct gf_context *context, GLenum target, GLuint stream, GLuint name);
void gf_state_claim_performance_counters(struct gf_context *context);
void gf_state_delete(struct gf_context *context, GLenum kind, GLsizei count, const GLuint *names);
/* A span that is open has its last chance of a timestamp. */
void gf_state_note_multiview(struct gf_context *context);

void gf_state_set_transform_feedback(struct gf_context *context, bool active);

/* Whether any context has deleted an object while it had a partner. In most programs none does. */
extern atomic_bool gf_has_shared_deletions;

static inline bool gf_state_must_see_bind(GLenum kind, GLuint name)
{
    const struct gf_context *context = gf_thread.context;
    return gf_has_shared_deletions && context &&
           gf_bindings_want_bind(gf_objects_bindings(context->host.objects), &context->gl, kind,
                                 name, gf_thread.draws_to_skip == 0);
}

/* For a what-if: before the host binds a texture, or a framebuffer to draw to. */
void gf_state_claim_texture(struct gf_context *context, GLuint name);
void gf_state_before_framebuffer(struct gf_context *context, GLuint name);

void gf_state_before_bind(struct gf_context *context);
/* A texture that is given a target is on the active unit. */
void gf_state_after_bind(struct gf_context *context, struct gf_binding binding);

/* After glNewList or glEndList, either of which may have failed. */
void gf_state_check_list(struct gf_context *context);

/* The error that was pending when measuring last had to clear the driver's. */
GLenum gf_state_take_error(struct gf_context *context);

/* The host has read GL_GPU_DISJOINT_EXT. Returns whether measuring had found it set before. */
bool gf_state_take_disjoint(struct gf_context *context, bool was_set);

/* After a call of such a list, any GL call of the library's might be an error. */
void gf_state_note_split_begin(struct gf_context *context);
