/*
 * Zeroed memory for tables and objects that come and go. A large one stays out of the host's heap:
 * freeing it there leaves a hole, and makes glibc keep the host's own large blocks in the heap from
 * then on.
 */
#pragma once

#include <stddef.h>

/* NULL when out of memory. */
void *gf_pages_alloc(size_t bytes);

/* `bytes` is what was asked for. */
void gf_pages_free(void *memory, size_t bytes);
