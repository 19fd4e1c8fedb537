#include "tools/verbs/probe/probe.h"

#include "tools/util/cli.h"

#ifndef EGL_DRM_RENDER_NODE_FILE_EXT
#define EGL_DRM_RENDER_NODE_FILE_EXT 0x3377
#endif

static bool has_client_extension(const char *name)
{
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

static EGLDisplay surfaceless_display(void)
{
    return has_client_extension("EGL_MESA_platform_surfaceless")
               ? eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)
               : EGL_NO_DISPLAY;
}

static EGLDisplay first_device_display(void)
{
    EGLDeviceEXT device;
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(1, &device, &count) || !count)
        return EGL_NO_DISPLAY;
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
}

static EGLDisplay default_display(void)
{
    return eglGetDisplay(EGL_DEFAULT_DISPLAY);
}

/* The first two need no window system, so they work over ssh. */
static EGLDisplay (*const displays[])(void) = {
    surfaceless_display,
    first_device_display,
    default_display,
};

static void *load(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

static EGLContext create_context(EGLDisplay display, bool gles)
{
    const EGLint wanted[] = {
        EGL_RENDERABLE_TYPE,
        gles ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
        EGL_SURFACE_TYPE,
        0,
        EGL_NONE,
    };
    const EGLint gles_version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglBindAPI(gles ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return EGL_NO_CONTEXT;
    return eglCreateContext(display, config, EGL_NO_CONTEXT, gles ? gles_version : NULL);
}

static void disconnect(struct gf_probe *probe)
{
    eglMakeCurrent(probe->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(probe->display);
}

static bool connect_to(struct gf_probe *probe, EGLDisplay display, bool gles)
{
    if (!display || !eglInitialize(display, NULL, NULL))
        return false;
    probe->display = display;
    probe->context = gles ? EGL_NO_CONTEXT : create_context(display, false);
    if (!probe->context)
        probe->context = create_context(display, true);
    if (probe->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, probe->context) &&
        gf_gl_init(&probe->gl, load))
        return true;
    disconnect(probe);
    return false;
}

static bool connect_to_best(struct gf_probe *probe, bool gles)
{
    EGLDisplay software = EGL_NO_DISPLAY;
    for (size_t i = 0; i < GF_COUNT(displays); i++) {
        if (!connect_to(probe, displays[i](), gles))
            continue;
        if (!gf_quirks_for(probe->gl.renderer).software)
            return true;
        if (!software)
            software = probe->display;
        disconnect(probe);
    }
    return connect_to(probe, software, gles);
}

static const char *render_node(EGLDisplay display)
{
    EGLAttrib attribute = 0;
    if (!has_client_extension("EGL_EXT_device_query") ||
        !eglQueryDisplayAttribEXT(display, EGL_DEVICE_EXT, &attribute))
        return NULL;
    EGLDeviceEXT device = (EGLDeviceEXT)attribute; // NOLINT(performance-no-int-to-ptr)
    return eglQueryDeviceStringEXT(device, EGL_DRM_RENDER_NODE_FILE_EXT);
}

struct gf_probe *gf_probe_create(struct gf_probe_options options)
{
    struct gf_probe *probe = gf_new(1, sizeof(*probe));
    if (!epoxy_has_egl())
        gf_fail("libEGL.so.1 is missing, so the GPU cannot be examined; on Debian it is libegl1");
    if (!connect_to_best(probe, options.gles))
        gf_fail("no EGL display gives a GL context; check that a driver is installed (on Debian, "
                "libegl-mesa0 and libgl1-mesa-dri) and that you may open /dev/dri/renderD*");
    probe->device = (struct gf_device){
        .gl = &probe->gl,
        .render_node = render_node(probe->display),
        .quirks = gf_quirks_for(probe->gl.renderer),
        .host = &probe->host,
        .list_counter = options.list_counter,
    };
    if (!options.without_backends && !gf_sources_init(&probe->sources, &probe->device))
        gf_fail("out of memory");
    return probe;
}

void gf_probe_destroy(struct gf_probe *probe)
{
    gf_sources_finish(&probe->sources);
    disconnect(probe);
    free(probe);
}
