/* The dlsym that the hook stands in front of. */
#pragma once

/* The hook runs while a sanitizer's runtime is still starting up. */
#define GF_UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *gf_dlsym_function(void *handle, const char *name);

/* Both are NULL until gf_dlsym_find(). The next is another tool's hook, or the C library's. */
extern gf_dlsym_function *_Atomic gf_libc_dlsym;
extern gf_dlsym_function *_Atomic gf_next_dlsym;

void gf_dlsym_find(void);

/* Calls the C library's own. RTLD_NEXT counts from this library. */
void *gf_real_dlsym(void *handle, const char *name);

/* Looks in a library and what it links, if it is loaded already. */
void *gf_dlsym_in_loaded(const char *library, const char *name);
