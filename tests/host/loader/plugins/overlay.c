/* A second preload that wraps functions through RTLD_NEXT, as overlays and frame limiters do. */
#include <dlfcn.h>
#include <stdio.h>

#include "tests/host/loader/plugins/export.h"

EXPORT(unsigned eglSwapBuffers(void *display, void *surface))
{
    printf("overlay swap\n");
    return ((__typeof__(eglSwapBuffers) *)dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}

EXPORT(unsigned getuid(void))
{
    static int calls;

    if (calls++ == 0)
        printf("overlay getuid\n");
    return ((__typeof__(getuid) *)dlsym(RTLD_NEXT, "getuid"))();
}
