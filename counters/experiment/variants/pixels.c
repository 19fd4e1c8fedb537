/* How many pixels pass the draw's tests. A driver may compile for that, so stalls come first. */
#include "counters/experiment/part.h"
#include "counters/experiment/variants/variant.h"

/* GLES says only whether any sample passes, so it is asked at a square of this many points a side.
 */
#define PROBES 6
/* It runs once for any row, so it may take this many times its share of the trial. */
#define MOST_SHARES 3
/* With more bands, the scene would have moved on between the first and the last. */
#define MOST_BANDS 4
/* A count that gets nowhere must not keep the stalls' trials in one place. */
#define MOST_IDLE_TRIALS 2

static GLint next_row(const struct gf_bench *bench)
{
    return (GLint)lround(bench->lessons->count.done * bench->scratch.area.height);
}

/* A band is drawn at the bottom, so a shader that knows its place might discard other pixels. */
static bool can_count(const struct gf_bench *bench, bool knows_position)
{
    int most_bands = knows_position ? 1 : MOST_BANDS;
    const struct gf_gl *gl = bench->device->gl;
    const struct gf_scratch *scratch = &bench->scratch;
    return gl->has[GF_GL_QUERIES] && bench->call->vertices > 0 &&
           (!gl->is_es || bench->call->vertices <= GF_MAX_PIECES) &&
           scratch->band.width == scratch->area.width &&
           most_bands * scratch->band.height >= scratch->area.height;
}

/* Only the first band can make the driver compile. */
void gf_pixels_claim_band(struct gf_bench *bench, bool knows_position)
{
    struct gf_pixel_count *count = &bench->lessons->count;
    bench->is_counting = bench->turn > 0 && (bench->may_compile || count->done > 0) &&
                         count->done < 1 && count->idle_trials < MOST_IDLE_TRIALS &&
                         can_count(bench, knows_position);
    if (!bench->is_counting)
        return;
    count->idle_trials += bench->scratch.band.height < bench->scratch.area.height;
    gf_scratch_move(&bench->scratch, next_row(bench));
}

static bool applies(const struct gf_bench *bench, enum gf_stall_id *kind)
{
    *kind = GF_STALL_NONE;
    return bench->is_counting;
}

/* The points reach the edges, so that a draw which leaves a margin is not taken to cover all. */
static double probed_share(struct gf_part *part)
{
    struct gf_box band = part->bench->scratch.band;
    double weight = 0;
    for (int i = 0; i < PROBES * PROBES; i++) {
        int column = i % PROBES, row = i / PROBES;
        part->pieces[0].box =
            (struct gf_box){band.x + (band.width - 1) * column / (PROBES - 1),
                            band.y + (band.height - 1) * row / (PROBES - 1), 1, 1};
        if (gf_part_count_samples(part) > 0)
            weight += (column % (PROBES - 1) ? 1 : 0.5) * (row % (PROBES - 1) ? 1 : 0.5);
    }
    return weight / ((PROBES - 1) * (PROBES - 1));
}

/* The part of the band that the draw covers. Negative if that cannot be found. */
static double covered_share(struct gf_bench *bench)
{
    struct gf_part part;
    bool is_es = bench->device->gl->is_es;
    if (bench->scratch.hides_nothing)
        return -1;
    gf_part_whole(&part, bench, GF_FRAGMENTS);
    if (!is_es && part.share * bench->real_ns > MOST_SHARES * bench->allowance_ns) {
        /* Runs of primitives would not hide each other as they do in the whole. */
        if (!gf_part_uses_cells(bench, GF_FRAGMENTS))
            return -1;
        gf_part_large(&part, bench);
    }
    gf_stand_ins_select(&bench->stand_ins, GF_OWN_TEXELS);
    gf_scratch_reset(&bench->scratch);
    double samples =
        part.share * gf_box_pixels(bench->scratch.area) * GF_MAX(bench->scratch.samples, 1);
    double share = is_es ? probed_share(&part) : (double)gf_part_count_samples(&part) / samples;
    gf_stand_ins_select(&bench->stand_ins, GF_CACHED_TEXELS);
    return share;
}

static const char *run(struct gf_bench *bench, enum gf_stall_id kind)
{
    struct gf_pixel_count *count = &bench->lessons->count;
    struct gf_scratch *scratch = &bench->scratch;
    struct gf_box band = scratch->band;
    GLint first = next_row(bench), end = band.y - scratch->area.y + band.height;
    (void)kind;
    /* The last band reaches back over rows that are done. */
    scratch->band = (struct gf_box){band.x, scratch->area.y + first, band.width, end - first};
    double share = end > first ? covered_share(bench) : 0;
    scratch->band = band;
    count->idle_trials = share < 0 ? MOST_IDLE_TRIALS : 0;
    if (share < 0)
        return NULL;
    count->coverage += share * (end - first) / scratch->area.height;
    count->done = (double)end / scratch->area.height;
    return NULL;
}

const struct gf_variant gf_pixels_variant = {applies, run, GF_FRAGMENTS};
