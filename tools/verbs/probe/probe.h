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
    bool gles;             /* Otherwise desktop GL, where the driver has it */
    bool without_backends; /* Which would keep a GPU's counters from the library */
    void (*list_counter)(const struct gf_counter_info *counter, bool in_memory_set);
};

/* Makes the context current, on a real GPU if there is one. Exits if there is no GL at all. */
struct gf_probe *gf_probe_create(struct gf_probe_options options);
void gf_probe_destroy(struct gf_probe *probe);

struct gf_bandwidth {
    double gib_s; /* Reads and writes together */
    double texture_bytes;
};

/* bandwidth.c. These disturb the context's state. */

/* A shader that reads each byte of one large texture once, and writes as many to another. */
struct gf_texture_copy {
    GLint shift_location;
    int passes;
    double bytes;
};

struct gf_texture_copy gf_texture_copy_begin(const struct gf_gl *gl);
void gf_texture_copy_draw(struct gf_texture_copy *copy);

/* Takes about a second. Exits if GL refuses. */
struct gf_bandwidth gf_bandwidth_measure(const struct gf_gl *gl);
