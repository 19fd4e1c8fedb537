#include "hooks/dlsym.h"

#include <dlfcn.h>
#include <errno.h>

#include "hooks/lookup.h"
#include "preload/module.h"
#include "util/util.h"

/* dlsym's version since glibc 2.34, then its first on x86-64, AArch64, Arm and i386. */
static const char *const dlsym_versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4",
                                             "GLIBC_2.0"};

static gf_dlsym_function *_Atomic libc_dlsym;
static gf_dlsym_function *_Atomic next_dlsym; /* another tool's hook, or the C library's */

void *gf_dlsym_entry(void *handle, const char *name) __attribute__((visibility("hidden")));

GF_UNSANITIZED static void find_dlsym(void)
{
    for (size_t i = 0; !libc_dlsym && i < GF_COUNT(dlsym_versions); i++)
        libc_dlsym = dlvsym(RTLD_NEXT, "dlsym", dlsym_versions[i]);
    if (!next_dlsym)
        next_dlsym = libc_dlsym(RTLD_NEXT, "dlsym");
}

void *gf_real_dlsym(void *handle, const char *name)
{
    find_dlsym();
    /* Volatile rules out a tail call, after which RTLD_NEXT could count from the host. */
    void *volatile found = libc_dlsym(handle, name);
    return found;
}

void *gf_dlsym_in_loaded(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    void *found = gf_real_dlsym(handle, name);
    dlclose(handle);
    return gf_module_is_ours(found) ? NULL : found;
}

/* Not strcmp, which a sanitizer or the host may replace with something that calls dlsym. */
GF_UNSANITIZED static int compare_names(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

GF_UNSANITIZED ptrdiff_t gf_hooked_index(const char *name)
{
    size_t low = 0, high = gf_hooked_count;
    while (name && low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_names(name, gf_hooked[middle].name);
        if (order == 0)
            return (ptrdiff_t)middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

/* What RTLD_DEFAULT finds only for this caller: the libraries that a local plugin links. */
static void *find_in_own_scope(const void *caller, const char *name)
{
    struct gf_module module;
    return gf_module_find(caller, &module) && *module.path ? gf_dlsym_in_loaded(module.path, name)
                                                           : NULL;
}

/* The global scope always has our export, but the host must not be told of GL that is not there. */
static void *vouch_for_export(void *export, void *handle, const char *name, const void *caller)
{
    void *local = handle == RTLD_DEFAULT ? find_in_own_scope(caller, name) : NULL;
    /* Last, so that dlerror() tells of this one. */
    if (gf_real_dlsym(RTLD_NEXT, name))
        return export;
    if (!local)
        return NULL;
    dlerror();
    return gf_lookup_wrap(name, local);
}

static void *dlsym_for_hooked(void *handle, const char *name)
{
    int host_errno = errno;
    void *found = next_dlsym(handle, name);
    if (gf_module_is_ours(found))
        found = vouch_for_export(found, handle, name, __builtin_return_address(0));
    else if (handle != RTLD_DEFAULT)
        found = gf_lookup_wrap(name, found);
    errno = host_errno;
    return found;
}

/* Look-ups through a dlsym that was itself looked up must not escape. */
static void *dlsym_for_dlsym(void *handle, const char *name)
{
    void *found = next_dlsym(handle, name);
    return found == (void *)libc_dlsym ? (void *)gf_dlsym_entry : found;
}

/* Whether the next definition after the caller is our export, with no real function behind it. */
static bool next_is_hollow(const char *name, const void *caller)
{
    struct gf_module module;
    return gf_module_find(caller, &module) && !*module.path &&
           gf_module_is_ours(gf_real_dlsym(RTLD_DEFAULT, name)) && !gf_real_dlsym(RTLD_NEXT, name);
}

GF_UNSANITIZED gf_dlsym_function *gf_dlsym_route(void *handle, const char *name, const void *caller)
{
    find_dlsym();
    /* Whoever asks for the next definition is a link in a chain, which a wrapper would loop. */
    if (handle == RTLD_NEXT)
        return gf_hooked_index(name) >= 0 && next_is_hollow(name, caller) ? gf_real_dlsym
                                                                          : next_dlsym;
    if (!name)
        return next_dlsym;
    if (compare_names(name, "dlsym") == 0)
        return dlsym_for_dlsym;
    return gf_hooked_index(name) >= 0 ? dlsym_for_hooked : next_dlsym;
}
