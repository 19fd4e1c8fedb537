/* What bounds a draw, from its stalls and its trials. */
#include "tools/analysis/profile/steps.h"

/* A cause bounds a draw if it is the largest and takes this much of its time. */
#define BOUNDING_RATIO 0.33
/* Trials that explain more than this much of a draw's time contradict each other. */
#define CREDIBLE_RATIO 1.25
/* A generous guess at what a slow tiler spends on binning and setting up a vertex's triangles. */
#define MOST_BINNING_NS 50

/* A part that has no trial in these frames keeps its running figure. */
static void pool_trials(struct gf_stall_mean *stall, const struct gf_trials *trials)
{
    struct gf_stall_figures figures;
    struct gf_stall pooled = gf_stall_estimate_read(&trials->stall, &figures);
    gf_stall_mean_take_parts(stall, &pooled);
    stall->kind = gf_stall_kinds[gf_stall_largest_part(stall, 0)].name;
    stall->ratio = 0;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        stall->ratio = fmin(stall->ratio + stall->parts[kind], 1);
    stall->error = pooled.error < 0 ? NAN : pooled.error;
    stall->samples = trials->stall.trials;
}

static double ratio_of(const struct gf_row *row, const struct gf_series *geometry_ns)
{
    if (!geometry_ns->count || row->in_floor)
        return NAN;
    const struct gf_series *full =
        row->trials->as_is_ns.count ? &row->trials->as_is_ns : &row->tally.gpu_ns;
    /* A trial is isolated too, and the floor would pass for geometry. */
    double full_ns = gf_series_mean(full) - row->section->floor_ns;
    double part_ns = gf_series_mean(geometry_ns) - row->section->floor_ns;
    return full_ns > 0 ? GF_CLAMP(part_ns / full_ns, 0, 1) : NAN;
}

/* The largest part needs two trials that agree. It has no error until there are two. */
static bool is_clear(const struct gf_row *row, const struct gf_stall_mean *stall)
{
    enum gf_stall_id kind = gf_stall_id_named(stall->kind);
    bool is_pooled = row->trials && kind != GF_STALL_NONE && row->trials->stall.kept[kind].count;
    double error = is_pooled ? gf_series_error(&row->trials->stall.kept[kind]) : stall->error;
    return !(stall->ratio < 2 * stall->error) && (!stall->is_split || error <= GF_FIRM_STALL_ERROR);
}

/* The scissor of a trial of the geometry saves a tiler its binning too, which passes for shading.
 */
static double most_hidden_geometry(const struct gf_row *row)
{
    const struct gf_context_record *context = row->section->context->line;
    if (!context->tiler || context->software || row->vertices <= 0)
        return 0;
    double vertices = (double)row->vertices * (double)GF_MAX(row->instances, 1);
    return vertices * MOST_BINNING_NS / gf_series_mean(&row->tally.gpu_ns);
}

static bool is_contradictory(const struct gf_stall_mean *stall, double geometry)
{
    return stall && stall->ratio + geometry > CREDIBLE_RATIO &&
           gf_backend_is(stall->source, GF_BACKEND_REPEATS);
}

/* Shading is what is left, so it is named only when all the rest was measured. */
static const char *bound_of(const struct gf_row *row, const struct gf_stall_mean *stall,
                            double geometry)
{
    double memory = stall ? stall->ratio : NAN, shading = row->shading_ratio;
    if (row->is_stalled && !(geometry > memory) && !(shading > memory))
        return "memory";
    if (geometry >= (stall ? fmax(memory, shading) : 0.5))
        return "geometry";
    double hidden = most_hidden_geometry(row);
    if (hidden > 0 && shading - hidden < fmax(memory, geometry + hidden))
        return NULL;
    return stall && shading >= memory && !stall->untested ? "shading" : NULL;
}

void gf_row_conclude(struct gf_row *row)
{
    const struct gf_stalls *stalls = &row->tally.stalls;
    if (row->trials)
        gf_spells_conclude(row);
    for (size_t i = 0; i < stalls->count; i++) {
        if (!gf_backend_is(stalls->of[i].source, GF_BACKEND_REPEATS))
            continue;
        stalls->of[i].is_split = row->section->context->splits_stalls;
        if (row->trials && row->trials->stall.trials)
            pool_trials(&stalls->of[i], row->trials);
    }

    /* What the geometry waits for counts as memory. */
    const struct gf_stall_mean *stall = gf_row_memory_stall(row);
    double geometry = row->trials ? ratio_of(row, &row->trials->geometry_cached_ns) : NAN;
    if (stall && stall->is_split && gf_row_is_dispatch(row))
        geometry = 0;
    row->geometry_ratio = row->trials ? ratio_of(row, &row->trials->geometry_ns) : NAN;
    row->shading_ratio = stall ? 1 - stall->ratio - geometry : NAN;
    bool has_evidence = !row->in_floor && !is_contradictory(stall, geometry);
    row->is_stalled =
        has_evidence && stall && stall->ratio >= BOUNDING_RATIO && is_clear(row, stall);
    row->bound = has_evidence ? bound_of(row, stall, geometry) : NULL;
}
