/* Follows compiles and links, those that a driver leaves until a draw included. */
#pragma once

#include "hooks/context.h"

/* Before any call that links. */
void gf_programs_before_link(struct gf_context *context);

/* Each of these ends the call's activity, and names the program. */
void gf_programs_after_compile(struct gf_context *context, GLuint shader);
void gf_programs_after_link(struct gf_context *context, GLuint program);
void gf_programs_after_create(struct gf_context *context, GLuint program, GLenum stage,
                              GLsizei count, const GLchar *const *strings);
void gf_programs_after_binary(struct gf_context *context, GLuint program, const void *binary,
                              GLsizei length);

/* Right around the driver's part of a draw or op that takes the slow way. */
void gf_programs_before_call(struct gf_context *context, const struct gf_call *call);
void gf_programs_after_call(struct gf_context *context, const struct gf_call *call);
