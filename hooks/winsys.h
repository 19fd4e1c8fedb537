/* What differs between EGL and GLX. */
#pragma once

#include "counters/gl/gl.h"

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

/* Whether a swap of it leaves depth and stencil undefined. It clears the EGL error, as that will.
 */
bool gf_egl_is_current_window(void *display, void *surface);

/* Whether a context that was made with these attributes, which may be NULL, checks no errors. */
bool gf_winsys_asks_for_no_error(const int *attributes);
