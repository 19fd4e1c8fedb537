#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

enum {
    DEFAULT_SIZE = 64,
    MAX_DEVICES = 32,
};

struct test_config test_config_from_environment(void)
{
    const char *words = getenv("TEST_CONTEXT");
    struct test_config config = {0};

    if (!words)
        return config;
    if (strstr(words, "core"))
        config.api = TEST_GL_CORE;
    if (strstr(words, "gles"))
        config.api = TEST_GLES;
    config.major = strstr(words, "gles1") ? 1 : 0;
    config.glx = strstr(words, "glx");
    config.surfaceless = strstr(words, "surfaceless");
    config.debug = strstr(words, "debug");
    config.no_error = strstr(words, "no_error");
    config.samples = strstr(words, "msaa") ? 4 : 0;
    return config;
}

static struct test_config with_defaults(struct test_config config)
{
    static const int versions[][2] = {
        [TEST_GL] = {1, 0},
        [TEST_GL_CORE] = {3, 3},
        [TEST_GLES] = {2, 0},
    };

    if (!config.major) {
        config.major = versions[config.api][0];
        config.minor = versions[config.api][1];
    }
    if (config.no_error && config.major < 2)
        config.major = 2;
    if (!config.width)
        config.width = DEFAULT_SIZE;
    if (!config.height)
        config.height = DEFAULT_SIZE;
    return config;
}

static void bind_egl_api(const struct test_config *config)
{
    TEST_REQUIRE(eglBindAPI(config->api == TEST_GLES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
}

static EGLConfig choose_egl_config(EGLDisplay display, const struct test_config *config)
{
    /* clang-format off */
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, config->api == TEST_GLES ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24,
        EGL_STENCIL_SIZE, 8,
        EGL_SAMPLES, config->samples,
        EGL_NONE,
    };
    /* clang-format on */
    EGLConfig chosen = NULL;
    EGLint count = 0;

    TEST_REQUIRE(eglChooseConfig(display, wanted, &chosen, 1, &count) && count == 1);
    return chosen;
}

static EGLDisplay egl_display(void)
{
    const char *wanted = getenv("TEST_EGL_DEVICE");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    char *rest = NULL;

    if (!wanted)
        return eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    TEST_REQUIRE(eglQueryDevicesEXT(MAX_DEVICES, devices, &count));
    long index = strtol(wanted, &rest, 10);

    if (rest == wanted || *rest || index < 0 || index >= count)
        test_fail("TEST_EGL_DEVICE is '%s', but EGL has %d devices, numbered from 0", wanted,
                  count);
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
}

static void create_egl(struct test_context *context)
{
    const struct test_config *config = &context->config;
    /* clang-format off */
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, config->major,
        EGL_CONTEXT_MINOR_VERSION, config->minor,
        config->no_error ? EGL_CONTEXT_OPENGL_NO_ERROR_KHR : EGL_CONTEXT_FLAGS_KHR,
        config->no_error ? EGL_TRUE : config->debug * EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR,
        config->api == TEST_GL ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE,
        EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE,
    };
    /* clang-format on */
    const EGLint size[] = {EGL_WIDTH, config->width, EGL_HEIGHT, config->height, EGL_NONE};
    EGLContext share = config->share ? config->share->egl.context : EGL_NO_CONTEXT;
    EGLDisplay display = egl_display();

    TEST_REQUIRE(eglInitialize(display, NULL, NULL));
    bind_egl_api(config);
    context->egl.display = display;
    context->egl.config = choose_egl_config(display, config);
    context->egl.context = eglCreateContext(display, context->egl.config, share, attributes);
    TEST_REQUIRE(context->egl.context);
    if (config->surfaceless)
        return;
    context->egl.surface = eglCreatePbufferSurface(display, context->egl.config, size);
    TEST_REQUIRE(context->egl.surface);
}

static Display *x_display(void)
{
    static Display *display;

    if (!display) {
        XInitThreads();
        display = XOpenDisplay(NULL);
        TEST_REQUIRE(display);
    }
    return display;
}

static GLXFBConfig choose_glx_config(Display *display, const struct test_config *config)
{
    /* clang-format off */
    const int wanted[] = {
        GLX_DOUBLEBUFFER, True,
        GLX_ALPHA_SIZE, 8,
        GLX_DEPTH_SIZE, 24,
        GLX_STENCIL_SIZE, 8,
        GLX_SAMPLES, config->samples,
        None,
    };
    /* clang-format on */
    int count = 0;
    GLXFBConfig *all = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);

    TEST_REQUIRE(count > 0);
    GLXFBConfig chosen = all[0];

    XFree((void *)all);
    return chosen;
}

static Window create_window(Display *display, GLXFBConfig format, const struct test_config *config)
{
    XVisualInfo *visual = glXGetVisualFromFBConfig(display, format);
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
    };
    Window window =
        XCreateWindow(display, root, 0, 0, config->width, config->height, 0, visual->depth,
                      InputOutput, visual->visual, CWColormap | CWBorderPixel, &attributes);

    XFree(visual);
    XMapWindow(display, window);
    return window;
}

static void create_glx(struct test_context *context)
{
    static const int profiles[] = {
        [TEST_GL] = GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB,
        [TEST_GL_CORE] = GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
        [TEST_GLES] = GLX_CONTEXT_ES_PROFILE_BIT_EXT,
    };
    const struct test_config *config = &context->config;
    /* clang-format off */
    const int attributes[] = {
        GLX_CONTEXT_MAJOR_VERSION_ARB, config->major,
        GLX_CONTEXT_MINOR_VERSION_ARB, config->minor,
        GLX_CONTEXT_PROFILE_MASK_ARB, profiles[config->api],
        GLX_CONTEXT_FLAGS_ARB, config->debug ? GLX_CONTEXT_DEBUG_BIT_ARB : 0,
        config->no_error ? GLX_CONTEXT_OPENGL_NO_ERROR_ARB : None, True,
        None,
    };
    /* clang-format on */
    Display *display = x_display();
    GLXFBConfig format = choose_glx_config(display, config);
    GLXContext share = config->share ? config->share->glx.context : NULL;

    context->glx.display = display;
    context->glx.window = create_window(display, format, config);
    context->glx.context = glXCreateContextAttribsARB(display, format, share, True, attributes);
    TEST_REQUIRE(context->glx.context);
}

struct test_context *test_context_create(struct test_config config)
{
    struct test_context *context = calloc(1, sizeof(*context));

    TEST_REQUIRE(context);
    context->config = with_defaults(config);
    if (config.glx)
        create_glx(context);
    else
        create_egl(context);
    test_make_current(context);
    return context;
}

void test_context_destroy(struct test_context *context)
{
    if (context->config.glx) {
        if (glXGetCurrentContext() == context->glx.context)
            test_release(context);
        glXDestroyContext(context->glx.display, context->glx.context);
        XDestroyWindow(context->glx.display, context->glx.window);
    } else {
        if (eglGetCurrentContext() == context->egl.context)
            test_release(context);
        eglDestroyContext(context->egl.display, context->egl.context);
        if (context->egl.surface)
            eglDestroySurface(context->egl.display, context->egl.surface);
    }
    free(context);
}

void test_make_current(const struct test_context *context)
{
    if (context->config.glx) {
        TEST_REQUIRE(
            glXMakeCurrent(context->glx.display, context->glx.window, context->glx.context));
        return;
    }
    bind_egl_api(&context->config);
    TEST_REQUIRE(eglMakeCurrent(context->egl.display, context->egl.surface, context->egl.surface,
                                context->egl.context));
}

void test_release(const struct test_context *context)
{
    if (context->config.glx)
        TEST_REQUIRE(glXMakeCurrent(context->glx.display, None, NULL));
    else
        TEST_REQUIRE(
            eglMakeCurrent(context->egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
}

void test_swap(const struct test_context *context)
{
    if (context->config.glx)
        glXSwapBuffers(context->glx.display, context->glx.window);
    else
        TEST_REQUIRE(eglSwapBuffers(context->egl.display, context->egl.surface));
}
