/*
 * Memory-bound draws of every kind, for the self-test and the benchmarks. Each has a twin that does
 * the same work in cache. They need GL 4.3 or GLES 3.1, and a process may have them in one context.
 */
#pragma once

#include <stdbool.h>

struct gf_twin;

/* NULL if there is none of this name. */
const struct gf_twin *gf_twin_find(const char *name);

/* Draws it or its twin. The first call makes its objects. False if its program does not link. */
bool gf_twin_draw(const struct gf_twin *twin, bool cached);
