/* What fragments wait for that has no stand-in: buffers, images, and textures read exactly. */
#include "counters/experiment/variants/variant.h"
#include "counters/experiment/warm.h"

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = gf_bench_suspect(bench, GF_FRAGMENTS);
    return bench->call->kind == GF_CALL_DRAW && *kind != GF_STALL_NONE;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    return gf_warm_repeats(bench, GF_FRAGMENTS, kind);
}

const struct gf_variant gf_reads_variant = {applies, run, GF_FRAGMENTS};
