/* The part of the fragments' time that goes away without anisotropic filtering. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    bool has_any = false;
    for (size_t i = 0; i < bench->textures.count; i++) {
        const struct gf_texture *texture = &bench->textures.items[i];
        has_any |= texture->anisotropy > 1 && !texture->fetched && gf_texture_may_be_large(texture);
    }
    *kind = GF_STALL_NONE;
    return has_any && bench->call->kind == GF_CALL_DRAW && !bench->stand_ins.count;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_part part;
    struct gf_time times[2] = {0};
    bool is_faithful = true;
    (void)kind;
    gf_part_large(&part, bench);
    struct gf_time empty = gf_part_time_empty(&part, 1);

    /* Whichever goes first finds all else cold, so the two take turns. */
    for (unsigned i = 0; i < 2; i++) {
        bool is_isotropic = (bench->turn + i) % 2;
        if (is_isotropic)
            is_faithful =
                gf_stand_ins_init_isotropic(&bench->stand_ins, bench->device, &bench->textures);
        times[is_isotropic] = gf_time_less(gf_part_time_afresh(&part), empty);
        gf_stand_ins_finish(&bench->stand_ins);
    }
    if (is_faithful && gf_bench_is_long(bench, times[0].wall_ns) &&
        !gf_bench_doubt(gf_time_less(times[0], times[1]), times[0]))
        bench->isotropic_ratio = times[1].wall_ns / times[0].wall_ns;
    return NULL;
}

const struct gf_variant gf_anisotropy_variant = {applies, run, GF_FRAGMENTS};
