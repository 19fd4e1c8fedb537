/* The memory ceiling, as the fastest that a shader can copy a texture too large for any cache. */
#pragma once

#include "counters/gl/gl.h"

struct gf_bandwidth {
    double gib_s; /* Reads and writes together */
    double texture_bytes;
};

/* Takes about a second, and disturbs the current context's state. Exits if GL refuses. */
struct gf_bandwidth gf_bandwidth_measure(const struct gf_gl *gl);
