#include "hooks/dlsym.h"

#include <dlfcn.h>
#include <errno.h>

#include "hooks/lookup.h"
#include "preload/module.h"
#include "util/util.h"

void *gf_dlsym_entry(void *handle, const char *name) __attribute__((visibility("hidden")));

#ifdef __GLIBC__
#define CALLERS_HAVE_SCOPES true
#else
#define CALLERS_HAVE_SCOPES false
#endif

/* What RTLD_DEFAULT finds only for this caller: the libraries that a local plugin links. */
static void *find_in_own_scope(const void *caller, const char *name)
{
    struct gf_module module;
    bool has_scope = CALLERS_HAVE_SCOPES && gf_module_find(caller, &module) && *module.path;
    return has_scope ? gf_dlsym_in_loaded(module.path, name) : NULL;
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
    void *found = gf_next_dlsym(handle, name);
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
    void *found = gf_next_dlsym(handle, name);
    return found == (void *)gf_libc_dlsym ? (void *)gf_dlsym_entry : found;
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
    gf_dlsym_find();
    /* Whoever asks for the next definition is a link in a chain, which a wrapper would loop. */
    if (handle == RTLD_NEXT)
        return gf_hooked_index(name) >= 0 && next_is_hollow(name, caller) ? gf_real_dlsym
                                                                          : gf_next_dlsym;
    if (!name)
        return gf_next_dlsym;
    if (gf_compare_names(name, "dlsym") == 0)
        return dlsym_for_dlsym;
    return gf_hooked_index(name) >= 0 ? dlsym_for_hooked : gf_next_dlsym;
}
