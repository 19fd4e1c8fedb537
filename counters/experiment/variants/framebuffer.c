/*
 * What fragments wait for their target. A new scratch target is in cache. The real draw pushes it
 * out again, as far as it pushes out its own target, so this comes after that.
 */
#include "counters/experiment/variants/variant.h"
#include "counters/experiment/warm.h"

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    const struct gf_scratch *scratch = &bench->scratch;
    *kind = GF_STALL_FRAMEBUFFER;
    if (gf_bench_suspect(bench, GF_FRAGMENTS) != GF_STALL_NONE)
        return scratch->pixel_bytes > GF_ORDINARY_PIXEL_BYTES;
    return (int64_t)scratch->area.width * scratch->area.height * scratch->pixel_bytes >
           GF_CACHED_BYTES;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    if (gf_bench_suspect(bench, GF_FRAGMENTS) != GF_STALL_NONE)
        return "its target's misses cannot be told from those of what it reads";
    return gf_warm_repeats(bench, GF_FRAGMENTS, kind);
}

const struct gf_variant gf_framebuffer_variant = {applies, run, GF_FRAGMENTS,
                                                  .is_after_real_draw = true};
