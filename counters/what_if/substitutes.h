/* Puts lasting copies in the place of a draw's textures, for the changes that differ in the copy.
 */
#pragma once

#include "counters/experiment/miniature.h"
#include "counters/experiment/parameters.h"
#include "counters/what_if/changes/change.h"
#include "util/map.h"

struct gf_substitution {
    bool (*wants)(const struct gf_texture *original);
    struct gf_miniature (*plan)(const struct gf_texture *original);
    /* Fills the copy, which is bound, and may alter how it is sampled. False if GL refuses. */
    bool (*fill)(const struct gf_gl *gl, const struct gf_texture *original,
                 const struct gf_miniature *copy, struct gf_sampling *sampling);
};

/* A change's `state`. */
struct gf_substitutes {
    struct gf_map copies;
    int64_t bytes;
    unsigned replaced; /* a bit for each texture of the draw in hand */
};

bool gf_substitutes_apply_to(const struct gf_substitution *substitution,
                             const struct gf_subject *subject);
const char *gf_substitutes_bind(struct gf_substitutes *substitutes,
                                const struct gf_substitution *substitution,
                                const struct gf_subject *subject);

/* These three are a change's, as they are. */
void gf_substitutes_undo(void *state, const struct gf_subject *subject);
void gf_substitutes_release(void *state, const struct gf_gl *gl);
void gf_substitutes_yield(void *state, const struct gf_gl *gl, GLuint name);
