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

void gf_substitutes_undo(void *state, const struct gf_subject *subject);
void gf_substitutes_release(void *state, const struct gf_gl *gl);
void gf_substitutes_yield(void *state, const struct gf_gl *gl, GLuint name);

/* Defines the change `name`, once in a file. */
#define GF_DEFINE_SUBSTITUTING_CHANGE(name, substitution)                                          \
    static bool applies(void *state, const struct gf_subject *subject)                             \
    {                                                                                              \
        (void)state;                                                                               \
        return gf_substitutes_apply_to(substitution, subject);                                     \
    }                                                                                              \
    static const char *apply(void *state, struct gf_subject *subject)                              \
    {                                                                                              \
        return gf_substitutes_bind(state, substitution, subject);                                  \
    }                                                                                              \
    const struct gf_change name = {                                                                \
        applies,                                                                                   \
        apply,                                                                                     \
        gf_substitutes_undo,                                                                       \
        .needs_textures = true,                                                                    \
        .state_bytes = sizeof(struct gf_substitutes),                                              \
        .release = gf_substitutes_release,                                                         \
        .yield_texture = gf_substitutes_yield,                                                     \
    }
