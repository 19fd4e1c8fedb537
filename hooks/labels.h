/* The host's open debug groups, as one path. */
#pragma once

#include "hooks/context.h"

/* A negative length means that the text ends in NUL. What does not fit is cut. */
void gf_labels_push(struct gf_context *context, const char *text, GLsizei length);
void gf_labels_pop(struct gf_context *context);
