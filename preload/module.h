/* The executable or shared object that an address belongs to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gf_module {
    const char *path; /* empty for the executable; valid while the module is loaded */
    uintptr_t load_bias;
    bool is_code; /* the address is in an executable segment */
    char build_id[2 * 32 + 1];
};

/* Leaves dlerror() alone. */
bool gf_module_find(const void *address, struct gf_module *module);

bool gf_module_is_ours(const void *address);

/* Whether any module's path matches an extended glob. */
bool gf_module_is_loaded(const char *pattern);
