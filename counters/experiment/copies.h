/* Puts copies in place of the storage buffers and images that a shader writes. Needs a guard. */
#pragma once

#include "counters/experiment/buffers.h"

struct gf_copy {
    const struct gf_buffer *original;
    GLuint name;
    GLint level, is_layered, layer, access, format; /* how the host bound an image */
};

struct gf_copies {
    const struct gf_gl *gl;
    struct gf_copy items[GF_MAX_TRIAL_BUFFERS];
    size_t count;
    int64_t bytes;
};

/* Returns why they cannot be had in `most_bytes`, or NULL. Call gf_copies_finish() either way. */
const char *gf_copies_init(struct gf_copies *copies, const struct gf_device *device,
                           const struct gf_buffers *buffers, int64_t most_bytes);

/* Binds the host's own again. */
void gf_copies_finish(struct gf_copies *copies);
