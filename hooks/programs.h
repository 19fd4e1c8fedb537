/* Follows compiles and links. Each function ends the call's activity, and names the program. */
#pragma once

#include "hooks/context.h"

void gf_programs_after_compile(struct gf_context *context, GLuint shader);
void gf_programs_after_link(struct gf_context *context, GLuint program);
void gf_programs_after_create(struct gf_context *context, GLuint program, GLenum stage,
                              GLsizei count, const GLchar *const *strings);
void gf_programs_after_binary(struct gf_context *context, GLuint program, const void *binary,
                              GLsizei length);
