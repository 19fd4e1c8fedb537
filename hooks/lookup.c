#include "hooks/lookup.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "hooks/real_dlsym.h"
#include "preload/module.h"
#include "util/util.h"

/* Where to look when GL was loaded by a plugin, out of the reach of RTLD_NEXT. */
static const char *const gl_libraries[] = {"libEGL.so.1",    "libGL.so.1",     "libGLX.so.0",
                                           "libOpenGL.so.0", "libGLESv2.so.2", "libGLESv1_CM.so.1"};

GF_UNSANITIZED int gf_compare_names(const char *a, const char *b)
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
        int order = gf_compare_names(name, gf_hooked[middle].name);
        if (order == 0)
            return (ptrdiff_t)middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

/* A real function is kept for good, so its library must stay when the host closes it. */
static void keep_loaded(const struct gf_module *module)
{
    if (*module->path && !dlopen(module->path, RTLD_LAZY | RTLD_NOLOAD))
        dlerror();
}

static void *remember_linked(size_t index, void *real)
{
    struct gf_module module;
    if (real && gf_module_find(real, &module) && module.is_code) {
        keep_loaded(&module);
        gf_reals[index][GF_ROUTE_LINKED] = real;
        return real;
    }
    dlerror();
    return NULL;
}

static void *find_anywhere(const char *name)
{
    void *real = gf_real_dlsym(RTLD_NEXT, name);
    for (size_t i = 0; !real && i < GF_COUNT(gl_libraries); i++)
        real = gf_dlsym_in_loaded(gl_libraries[i], name);
    dlerror();
    return real;
}

void *gf_lookup_real(size_t index, enum gf_route route)
{
    void *real = gf_reals[index][route];
    if (real)
        return real;
    int host_errno = errno;
    real = remember_linked(index, find_anywhere(gf_hooked[index].name));
    errno = host_errno;
    return real ? real : gf_reals[index][GF_ROUTE_LOOKED_UP];
}

void gf_lookup_prepare(void)
{
    static atomic_flag prepared = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&prepared))
        return;
    for (size_t i = 0; i < gf_hooked_count; i++) {
        if (!gf_reals[i][GF_ROUTE_LINKED])
            remember_linked(i, gf_real_dlsym(RTLD_NEXT, gf_hooked[i].name));
    }
}

static bool stat_directory(const struct gf_module *module, struct stat *status)
{
    char directory[PATH_MAX];
    const char *slash = strrchr(module->path, '/');
    if (!slash)
        return false;
    snprintf(directory, sizeof(directory), "%.*s/", (int)(slash - module->path), module->path);
    return stat(directory, status) == 0;
}

/*
 * One GL has several addresses for a name: in libGL, in libGLESv2, from GetProcAddress. A second GL
 * on top of it, such as ANGLE, has others that are not interchangeable, and lives elsewhere.
 */
static bool is_same_gl(const void *known, const void *found)
{
    struct gf_module first, second;
    struct stat a, b;
    if (known == found || !gf_module_find(known, &first) || !gf_module_find(found, &second))
        return true;
    return stat_directory(&first, &a) && stat_directory(&second, &b) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

void *gf_lookup_wrap(const char *name, void *found)
{
    ptrdiff_t index = gf_hooked_index(name);
    if (index < 0 || !found || gf_module_is_ours(found))
        return found;

    /* A driver may make its entry points at run time, in no module at all. */
    struct gf_module module = {.path = "", .is_code = true};
    gf_module_find(found, &module);
    if (!module.is_code)
        return found;

    void *known = NULL;
    if (atomic_compare_exchange_strong(&gf_reals[index][GF_ROUTE_LOOKED_UP], &known, found))
        keep_loaded(&module);
    else if (!is_same_gl(known, found))
        return found;
    return gf_hooked[index].looked_up_wrapper;
}

void *gf_lookup_driver(const char *name)
{
    ptrdiff_t index = gf_hooked_index(name);
    if (index < 0)
        return find_anywhere(name);
    void *looked_up = gf_reals[index][GF_ROUTE_LOOKED_UP];
    return looked_up ? looked_up : gf_lookup_real(index, GF_ROUTE_LINKED);
}
