/* Draws and ops that take the slow way through their wrappers. */
#pragma once

#include "hooks/context.h"

/* Returns whether to make the real call. */
bool gf_work_before(struct gf_context *context, const struct gf_call *call);
void gf_work_after(struct gf_context *context, const struct gf_call *call);

void gf_work_after_swap(struct gf_context *context, bool succeeded, const void *display,
                        uintptr_t surface);

/* With any other mode glBegin fails, and no glEnd need follow. */
static inline bool gf_is_primitive(GLenum mode)
{
    return mode <= GL_PATCHES;
}

void gf_hook_begin(void (*real)(GLenum mode), GLenum mode);
void gf_hook_end(void (*real)(void));

/* The vertices of a multi-draw. */
int64_t gf_sum_counts(const GLsizei *counts, GLsizei draws);
