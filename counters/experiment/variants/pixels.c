/* How many pixels pass the draw's tests. A driver may compile for that, so stalls come first. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

/* GLES says only whether any sample passes, so it is asked at a square of this many points a side.
 */
#define PROBES 6
/* It runs once, so it may take this many times its share of the trial. */
#define MOST_SHARES 3

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    const struct gf_gl *gl = bench->device->gl;
    *kind = GF_STALL_NONE;
    return bench->call->kind == GF_CALL_DRAW && gl->has[GF_GL_QUERIES] && bench->turn > 0 &&
           bench->may_compile && !bench->lessons->has_pixels && !bench->scratch.hides_nothing &&
           gf_box_pixels(bench->scratch.band) == gf_box_pixels(bench->scratch.area) &&
           (!gl->is_es || bench->call->vertices <= GF_MAX_PIECES) && bench->call->vertices > 0;
}

/* The points reach the edges, so that a draw which leaves a margin is not taken to cover all. */
static double probed_pixels(struct gf_part *part)
{
    const struct gf_scratch *scratch = &part->bench->scratch;
    struct gf_box band = scratch->band;
    double weight = 0;
    for (int i = 0; i < PROBES * PROBES; i++) {
        int column = i % PROBES, row = i / PROBES;
        part->pieces[0].box =
            (struct gf_box){band.x + (band.width - 1) * column / (PROBES - 1),
                            band.y + (band.height - 1) * row / (PROBES - 1), 1, 1};
        if (gf_part_count_samples(part) > 0)
            weight += (column % (PROBES - 1) ? 1 : 0.5) * (row % (PROBES - 1) ? 1 : 0.5);
    }
    return weight / ((PROBES - 1) * (PROBES - 1)) * gf_box_pixels(scratch->area);
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_part part;
    (void)kind;
    bench->lessons->has_pixels = true;
    gf_part_whole(&part, bench, GF_FRAGMENTS);
    if (!bench->device->gl->is_es &&
        part.share * bench->real_ns > MOST_SHARES * bench->allowance_ns) {
        /* Runs of primitives would not hide each other as they do in the whole. */
        if (!gf_part_uses_cells(bench, GF_FRAGMENTS))
            return NULL;
        gf_part_large(&part, bench);
    }
    gf_stand_ins_select(&bench->stand_ins, GF_OWN_TEXELS);
    gf_scratch_reset(&bench->scratch);
    bench->pixels = bench->device->gl->is_es ? probed_pixels(&part)
                                             : (double)gf_part_count_samples(&part) / part.share /
                                                   GF_MAX(bench->scratch.samples, 1);
    bench->lessons->coverage = bench->pixels / gf_box_pixels(bench->scratch.area);
    gf_stand_ins_select(&bench->stand_ins, GF_CACHED_TEXELS);
    return NULL;
}

const struct gf_variant gf_pixels_variant = {applies, run, GF_FRAGMENTS};
