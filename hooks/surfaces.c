#include "hooks/surfaces.h"

#include <stdatomic.h>
#include <stddef.h>

#define KNOWN_SURFACES 256

/* The latest, by serial. One that has been pushed out gets a new serial. */
static struct surface {
    _Atomic uintptr_t handle;
    const void *_Atomic display;
    atomic_bool is_retired;
} surfaces[KNOWN_SURFACES];
static atomic_uint last_surface;

static uint32_t latest_serial_of(uintptr_t handle)
{
    uint32_t last = last_surface;
    for (uint32_t serial = last; serial > 0 && last - serial < KNOWN_SURFACES; serial--) {
        if (surfaces[serial % KNOWN_SURFACES].handle == handle)
            return serial;
    }
    return 0;
}

uint32_t gf_surface_serial(const void *display, uintptr_t handle)
{
    uint32_t serial = handle ? latest_serial_of(handle) : 0;
    if (!handle || (serial && !surfaces[serial % KNOWN_SURFACES].is_retired))
        return serial;
    serial = ++last_surface;
    struct surface *surface = &surfaces[serial % KNOWN_SURFACES];
    surface->is_retired = false;
    surface->display = display;
    surface->handle = handle;
    return serial;
}

void gf_surface_retire(const void *display, uintptr_t handle)
{
    for (size_t i = 0; i < KNOWN_SURFACES; i++) {
        if (surfaces[i].display == display && (!handle || surfaces[i].handle == handle))
            surfaces[i].is_retired = true;
    }
}

bool gf_surface_is_retired(uintptr_t handle)
{
    uint32_t serial = handle ? latest_serial_of(handle) : 0;
    return serial && surfaces[serial % KNOWN_SURFACES].is_retired;
}
