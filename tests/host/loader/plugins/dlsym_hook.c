/* A second preload that hooks dlsym, and hands out a swap of its own. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef unsigned swap_function(void *display, void *surface);
typedef void *dlsym_function(void *handle, const char *name);

static swap_function *real_swap;

static unsigned swap(void *display, void *surface)
{
    printf("hooked swap\n");
    return real_swap(display, surface);
}

static dlsym_function *next_dlsym(void)
{
    dlsym_function *in_libc = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");

    return (dlsym_function *)in_libc(RTLD_NEXT, "dlsym");
}

__attribute__((visibility("default"))) void *dlsym(void *handle, const char *name)
{
    if (strcmp(name, "counted_name") == 0)
        printf("hooked dlsym\n");
    void *found = next_dlsym()(handle, name);

    if (!found || strcmp(name, "eglSwapBuffers") != 0)
        return found;
    if (!real_swap)
        real_swap = (swap_function *)found;
    return (void *)swap;
}
