/* A plugin with no GL, and with a JSON library whose names clash with json-c's. */
#include <dlfcn.h>
#include <stdio.h>

#include "tests/host/loader/plugins/export.h"

__attribute__((constructor)) static void look_for_gl(void)
{
    void *egl = dlopen("libEGL.so.1", RTLD_NOW | RTLD_NOLOAD);

    if (!egl)
        return;
    void *(*get_proc_address)(const char *) =
        (void *(*)(const char *))dlsym(egl, "eglGetProcAddress");

    if (!dlsym(egl, "eglSwapBuffers") || !get_proc_address("glDrawElements"))
        printf("the constructor found no GL\n");
    dlclose(egl);
}

/* Named like a hooked function, but only this plugin can see it. */
EXPORT(void glXSwapBuffersMscOML(void))
{
    printf("the plugin's own function\n");
}

/* The loader searches the scope of whoever called dlsym. */
EXPORT(void find_own_symbols(void))
{
    printf("own symbol %d\n", dlsym(RTLD_DEFAULT, "find_own_symbols") != NULL);
    printf("own GL symbol %d\n", dlsym(RTLD_DEFAULT, "glXSwapBuffersMscOML") != NULL);
    printf("next symbol %d\n", dlsym(RTLD_NEXT, "find_own_symbols") != NULL);
}

EXPORT(const char *json_object_get(void))
{
    return "the plugin's json_object_get";
}

EXPORT(void *json_object_new_object(void))
{
    printf("the plugin's json_object_new_object\n");
    return NULL;
}

EXPORT(void use_json(void))
{
    printf("%s\n", json_object_get());
}
