/* The real function behind each wrapper, and the wrapper to hand out for each real function. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

/*
 * A call that was linked must go on to the next preloaded library. One through a pointer must go
 * where the pointer went. So each function has two wrappers, each with its own real function.
 */
enum gf_route {
    GF_ROUTE_LINKED,
    GF_ROUTE_LOOKED_UP,
    GF_ROUTE_COUNT,
};

struct gf_hooked {
    const char *name;
    void *looked_up_wrapper;
};

/* Generated, and sorted by name. */
extern const struct gf_hooked gf_hooked[];
extern const size_t gf_hooked_count;
extern void *_Atomic gf_reals[][GF_ROUTE_COUNT];
/* The same, for draws that have been seen to return without calling any hook. */
extern void *_Atomic gf_unlayered_reals[][GF_ROUTE_COUNT];

/* The name's place in gf_hooked, or -1. */
ptrdiff_t gf_hooked_index(const char *name);

/* Not strcmp, which a sanitizer or the host may replace with something that calls dlsym. */
int gf_compare_names(const char *a, const char *b);

/* NULL if no library that is loaded has it. */
void *gf_lookup_real(size_t index, enum gf_route route);

/* Finds the linked functions now, so that no later GL call has to disturb dlerror(). */
void gf_lookup_prepare(void);

/* What to give a host that asked for `name` and would have got `found`. */
void *gf_lookup_wrap(const char *name, void *found);

/* The real function that the host reaches by this name, whichever way; NULL if there is none. */
void *gf_lookup_driver(const char *name);
