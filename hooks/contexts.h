/* The process's contexts: their creation, their threads and their end. Thread-safe. */
#pragma once

#include "hooks/context.h"
#include "hooks/winsys.h"

void gf_contexts_created(void *display, void *handle, void *share);

/* Around any call that makes `handle` current, or none. */
void gf_contexts_before_switch(void *handle);
void gf_contexts_after_switch(const struct gf_winsys *winsys, bool succeeded, void *display,
                              void *handle, uintptr_t surface);

void gf_contexts_destroy(void *handle);
void gf_contexts_destroy_display(void *display);
