/* What the stages before the fragments wait for, or a dispatch: vertices, buffers or textures. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"
#include "counters/experiment/warm.h"

#define SAMPLE_PIECES 4

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = gf_bench_suspect(bench, GF_GEOMETRY);
    return *kind != GF_STALL_NONE;
}

/* Pieces are cut to the geometry's time. Timing all of that would warm what they read. */
static double sample_geometry_ns(struct gf_bench *bench)
{
    struct gf_part part;
    double part_ns = GF_MIN(bench->real_ns, bench->allowance_ns) / SAMPLE_PIECES;
    bool is_cut = gf_part_cut(&part, bench, GF_GEOMETRY, part_ns / SAMPLE_PIECES, SAMPLE_PIECES);
    return is_cut ? gf_part_scaled_ns(&part) : bench->real_ns;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    double *geometry_ns = &bench->stage_ns[GF_GEOMETRY];
    if (!bench->real_ns)
        return GF_NOT_TIMED_YET;
    if (*geometry_ns < 0)
        *geometry_ns = sample_geometry_ns(bench);
    if (*geometry_ns < GF_NEGLIGIBLE_SHARE * bench->real_ns)
        return NULL;
    return gf_warm_repeats(bench, GF_GEOMETRY, kind);
}

const struct gf_variant gf_vertices_variant = {applies, run, GF_GEOMETRY};
