/* The host's writes to textures and buffers: where they go, and the bytes that they send. */
#pragma once

#include "counters/gl/device.h"

/* What a call wrote to a texture or a buffer. */
struct gf_write {
    GLenum kind;   /* GL_TEXTURE or GL_BUFFER; 0 if it is not known what was written */
    GLenum target; /* where the object is bound, unless the call names it */
    GLuint name;
    int64_t place[4];    /* its level and offsets */
    const void *data;    /* NULL if the bytes cannot be seen */
    GLenum format, type; /* of pixels; 0 for `bytes` in a row */
    GLsizei size[3];
    GLenum storage; /* the internal format or the usage, if the call makes its storage anew */
};

/* What a hook knows of a call that it has passed on. */
struct gf_occurrence {
    enum gf_event_kind kind;
    int64_t bytes;
    struct gf_write write;
    const char *message; /* lasting */
};

/* The name of the object that a call which has just succeeded wrote to. Needs a guard. */
GLuint gf_write_object(const struct gf_gl *gl, const struct gf_write *write);

/* The host's bytes. What lies between two rows may be another program's, or not mapped at all. */
struct gf_rows {
    const unsigned char *first;
    int64_t bytes, stride, count;
};

/* All zero if they cannot be seen. Needs a guard. */
struct gf_rows gf_write_rows(const struct gf_gl *gl, const struct gf_write *write, int64_t bytes);

uint64_t gf_rows_hash(struct gf_rows rows);
uint64_t gf_hash_stretch(uint64_t hash, const unsigned char *bytes, int64_t count);

/* The GPU or another program may write to it from now on, so it is never called unchanged. */
void gf_expose(GLenum kind, GLuint name);
bool gf_is_exposed(GLenum kind, GLuint name);

/* A texture that got no image from the host shows a pixmap or a video, which others write to. */
bool gf_write_is_to_own_image(const struct gf_device *device, const struct gf_write *write);
