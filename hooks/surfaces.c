#include "hooks/surfaces.h"

#include <stdatomic.h>

#define KNOWN_SURFACES 256

/* The latest handles, by serial. One that has been pushed out gets a new serial. */
static _Atomic uintptr_t surfaces[KNOWN_SURFACES];
static atomic_uint last_surface;

uint32_t gf_surface_serial(uintptr_t handle)
{
    if (!handle)
        return 0;
    uint32_t last = last_surface;
    for (uint32_t serial = last; serial > 0 && last - serial < KNOWN_SURFACES; serial--) {
        if (surfaces[serial % KNOWN_SURFACES] == handle)
            return serial;
    }
    uint32_t serial = ++last_surface;
    surfaces[serial % KNOWN_SURFACES] = handle;
    return serial;
}
