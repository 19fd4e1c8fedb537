/*
 * A GLES program in a GBM window, whose swaps reach the driver as a board's would. It says on
 * stderr what it is about to do, so that the lines fall among those of the driver's trace.
 */
#include <fcntl.h>
#include <gbm.h>
#include <unistd.h>

#include "tests/support/support.h"
#include "util/util.h"

#define SIDE 128
#define TEXTURE_SIDE 256
#define MAX_GROUPS 256
#define MAX_COUNTERS 16384

static struct {
    int node;
    struct gbm_device *device;
    struct gbm_surface *buffers;
    EGLDisplay display;
    EGLSurface surface;
} window;

static EGLConfig choose_config(void)
{
    /* clang-format off */
    static const EGLint wanted[] = {
        EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
        EGL_DEPTH_SIZE, 24,
        EGL_STENCIL_SIZE, 8,
        EGL_NONE,
    };
    /* clang-format on */
    EGLConfig configs[256];
    EGLint count = 0;

    TEST_REQUIRE(eglChooseConfig(window.display, wanted, configs, GF_COUNT(configs), &count));
    for (EGLint i = 0; i < count; i++) {
        EGLint format = 0;

        eglGetConfigAttrib(window.display, configs[i], EGL_NATIVE_VISUAL_ID, &format);
        if (format == GBM_FORMAT_ARGB8888)
            return configs[i];
    }
    test_fail("no EGL config is ARGB8888 with depth and stencil");
}

static void open_window(void)
{
    static const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};

    window.node = open("/dev/dri/renderD128", O_RDWR);
    TEST_REQUIRE(window.node >= 0 && (window.device = gbm_create_device(window.node)));
    window.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_GBM_KHR, window.device, NULL);
    TEST_REQUIRE(eglInitialize(window.display, NULL, NULL));
    EGLConfig config = choose_config();
    EGLContext context = eglCreateContext(window.display, config, EGL_NO_CONTEXT, version);

    window.buffers =
        gbm_surface_create(window.device, SIDE, SIDE, GBM_FORMAT_ARGB8888, GBM_BO_USE_RENDERING);
    window.surface =
        eglCreatePlatformWindowSurfaceEXT(window.display, config, window.buffers, NULL);
    TEST_REQUIRE(eglMakeCurrent(window.display, window.surface, window.surface, context));
}

static void close_window(void)
{
    TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    eglMakeCurrent(window.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(window.display);
    gbm_surface_destroy(window.buffers);
    gbm_device_destroy(window.device);
    close(window.node);
}

static void announce(const char *step)
{
    fprintf(stderr, "scene: %s\n", step);
}

/* `vertices` tells the draws apart in the log. */
static void draw_with(const char *name, GLenum capability, GLsizei vertices)
{
    announce(name);
    glEnable(capability);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, vertices);
    glDisable(capability);
}

static void draw_frame(void)
{
    announce("frame");
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    draw_with("opaque", GL_DEPTH_TEST, 4);
    draw_with("blended", GL_BLEND, 3);
    announce("swap");
    TEST_REQUIRE(eglSwapBuffers(window.display, window.surface));
    gbm_surface_release_buffer(window.buffers, gbm_surface_lock_front_buffer(window.buffers));
    /* Some drivers submit from a thread, whose lines would fall in the next frame. */
    glFinish();
}

/* frames COUNT */
static void frames(void)
{
    open_window();
    test_program(NULL, TEST_SHOW_TEXTURE);
    test_noise_texture(TEXTURE_SIDE, TEXTURE_SIDE, 1);
    test_bind_quad();
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (long frame = 0; frame < test_number(0, 1); frame++)
        draw_frame();
    announce("end");
    close_window();
}

static void print_group(GLuint group)
{
    static GLuint ids[MAX_COUNTERS];
    GLint count = 0, capacity = 0;
    char name[128] = "";

    glGetPerfMonitorGroupStringAMD(group, sizeof(name) - 1, NULL, name);
    glGetPerfMonitorCountersAMD(group, &count, &capacity, MAX_COUNTERS, ids);
    printf("group\t%s\t%d", name, capacity);
    for (GLint i = 0; i < count; i++) {
        glGetPerfMonitorCounterStringAMD(group, ids[i], sizeof(name) - 1, NULL, name);
        printf("\t%s", name);
    }
    putchar('\n');
}

/* Prints a line for each group of GL_AMD_performance_monitor: name, most at once, counters. */
static void counters(void)
{
    GLuint groups[MAX_GROUPS];
    GLint count = 0;

    open_window();
    if (epoxy_has_gl_extension("GL_AMD_performance_monitor"))
        glGetPerfMonitorGroupsAMD(&count, MAX_GROUPS, groups);
    for (GLint i = 0; i < count; i++)
        print_group(groups[i]);
    close_window();
}

TEST_MAIN(TEST_SCENARIO(frames), TEST_SCENARIO(counters))
