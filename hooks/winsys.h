/* What differs between EGL and GLX. */
#pragma once

#include "counters/gl.h"

struct gf_winsys {
    const char *name;
    /* Finds the driver's GetProcAddress, after which `load` makes no call to the dynamic loader. */
    bool (*prepare)(void);
    gf_gl_loader load;
    /* The DRM render node behind a display, which the window system owns; or NULL. */
    const char *(*render_node)(void *display);
};

extern const struct gf_winsys gf_egl;
extern const struct gf_winsys gf_glx;

/* A number from 1 for a window or surface handle, and 0 for none. Thread-safe. */
uint32_t gf_surface_serial(uintptr_t handle);
