/* What bounds a draw, from its stalls and its trials. */
#include <math.h>

#include "tools/analysis/profile/steps.h"

/* A cause bounds a draw if it is the largest and takes this much of its time. */
#define BOUNDING_RATIO 0.33
/* Trials that explain more than this much of a draw's time contradict each other. */
#define CREDIBLE_RATIO 1.25

static void pool_trials(struct gf_stall_mean *stall, const struct gf_trials *trials)
{
    if (!trials->stall.trials)
        return;
    struct gf_stall pooled = gf_stall_estimate_read(&trials->stall, &(struct gf_stall_figures){0});
    stall->ratio = pooled.ratio;
    stall->error = pooled.error < 0 ? NAN : pooled.error;
    stall->samples = trials->stall.trials;
}

static double geometry_ratio(const struct gf_row *row)
{
    if (!row->trials || !row->trials->geometry_ns.count || row->in_floor)
        return NAN;
    const struct gf_series *full =
        row->trials->as_is_ns.count ? &row->trials->as_is_ns : &row->tally.gpu_ns;
    /* A trial is isolated too, and the floor would pass for geometry. */
    double full_ns = gf_series_mean(full) - row->section->floor_ns;
    double geometry_ns = gf_series_mean(&row->trials->geometry_ns) - row->section->floor_ns;
    return full_ns > 0 ? GF_CLAMP(geometry_ns / full_ns, 0, 1) : NAN;
}

/* Shading is what is left, so it is named only when both of the others were measured. */
static const char *bound_of(const struct gf_row *row)
{
    const struct gf_stall_mean *stall = gf_row_memory_stall(row);
    double memory = stall ? stall->ratio : NAN, geometry = row->geometry_ratio;
    double shading = 1 - memory - geometry;
    bool is_clear = stall && !(memory < 2 * stall->error);
    if (stall && memory + geometry > CREDIBLE_RATIO &&
        gf_backend_is(stall->source, GF_BACKEND_REPEATS))
        return NULL;
    if (is_clear && memory >= BOUNDING_RATIO && !(geometry > memory) && !(shading > memory))
        return "memory";
    if (geometry >= (isnan(memory) ? 0.5 : fmax(memory, shading)))
        return "geometry";
    return shading >= memory ? "shading" : NULL;
}

void gf_row_conclude(struct gf_row *row)
{
    const struct gf_stalls *stalls = &row->tally.stalls;
    for (size_t i = 0; row->trials && i < stalls->count; i++) {
        if (gf_backend_is(stalls->of[i].source, GF_BACKEND_REPEATS))
            pool_trials(&stalls->of[i], row->trials);
    }
    row->geometry_ratio = geometry_ratio(row);
    row->bound = row->in_floor ? NULL : bound_of(row);
}
