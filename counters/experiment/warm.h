/*
 * Finds a stage's stall with no knowledge of its shader: a piece that is small enough has all its
 * data in cache once it has been drawn, so what drawing it once more adds is its time without
 * stalls. The rest of its first time was spent waiting for memory.
 */
#pragma once

#include "counters/experiment/bench.h"

/* Credits the stall to `kind`. Returns why it has none to credit, or NULL. */
const char *gf_warm_repeats(struct gf_bench *bench, enum gf_draw_stage stage,
                            enum gf_stall_id kind);
