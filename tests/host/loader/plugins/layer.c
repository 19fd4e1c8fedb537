/* An EGL above the system's, as ANGLE is: one name has two real functions. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "tests/host/loader/plugins/export.h"

static void *find_below(const char *name)
{
    void *egl = dlopen("libEGL.so.1", RTLD_NOW);

    return ((void *(*)(const char *))dlsym(egl, "eglGetProcAddress"))(name);
}

static unsigned swap(void *display, void *surface)
{
    printf("layer swap\n");
    return ((__typeof__(swap) *)find_below("eglSwapBuffers"))(display, surface);
}

static unsigned make_current(void *display, void *draw, void *read, void *context)
{
    printf("layer make current\n");
    return ((__typeof__(make_current) *)find_below("eglMakeCurrent"))(display, draw, read, context);
}

static void draw_arrays(unsigned mode, int first, int count)
{
    static int calls;

    /* The experiment may repeat a draw, so only the first is told. */
    if (calls++ == 0)
        printf("layer draw\n");
    ((__typeof__(draw_arrays) *)find_below("glDrawArrays"))(mode, first, count);
}

static void *get_proc_address(const char *name)
{
    if (strcmp(name, "eglGetProcAddress") == 0)
        return (void *)get_proc_address;
    if (strcmp(name, "eglSwapBuffers") == 0)
        return (void *)swap;
    if (strcmp(name, "eglMakeCurrent") == 0)
        return (void *)make_current;
    if (strcmp(name, "glDrawArrays") == 0)
        return (void *)draw_arrays;
    return find_below(name);
}

EXPORT(void *eglGetProcAddress(const char *name))
{
    return get_proc_address(name);
}
