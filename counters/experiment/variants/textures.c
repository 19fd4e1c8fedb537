/* What fragments wait for textures: the time that goes away with stand-ins in their place. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

/* Three, and a half for the empty timings. */
#define DRAWINGS_WITH_REHEARSAL 3.5

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = GF_STALL_TEXTURE;
    return bench->stand_ins.count > 0;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_part part;
    gf_part_large(&part, bench);
    /* A quick part would owe much of its time to the code and the target being cold. */
    if (bench->real_ns &&
        part.share * bench->real_ns * DRAWINGS_WITH_REHEARSAL < bench->allowance_ns)
        gf_part_time_afresh(&part);
    struct gf_time empty = gf_part_time_empty(&part, 1), times[2] = {0};

    /* Whichever goes first finds all else cold, so the two take turns. */
    for (unsigned i = 0; i < 2; i++) {
        enum gf_texels texels = (bench->turn + i) % 2 ? GF_OWN_TEXELS : GF_CACHED_TEXELS;
        gf_stand_ins_select(&bench->stand_ins, texels);
        times[texels] = gf_part_time_afresh(&part);
    }
    gf_stand_ins_select(&bench->stand_ins, GF_CACHED_TEXELS);

    struct gf_time saved = gf_time_less(times[GF_OWN_TEXELS], times[GF_CACHED_TEXELS]);
    struct gf_time taken = gf_time_less(times[GF_OWN_TEXELS], empty);
    const char *doubt = gf_bench_doubt(saved, taken);
    if (doubt)
        return doubt;
    /* An earlier variant has timed the fragments with the stand-ins in place. */
    if (bench->has_stage[GF_FRAGMENTS])
        bench->stage_ns[GF_FRAGMENTS] += saved.wall_ns / part.share;
    gf_bench_credit(bench, GF_FRAGMENTS, kind, saved.wall_ns / part.share,
                    taken.wall_ns / part.share);
    return NULL;
}

const struct gf_variant gf_textures_variant = {applies, run, GF_FRAGMENTS};
