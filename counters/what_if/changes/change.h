/*
 * A change stands for one fix. It is made just before a call of the host's and undone just after,
 * so the host can never ask GL about it. All of these run under a guard.
 */
#pragma once

#include "counters/experiment/textures.h"
#include "counters/gl/writes.h"
#include "preload/what_if_plan.h"

/* The call in hand. */
struct gf_subject {
    const struct gf_device *device;
    const struct gf_call *call;
    struct gf_programs programs;
    struct gf_textures textures; /* only for a change that `needs_textures` */
    bool is_chosen;              /* by its id */
    bool starts_pass;
    GLbitfield cleared; /* so far in its pass, as for glClear */
    bool is_skipped;    /* for a change to set */
};

/* `state` is the change's own: `state_bytes` that start as zeros, for each context. */
struct gf_change {
    /* Whether the draw has anything to change; NULL if all have. Unchanged blocks ask it too. */
    bool (*applies)(void *state, const struct gf_subject *subject);
    /* Returns why it cannot, or NULL. Either way `undo` follows, if there is one. NULL if the
     * change is not to draws. */
    const char *(*apply)(void *state, struct gf_subject *subject);
    void (*undo)(void *state, const struct gf_subject *subject);
    bool needs_textures;
    size_t state_bytes;

    /* The rest is optional. These two free what it holds; without `gl`, only the memory. */
    void (*release)(void *state, const struct gf_gl *gl);
    void (*yield_texture)(void *state, const struct gf_gl *gl, GLuint name);

    /* Sees every call of a block, ops and draws that were not chosen included. */
    void (*follow)(void *state, const struct gf_subject *subject);
    /* The host is about to leave its target. Returns whether there is anything to change. */
    bool (*end_pass)(void *state, const struct gf_device *device, bool is_changed);

    /* Before an upload or a mipmap build, and after one that was made. NULL stands for any write.
     */
    bool (*repeats)(void *state, const struct gf_device *device,
                    const struct gf_occurrence *occurrence);
    void (*note)(void *state, const struct gf_device *device,
                 const struct gf_occurrence *occurrence);
};

#define GF_DECLARE_CHANGE(name, text, takes_draws) extern const struct gf_change gf_##name##_change;
GF_CHANGES(GF_DECLARE_CHANGE)
#undef GF_DECLARE_CHANGE
