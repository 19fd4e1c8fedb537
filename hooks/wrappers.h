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

/*
 * Each draw's entry has one cache line, in pages of their own. What it costs depends on which of
 * the driver's lines it evicts, and that must not change with every edit elsewhere in the library.
 */
#define GF_DRAW_ENTRY __attribute__((section(".text.draws"), aligned(64)))
__asm__(".pushsection .text.draws, \"ax\", %progbits; .balign 4096; .popsection");

#define GF_KNOWN_REAL(index, route)                                                                \
    atomic_load_explicit(&gf_reals[index][route], memory_order_relaxed)

/*
 * The whole cost of a draw that is not being measured: it counts down, and jumps to the driver.
 * A layer below that calls hooks would then pass for the host. So each function goes by
 * GF_SKIP_DRAW at first, and all do once any call has shown a layer, as each frame's first draw
 * may.
 */
#define GF_JUMP_TO_DRAW(type, index, route, ...)                                                   \
    type *real = atomic_load_explicit(&gf_unlayered_reals[index][route], memory_order_relaxed);    \
    if (__builtin_expect(gf_thread.draws_to_skip > 0 && real && !gf_thread.is_layered, true)) {    \
        gf_thread.draws_to_skip--;                                                                 \
        real(__VA_ARGS__);                                                                         \
        return;                                                                                    \
    }

#define GF_SKIP_DRAW(real, index, route, ...)                                                      \
    int32_t allowance = gf_thread.draws_to_skip;                                                   \
    if (allowance > 0) {                                                                           \
        gf_thread.draws_to_skip = GF_IN_HOOK;                                                      \
        real(__VA_ARGS__);                                                                         \
        gf_thread.draws_to_skip = allowance - 1;                                                   \
        if (!gf_thread.is_layered)                                                                 \
            gf_unlayered_reals[index][route] = real;                                               \
        return;                                                                                    \
    }

#define GF_SKIP_BEGIN(type, index, route, mode)                                                    \
    int32_t allowance = gf_thread.draws_to_skip;                                                   \
    type *real = GF_KNOWN_REAL(index, route);                                                      \
    if (__builtin_expect(gf_is_primitive(mode) && allowance > 0 && real, true)) {                  \
        gf_thread.draws_to_skip = GF_IN_SKIPPED_BEGIN;                                             \
        real(mode);                                                                                \
        gf_thread.draws_to_skip_after_end = allowance - 1;                                         \
        return;                                                                                    \
    }

#define GF_SKIP_END(type, index, route, ...)                                                       \
    type *real = GF_KNOWN_REAL(index, route);                                                      \
    if (__builtin_expect(gf_thread.draws_to_skip == GF_IN_SKIPPED_BEGIN && real, true)) {          \
        gf_thread.draws_to_skip = gf_thread.draws_to_skip_after_end;                               \
        real();                                                                                    \
        return;                                                                                    \
    }
