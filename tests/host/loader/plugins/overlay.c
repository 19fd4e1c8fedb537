/* A second preload that wraps functions through RTLD_NEXT, as overlays and frame limiters do. */
#include <dlfcn.h>
#include <stdio.h>

#include "tests/host/loader/plugins/export.h"

EXPORT(unsigned eglSwapBuffers(void *display, void *surface))
{
    printf("overlay swap\n");
    return ((__typeof__(eglSwapBuffers) *)dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}

/* A layer that makes one call of another. The library must not take it for two of the host's. */
EXPORT(void glDrawArrays(unsigned mode, int first, int count))
{
    void (*draw)(unsigned, int, int, int) = dlsym(RTLD_DEFAULT, "glDrawArraysInstanced");

    draw(mode, first, count, 1);
}

EXPORT(unsigned getuid(void))
{
    static int calls;

    if (calls++ == 0)
        printf("overlay getuid\n");
    return ((__typeof__(getuid) *)dlsym(RTLD_NEXT, "getuid"))();
}
