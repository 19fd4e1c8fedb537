/* Follows compiles and links, those that a driver leaves until a draw included. */
#pragma once

#include "hooks/context.h"

/* Before any call that links. `name` is 0 if the call makes the program too. */
void gf_programs_before_link(struct gf_context *context, GLuint name);

/* Each of these ends the call's activity, and names the program. */
void gf_programs_after_compile(struct gf_context *context, GLuint shader);
void gf_programs_after_link(struct gf_context *context, GLuint name);
void gf_programs_after_create(struct gf_context *context, GLuint name, GLenum stage, GLsizei count,
                              const GLchar *const *strings);
void gf_programs_after_binary(struct gf_context *context, GLuint name, const void *binary,
                              GLsizei length);

static inline bool gf_programs_is_fresh(const struct gf_context *context, GLuint name)
{
    return name && !context->has_drawn_with[name % GF_PROGRAM_SLOTS];
}

/* The whole cost of a glUseProgram, once its program has drawn. */
static inline bool gf_programs_must_see_use(GLuint name)
{
    const struct gf_context *context = gf_thread.context;
    return context && (context->fresh_program || gf_programs_is_fresh(context, name) ||
                       context->host.program_bound_at != gf_relinks);
}

/* Many drivers finish compiling in a program's first draw, so that one is made to be timed. */
void gf_programs_after_use(struct gf_context *context, GLuint name);

/* Right around the driver's part of a draw or op that takes the slow way. */
void gf_programs_before_call(struct gf_context *context, const struct gf_call *call);
void gf_programs_after_call(struct gf_context *context, const struct gf_call *call);
