/* What fragments wait for textures: the time that goes away with stand-ins in their place. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

#define MOST_PIECES 24

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = GF_STALL_TEXTURE;
    return bench->stand_ins.count > 0;
}

/* Pieces are large here, so that they share texels as the whole draw does. */
static void choose_part(struct gf_part *part, struct gf_bench *bench)
{
    double part_ns = bench->allowance_ns / 2.5;
    double pieces = part_ns / gf_part_overhead_ns(bench, GF_FRAGMENTS) / 8;
    pieces = GF_CLAMP(pieces, 1, MOST_PIECES);
    gf_part_whole(part, bench, GF_FRAGMENTS);
    if (part->share * bench->real_ns > part_ns &&
        !gf_part_cut(part, bench, GF_FRAGMENTS, part_ns / pieces, pieces))
        gf_part_whole(part, bench, GF_FRAGMENTS);
}

static struct gf_time time_with(const struct gf_part *part, enum gf_texels texels)
{
    const struct gf_scratch *scratch = &part->bench->scratch;
    gf_stand_ins_select(&part->bench->stand_ins, texels);
    gf_part_prepare(part);
    if (scratch->changes_tests)
        gf_scratch_reset(scratch);
    return gf_part_time(part, 1);
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_part part;
    choose_part(&part, bench);
    gf_part_prepare(&part);
    struct gf_time empty = gf_part_time_empty(&part, 1), times[2];

    /* Whichever goes first finds all else cold, so the two take turns. */
    for (unsigned i = 0; i < 2; i++) {
        enum gf_texels texels = (bench->turn + i) % 2 ? GF_OWN_TEXELS : GF_CACHED_TEXELS;
        times[texels] = time_with(&part, texels);
    }
    gf_stand_ins_select(&bench->stand_ins, GF_CACHED_TEXELS);

    struct gf_time saved = gf_time_less(times[GF_OWN_TEXELS], times[GF_CACHED_TEXELS]);
    bool was_timed_cached = bench->has_stage[GF_FRAGMENTS];
    const char *problem = gf_bench_credit(bench, GF_FRAGMENTS, kind, saved,
                                          gf_time_less(times[GF_OWN_TEXELS], empty), part.share);
    if (was_timed_cached)
        bench->stage_ns[GF_FRAGMENTS] += bench->saved_ns[GF_FRAGMENTS][kind];
    return problem;
}

const struct gf_variant gf_textures_variant = {applies, run};
