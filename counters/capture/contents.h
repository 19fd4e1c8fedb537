/* Whether an upload or a mipmap build gives an object what it had already. */
#pragma once

#include "counters/gl/writes.h"
#include "output/record.h"
#include "util/map.h"

/* Of the writes since it was last forgotten, all of which it must have been told. */
struct gf_contents {
    struct gf_map places;
    struct gf_map objects;
};

void gf_contents_init(struct gf_contents *contents);
void gf_contents_forget(struct gf_contents *contents);

/* These follow a call that succeeded, and need a guard and the write's `name`. */
enum gf_content gf_contents_note_upload(struct gf_contents *contents, const struct gf_gl *gl,
                                        const struct gf_write *write, int64_t bytes);
enum gf_content gf_contents_note_mipmaps(struct gf_contents *contents, GLuint texture);
