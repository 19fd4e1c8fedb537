/*
 * Which of a context's bindings can be undone and then made again by name.
 *
 * An object that another context deletes lives on while it is bound, but its name is gone or
 * belongs to a new object. So a binding is stale if it is older than the last such deletion of its
 * name. Whatever is not known errs towards stale.
 */
#pragma once

#include "counters/gl/gl.h"

struct gf_binding {
    GLenum kind; /* GL_TEXTURE, GL_SAMPLER, GL_BUFFER or GL_RENDERBUFFER */
    GLuint name;
    GLenum target; /* of a texture or a buffer */
    GLuint unit;   /* of a texture or a sampler */
};

/* One for each group of contexts. Thread-safe; `gl` is the caller's context. */
struct gf_bindings;

struct gf_bindings *gf_bindings_create(void);
void gf_bindings_destroy(struct gf_bindings *bindings);

/* After the driver has deleted it. */
void gf_bindings_note_deletion(struct gf_bindings *bindings, const struct gf_gl *gl, GLenum kind,
                               GLuint name);

/* The group's clock, which counts deletions. */
uint64_t gf_bindings_now(struct gf_bindings *bindings);

/*
 * Whether to note a bind of this name: the first few after another context has deleted it, and then
 * only while draws are being measured. It takes no lock and asks the driver nothing.
 */
bool gf_bindings_want_bind(const struct gf_bindings *bindings, const struct gf_gl *gl, GLenum kind,
                           GLuint name, bool is_measuring);

/*
 * After a bind of the host's, which may have failed, and which began when the clock read `began`.
 * A texture's target may be 0, for its own.
 */
void gf_bindings_note_bind(struct gf_bindings *bindings, struct gf_gl *gl,
                           struct gf_binding binding, uint64_t began);

bool gf_bindings_can_restore(struct gf_bindings *bindings, const struct gf_gl *gl,
                             struct gf_binding binding);
