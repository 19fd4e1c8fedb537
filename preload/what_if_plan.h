/* GPUFRAME_WHAT_IF: which changes to try, and on which draws. docs/what-if.md has the syntax. */
#pragma once

#include "util/util.h"

/* NAME is defined as gf_NAME_change, in counters/what_if/changes/. The last is whether it can be
 * kept to chosen draws. */
#define GF_CHANGES(X)                                                                              \
    X(mipmaps, "mipmaps", true)                                                                    \
    X(no_anisotropy, "no-anisotropy", true)                                                        \
    X(small_textures, "small-textures", true)                                                      \
    X(quarter_pixels, "quarter-pixels", true)                                                      \
    X(flat_shader, "flat-shader", true)                                                            \
    X(no_blend, "no-blend", true)                                                                  \
    X(skip_draw, "skip-draw", true)                                                                \
    X(skip_redundant, "skip-redundant", false)                                                     \
    X(invalidate, "invalidate", true)

enum gf_change_id {
#define GF_CHANGE_ID(name, text, takes_draws) GF_CHANGE_##name,
    GF_CHANGES(GF_CHANGE_ID) GF_CHANGE_COUNT
#undef GF_CHANGE_ID
};

/* Indexed by enum gf_change_id, and ended by NULL. */
extern const char *const gf_change_names[];
extern const bool gf_change_takes_draws[GF_CHANGE_COUNT];

#define GF_MAX_TESTED_DRAWS 32
#define GF_MAX_TESTS 16

/* One change, for some draws or with none for the whole frame. */
struct gf_test {
    enum gf_change_id change;
    uint32_t ids[GF_MAX_TESTED_DRAWS];
    size_t id_count;
};

struct gf_test_text {
    char text[32 + 9 * GF_MAX_TESTED_DRAWS];
};

/* "mipmaps" or "mipmaps:0c1e9a07+43e23432". Parsing moves `text` past it. */
struct gf_test_text gf_test_text(const struct gf_test *test);
bool gf_test_parse(const char **text, struct gf_test *test);

bool gf_test_has_draw(const struct gf_test *test, uint32_t id);

struct gf_plan {
    struct gf_test tests[GF_MAX_TESTS];
    size_t count;
};

/* What a list asks of one context of this process. False if it is not a list of tests. */
bool gf_plan_parse(const char *text, uint32_t context, struct gf_plan *plan);

/* The same for a setting, which may name a file that is read afresh. A bad one asks for nothing. */
void gf_plan_read(const char *setting, uint32_t context, struct gf_plan *plan);
