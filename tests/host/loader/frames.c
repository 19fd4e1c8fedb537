#include "tests/host/loader/frames.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>

#include "tests/support/scenario.h"

enum {
    FRAMES = 3,
    SIZE = 16
};

static void *require(void *function, const char *name)
{
    if (!function)
        test_fail("%s was not found", name);
    return function;
}

#define FOUND(name) ((__typeof__(name) *)require(find(#name), #name))

static void draw(find_function *find)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint pixel = 0;

    FOUND(glClear)(GL_COLOR_BUFFER_BIT);
    FOUND(glEnableClientState)(GL_VERTEX_ARRAY);
    FOUND(glVertexPointer)(2, GL_FLOAT, 0, corners);
    FOUND(glDrawArrays)(GL_TRIANGLES, 0, 3);
    FOUND(glDrawArrays)(GL_TRIANGLES, 1, 3);
    FOUND(glReadPixels)(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    printf("pixel %08x, error %x\n", pixel, FOUND(glGetError)());
}

void draw_egl_frames(find_function *find)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    EGLDisplay display = FOUND(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint count = 0;

    TEST_REQUIRE(FOUND(eglInitialize)(display, NULL, NULL));
    TEST_REQUIRE(FOUND(eglBindAPI)(EGL_OPENGL_API));
    TEST_REQUIRE(FOUND(eglChooseConfig)(display, wanted, &config, 1, &count) && count == 1);
    EGLSurface surface = FOUND(eglCreatePbufferSurface)(display, config, size);
    EGLContext context = FOUND(eglCreateContext)(display, config, EGL_NO_CONTEXT, NULL);

    TEST_REQUIRE(FOUND(eglMakeCurrent)(display, surface, surface, context));
    for (int i = 0; i < FRAMES; i++) {
        draw(find);
        TEST_REQUIRE(FOUND(eglSwapBuffers)(display, surface));
        printf("dlerror %d\n", dlerror() != NULL);
    }
    TEST_REQUIRE(FOUND(eglMakeCurrent)(display, NULL, NULL, NULL));
    TEST_REQUIRE(FOUND(eglTerminate)(display));
}

static Display *open_display(void)
{
    void *x11 = require(dlopen("libX11.so.6", RTLD_NOW), "libX11");

    return require(((__typeof__(XOpenDisplay) *)dlsym(x11, "XOpenDisplay"))(NULL), "the display");
}

void draw_glx_frames(find_function *find)
{
    const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_DOUBLEBUFFER, True, None};
    const int size[] = {GLX_PBUFFER_WIDTH, SIZE, GLX_PBUFFER_HEIGHT, SIZE, None};
    Display *display = open_display();
    int count = 0;
    GLXFBConfig *configs = FOUND(glXChooseFBConfig)(display, 0, wanted, &count);

    TEST_REQUIRE(count > 0);
    GLXPbuffer surface = FOUND(glXCreatePbuffer)(display, configs[0], size);
    GLXContext context = FOUND(glXCreateNewContext)(display, configs[0], GLX_RGBA_TYPE, NULL, True);

    TEST_REQUIRE(FOUND(glXMakeContextCurrent)(display, surface, surface, context));
    for (int i = 0; i < FRAMES; i++) {
        draw(find);
        FOUND(glXSwapBuffers)(display, surface);
        printf("dlerror %d\n", dlerror() != NULL);
    }
    TEST_REQUIRE(FOUND(glXMakeContextCurrent)(display, None, None, NULL));
    FOUND(glXDestroyContext)(display, context);
}
