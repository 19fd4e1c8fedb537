/* Holds what the library logged against what the scenes are known to do. */
#pragma once

#include "tools/analysis/profile/profile.h"
#include "tools/util/text.h"
#include "tools/verbs/self_test/scenes.h"

enum gf_check_verdict {
    GF_CHECK_PASS,
    GF_CHECK_FAIL,
    GF_CHECK_SKIPPED,
    GF_CHECK_VERDICT_COUNT,
};

struct gf_check {
    struct gf_brief name;
    struct gf_phrase expected, measured;
    enum gf_check_verdict verdict;
};

struct gf_checks {
    struct gf_check *of;
    size_t count;
};

struct gf_evidence {
    const struct gf_scene_plan *plan;
    const char *mishap; /* why the scenes were not played to their end, or NULL */
    const struct gf_section *sections[GF_SCENE_COUNT]; /* NULL for one with no frame in the log */
};

/* Always the same checks, in the same order. Free `of`. */
struct gf_checks gf_checks_make(const struct gf_evidence *evidence);

/* Whether these counters say how many bytes are read from memory. */
bool gf_checks_can_count_bytes(const struct gf_sources *sources);
