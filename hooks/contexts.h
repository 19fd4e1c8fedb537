/* The process's contexts: their creation, their threads and their end. Thread-safe. */
#pragma once

#include "hooks/context.h"
#include "hooks/winsys.h"

/* `attributes` is an EGL or GLX list, or NULL. */
void gf_contexts_created(void *display, void *handle, void *share, const int *attributes);

/* Around any call that makes `handle` current, or none. */
void gf_contexts_before_switch(void *handle);
void gf_contexts_after_switch(const struct gf_winsys *winsys, bool succeeded, void *display,
                              void *handle, uintptr_t surface);

/* In place of gf_recorder_before_swap(), before a swap of the whole surface. */
void gf_contexts_before_egl_swap(struct gf_context *context, void *display, void *surface);

/* Around a call that destroys all of a display's contexts, or one. The other argument is NULL. */
void gf_contexts_before_destroy(const void *display, const void *handle);
void gf_contexts_after_destroy(bool succeeded);

/*
 * Logs what every context has left, and returns whether there ever was one. It is for the exit, so
 * it makes no GL call, and other threads may still be drawing.
 */
bool gf_contexts_finish(void);
