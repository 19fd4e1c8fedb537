/* An EGL and a GL that draw nothing, as Debian has no Mesa for musl. They serve tests/host/loader.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

#define GL_VERSION 0x1F02

/* Callers pass arguments, and these read none. */
#define RETURNS(value, name)                                                                       \
    intptr_t name(void)                                                                            \
    {                                                                                              \
        return value;                                                                              \
    }

RETURNS(true, eglBindAPI)
RETURNS(true, eglCreateContext)
RETURNS(true, eglCreatePbufferSurface)
RETURNS(true, eglGetPlatformDisplay)
RETURNS(true, eglInitialize)
RETURNS(true, eglMakeCurrent)
RETURNS(true, eglSwapBuffers)
RETURNS(true, eglTerminate)
RETURNS(0, glClear)
RETURNS(0, glDrawArrays)
RETURNS(0, glDrawArraysInstanced)
RETURNS(0, glEnableClientState)
RETURNS(0, glGetError)
RETURNS(0, glReadPixels)
RETURNS(0, glVertexPointer)
static RETURNS(0, do_nothing)

    unsigned eglChooseConfig(void *display, const int *wanted, void **configs, int room, int *count)
{
    *count = 1;
    return true;
}

const char *glGetString(unsigned name)
{
    return name == GL_VERSION ? "2.1" : "none";
}

void *eglGetProcAddress(const char *name)
{
    void *own = dlsym(dlopen("libEGL.so.1", RTLD_NOW), name);

    dlerror();
    return own ? own : (void *)do_nothing;
}
