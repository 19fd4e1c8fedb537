/* Whether an upload or a mipmap build gives an object what it had already. */
#pragma once

#include "counters/gl/device.h"
#include "output/record.h"
#include "util/map.h"

/* What a call wrote to a texture or a buffer. */
struct gf_write {
    GLenum kind;   /* GL_TEXTURE or GL_BUFFER; 0 if it is not known what was written */
    GLenum target; /* where the object is bound, unless the call names it */
    GLuint name;
    int64_t place[4];    /* its level and offsets */
    const void *data;    /* NULL if the bytes cannot be seen */
    GLenum format, type; /* of pixels; 0 for `bytes` in a row */
    GLsizei size[3];
};

/* Of the writes since it was last forgotten, all of which it must have been told. */
struct gf_contents {
    struct gf_map places;
    struct gf_map objects;
};

void gf_contents_init(struct gf_contents *contents);
void gf_contents_forget(struct gf_contents *contents);

/* The name of the object that a call which has just succeeded wrote to. Needs a guard. */
GLuint gf_write_object(const struct gf_gl *gl, const struct gf_write *write);

/* These follow a call that succeeded, and need a guard and the write's `name`. */
enum gf_content gf_contents_note_upload(struct gf_contents *contents, const struct gf_gl *gl,
                                        const struct gf_write *write, int64_t bytes);
enum gf_content gf_contents_note_mipmaps(struct gf_contents *contents, GLuint texture);

/* The GPU or another program may write to it from now on, so it is never called unchanged. */
void gf_contents_expose(GLenum kind, GLuint name);
