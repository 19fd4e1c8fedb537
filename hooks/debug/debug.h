/*
 * Shares a context's debug output between the collector of statistics and the host.
 *
 * With GPUFRAME_SHADERS=1 the driver's output is always on and synchronous, and its callback is the
 * library's. What the host sets is kept here: its messages are passed on or logged, and its
 * questions answered, as the driver would have. Without the setting none of this does anything.
 */
#pragma once

#include "hooks/context.h"
#include "hooks/debug/messages.h"

/* When the context is first current, and when it is gone. */
void gf_debug_start(struct gf_context *context);
void gf_debug_stop(struct gf_context *context);

static inline bool gf_debug_is_switch(GLenum name)
{
    return name == GL_DEBUG_OUTPUT || name == GL_DEBUG_OUTPUT_SYNCHRONOUS;
}

static inline bool gf_debug_is_state(GLenum name)
{
    return gf_debug_is_switch(name) || name == GL_DEBUG_LOGGED_MESSAGES ||
           name == GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH;
}

/* Each of these follows the host's own call, so that the driver has raised any error. */
void gf_debug_after_switch(struct gf_context *context, GLenum name, bool enabled);
void gf_debug_after_callback(struct gf_context *context, GLDEBUGPROC callback, const void *data);
void gf_debug_after_control(struct gf_context *context, GLenum source, GLenum type, GLenum severity,
                            GLsizei count, const GLuint *ids, bool enabled);
void gf_debug_after_pop(struct gf_context *context);
void gf_debug_after_get_pointer(const struct gf_context *context, GLenum name, void **pointer);

/* These two need `context->debug`. */
GLint gf_debug_state(const struct gf_context *context, GLenum name);
GLuint gf_debug_take_messages(struct gf_context *context, struct gf_debug_request request);

/* Replaces the driver's answer to a glGet of any type. */
#define GF_DEBUG_ANSWER(context, name, answer)                                                     \
    if ((context)->debug && gf_debug_is_state(name))                                               \
    *(answer) = _Generic(*(answer), GLboolean                                                      \
                         : gf_debug_state(context, name) != 0, default                             \
                         : gf_debug_state(context, name))
