/* What the generated wrappers are written in terms of. */
#pragma once

#include <errno.h>

#include "hooks/contexts.h"
#include "hooks/debug/debug.h"
#include "hooks/labels.h"
#include "hooks/lookup.h"
#include "hooks/programs.h"
#include "hooks/state.h"
#include "hooks/surfaces.h"
#include "hooks/textures.h"
#include "hooks/winsys.h"
#include "hooks/work.h"
#include "hooks/writes.h"

#define GF_EXPORT __attribute__((visibility("default")))

#define GF_KNOWN_REAL(index, route)                                                                \
    atomic_load_explicit(&gf_reals[index][route], memory_order_relaxed)

/* The whole cost of a draw that is not being measured: it counts down, and nothing else. */
#define GF_SKIP_CALL(type, index, route, during, afterwards, ...)                                  \
    int32_t allowance = gf_thread.draws_to_skip;                                                   \
    type *real = GF_KNOWN_REAL(index, route);                                                      \
    if (__builtin_expect(allowance > 0 && real, true)) {                                           \
        gf_thread.draws_to_skip = during;                                                          \
        real(__VA_ARGS__);                                                                         \
        afterwards = allowance - 1;                                                                \
        return;                                                                                    \
    }

#define GF_SKIP_DRAW(type, index, route, ...)                                                      \
    GF_SKIP_CALL(type, index, route, GF_IN_HOOK, gf_thread.draws_to_skip, __VA_ARGS__)

#define GF_SKIP_BEGIN(type, index, route, mode)                                                    \
    if (gf_is_primitive(mode)) {                                                                   \
        GF_SKIP_CALL(type, index, route, GF_IN_SKIPPED_BEGIN, gf_thread.draws_to_skip_after_end,   \
                     mode)                                                                         \
    }

#define GF_SKIP_END(type, index, route, ...)                                                       \
    type *real = GF_KNOWN_REAL(index, route);                                                      \
    if (__builtin_expect(gf_thread.draws_to_skip == GF_IN_SKIPPED_BEGIN && real, true)) {          \
        gf_thread.draws_to_skip = gf_thread.draws_to_skip_after_end;                               \
        real();                                                                                    \
        return;                                                                                    \
    }
