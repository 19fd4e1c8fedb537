/* The buffers and images that a draw or dispatch uses. Needs a guard. */
#pragma once

#include "counters/gl/programs.h"

#define GF_MAX_TRIAL_BUFFERS 32

enum gf_buffer_use {
    GF_BUFFER_VERTEX,
    GF_BUFFER_INDEX,
    GF_BUFFER_UNIFORM,
    GF_BUFFER_STORAGE,
    GF_BUFFER_IMAGE,
};

struct gf_buffer {
    enum gf_buffer_use use;
    GLuint name;   /* 0 for the host's own memory */
    int64_t bytes; /* or GF_ABSENT */
    int stride;    /* of vertices */
    bool is_written;
    GLuint unit;                /* where a storage buffer or an image is bound */
    GLenum type;                /* of an image's uniform */
    int64_t start, range_bytes; /* both 0 unless a storage buffer is bound as a range */
};

struct gf_buffers {
    struct gf_buffer items[GF_MAX_TRIAL_BUFFERS];
    size_t count;
    bool shares_attributes; /* several instances in a row read the same element */
};

/* Returns why the list is not whole, or NULL. */
const char *gf_buffers_survey(const struct gf_device *device, const struct gf_call *call,
                              const struct gf_programs *programs, struct gf_buffers *buffers);

struct gf_buffer_info gf_buffer_describe(const struct gf_buffer *buffer);

/* Whether a buffer that is bound there can be bound again by its name. */
bool gf_buffer_can_rebind(const struct gf_device *device, GLenum target, GLuint name);
