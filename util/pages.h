/*
 * Zeroed memory for tables and objects that come and go, and would leave holes in the host's heap.
 * A small block is kept for the next of its size. A large one is mapped, since freeing it would
 * make glibc keep the host's own large blocks in the heap. A host's leak checker does not look into
 * that, so it must not hold the only pointer to anything that lasts.
 */
#pragma once

#include <stddef.h>

/* NULL when out of memory. */
void *gf_pages_alloc(size_t bytes);

/* `bytes` is what was asked for. */
void gf_pages_free(void *memory, size_t bytes);
