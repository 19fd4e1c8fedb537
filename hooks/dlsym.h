/* The dlsym hook. Its entry point is in dlsym_entry.S. */
#pragma once

#include <stddef.h>

/* The hook runs while a sanitizer's runtime is still starting up. */
#define GF_UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *gf_dlsym_function(void *handle, const char *name);

/* Says where the entry point is to jump, with the host's return address still in place. */
gf_dlsym_function *gf_dlsym_route(void *handle, const char *name, const void *caller);

/* The C library's own. RTLD_NEXT counts from this library. */
void *gf_real_dlsym(void *handle, const char *name);

/* Looks in a library and what it links, if it is loaded already. */
void *gf_dlsym_in_loaded(const char *library, const char *name);

/* The name's place in gf_hooked, or -1. */
ptrdiff_t gf_hooked_index(const char *name);
