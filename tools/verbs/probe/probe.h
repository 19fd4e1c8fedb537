/* A GL context of the command's own, with the backends that the library would give it. */
#pragma once

#include <epoxy/egl.h>

#include "counters/backends/sources.h"

struct gf_probe {
    EGLDisplay display;
    EGLContext context;
    struct gf_gl gl;
    struct gf_host host;
    struct gf_device device;
    struct gf_sources sources;
};

/* Start from {0}. */
struct gf_probe_options {
    bool gles; /* Otherwise desktop GL, where the driver has it */
    void (*list_counter)(const struct gf_counter_info *counter, bool in_memory_set);
};

/* Makes the context current, on a real GPU if there is one. Exits if there is no GL at all. */
struct gf_probe *gf_probe_create(struct gf_probe_options options);
void gf_probe_destroy(struct gf_probe *probe);

struct gf_bandwidth {
    double gib_s; /* Reads and writes together */
    double texture_bytes;
};

/* bandwidth.c: takes about a second, and disturbs the context's state. Exits if GL refuses. */
struct gf_bandwidth gf_bandwidth_measure(const struct gf_gl *gl);
