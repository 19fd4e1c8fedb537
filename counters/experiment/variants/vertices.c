/* What the stages before the fragments wait for, or a dispatch: vertices, buffers or textures. */
#include "counters/experiment/variants/variant.h"
#include "counters/experiment/warm.h"

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = gf_bench_suspect(bench, GF_GEOMETRY);
    return *kind != GF_STALL_NONE;
}

/* Pieces are cut to the geometry's time, and timing that would warm what they read. */
static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    double geometry_ns = bench->stage_ns[GF_GEOMETRY];
    if (geometry_ns < 0)
        return GF_NOT_TIMED_YET;
    if (geometry_ns < GF_NEGLIGIBLE_SHARE * bench->real_ns)
        return NULL;
    return gf_warm_repeats(bench, GF_GEOMETRY, kind);
}

const struct gf_variant gf_vertices_variant = {applies, run};
