#include "hooks/winsys.h"

#include <stdlib.h>

#include "hooks/lookup.h"
#include "preload/module.h"
#include "util/util.h"

#define EGL_EXTENSIONS 0x3055
#define EGL_DEVICE_EXT 0x322C
#define EGL_DRM_RENDER_NODE_FILE_EXT 0x3377
#define EGL_DRAW 0x3059
#define EGL_LARGEST_PBUFFER 0x3058
#define EGL_RENDER_BUFFER 0x3086
#define EGL_BACK_BUFFER 0x3084
#define EGL_LIST_END 0x3038
#define CONTEXT_OPENGL_NO_ERROR 0x31B3 /* in both EGL and GLX */

static _Atomic gf_gl_loader egl_get_proc_address;
static _Atomic gf_gl_loader glx_get_proc_address;

/* Before EGL 1.5, GetProcAddress need not know core functions. A driver may also return ours. */
static void *load_through(gf_gl_loader get_proc_address, const char *name)
{
    void *function = get_proc_address(name);
    return function && !gf_module_is_ours(function) ? function : gf_lookup_driver(name);
}

static bool egl_prepare(void)
{
    if (!egl_get_proc_address)
        egl_get_proc_address = gf_lookup_driver("eglGetProcAddress");
    return egl_get_proc_address;
}

static void *egl_load(const char *name)
{
    return load_through(egl_get_proc_address, name);
}

static bool lists(const char *extensions, const char *name)
{
    return extensions && strstr(extensions, name);
}

/* It asks only what is advertised, so that no error reaches the host's EGL debug callback. */
static const char *egl_render_node(void *display)
{
    const char *(*query_string)(void *, int) = egl_load("eglQueryString");
    if (!query_string || !lists(query_string(NULL, EGL_EXTENSIONS), "EGL_EXT_device_query"))
        return NULL;

    unsigned (*query_display)(void *, int, void **) = egl_load("eglQueryDisplayAttribEXT");
    const char *(*query_device)(void *, int) = egl_load("eglQueryDeviceStringEXT");
    void *device = NULL;
    if (!query_display || !query_device || !query_display(display, EGL_DEVICE_EXT, &device) ||
        !lists(query_device(device, EGL_EXTENSIONS), "EGL_EXT_device_drm_render_node"))
        return NULL;
    return query_device(device, EGL_DRM_RENDER_NODE_FILE_EXT);
}

/* This follows an eglMakeCurrent that succeeded, so the host expects to find no error. */
static const char *egl_render_node_quietly(void *display)
{
    const char *node = egl_render_node(display);
    int (*take_error)(void) = egl_load("eglGetError");
    if (take_error)
        take_error();
    return node;
}

/* EGL leaves the answer alone when a surface that is no pbuffer is asked a pbuffer's question. */
bool gf_egl_is_current_window(void *display, void *surface)
{
    if (!egl_get_proc_address)
        return false;
    void *(*current_surface)(int) = egl_load("eglGetCurrentSurface");
    unsigned (*query)(void *, void *, int, int *) = egl_load("eglQuerySurface");
    int largest = -1, buffer = 0;
    return surface && current_surface && query && current_surface(EGL_DRAW) == surface &&
           query(display, surface, EGL_LARGEST_PBUFFER, &largest) && largest == -1 &&
           query(display, surface, EGL_RENDER_BUFFER, &buffer) && buffer == EGL_BACK_BUFFER;
}

const struct gf_winsys gf_egl = {"egl", egl_prepare, egl_load, egl_render_node_quietly};

static bool glx_prepare(void)
{
    if (!glx_get_proc_address)
        glx_get_proc_address = gf_lookup_driver("glXGetProcAddressARB");
    if (!glx_get_proc_address)
        glx_get_proc_address = gf_lookup_driver("glXGetProcAddress");
    return glx_get_proc_address;
}

static void *glx_load(const char *name)
{
    return load_through(glx_get_proc_address, name);
}

const struct gf_winsys gf_glx = {"glx", glx_prepare, glx_load, NULL};

bool gf_winsys_asks_for_no_error(const int *attributes)
{
    for (; attributes && *attributes && *attributes != EGL_LIST_END; attributes += 2) {
        if (attributes[0] == CONTEXT_OPENGL_NO_ERROR && attributes[1])
            return true;
    }
    const char *forced = getenv("MESA_NO_ERROR");
    return forced && !strchr("0fFnN", forced[0]);
}
