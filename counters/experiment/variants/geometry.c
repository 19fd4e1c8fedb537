/* How long the draw takes with no fragments. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

#define PIECES 8

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = GF_STALL_NONE;
    return bench->call->kind == GF_CALL_DRAW && !bench->has_stage[GF_GEOMETRY];
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_part part;
    double known_ns = bench->stage_ns[GF_GEOMETRY];
    (void)kind;
    if ((known_ns < 0 ? bench->real_ns : known_ns) <= bench->allowance_ns ||
        !gf_part_cut(&part, bench, GF_GEOMETRY, bench->allowance_ns / PIECES, PIECES))
        gf_part_whole(&part, bench, GF_GEOMETRY);

    bench->stage_ns[GF_GEOMETRY] = gf_part_scaled_ns(&part);
    bench->has_stage[GF_GEOMETRY] = true;
    return NULL;
}

const struct gf_variant gf_geometry_variant = {applies, run, GF_GEOMETRY};
