#include "hooks/real_dlsym.h"

#include <dlfcn.h>

#include "preload/module.h"
#include "util/util.h"

/* dlsym's version since glibc 2.34, then its first on x86-64, AArch64, Arm and i386. */
static const char *const dlsym_versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.4",
                                             "GLIBC_2.0"};

gf_dlsym_function *_Atomic gf_libc_dlsym;
gf_dlsym_function *_Atomic gf_next_dlsym;

GF_UNSANITIZED void gf_dlsym_find(void)
{
    for (size_t i = 0; !gf_libc_dlsym && i < GF_COUNT(dlsym_versions); i++)
        gf_libc_dlsym = dlvsym(RTLD_NEXT, "dlsym", dlsym_versions[i]);
    if (!gf_next_dlsym)
        gf_next_dlsym = gf_libc_dlsym(RTLD_NEXT, "dlsym");
}

void *gf_real_dlsym(void *handle, const char *name)
{
    gf_dlsym_find();
    /* Volatile rules out a tail call, after which RTLD_NEXT could count from the host. */
    void *volatile found = gf_libc_dlsym(handle, name);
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
