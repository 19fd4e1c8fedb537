#include "output/stall.h"

#include "preload/backend_list.h"

#define NAMES(kind) #kind, #kind "_stall", #kind "_stall_ns"

const struct gf_stall_kind gf_stall_kinds[] = {
    {NAMES(shader), "time that cores had threads but could not issue", true, "is shader stalls",
     "Time threads starved, mostly on memory"},
    {NAMES(texture), "texture stalls only, not vertex fetch or the framebuffer", true,
     "waits for textures", "Time spent waiting for texels only", "cached_ns"},
    {NAMES(vertex), "time that goes away with the vertices and indices in cache", true,
     "waits for vertices", .trial_key = "vertex_cached_ns"},
    {NAMES(buffer), "time that goes away with the buffers and images in cache", true,
     "waits for buffers", .trial_key = "buffer_cached_ns"},
    {NAMES(framebuffer), "time that goes away with the render target in cache", true,
     "waits for its target", .trial_key = "framebuffer_cached_ns"},
    {NAMES(bus), "time that memory refused requests", false, "is bus stalls",
     "The worse of the two bus stalls"},
    {NULL},
};

_Static_assert(GF_COUNT(gf_stall_kinds) - 1 == GF_STALL_KIND_COUNT, "a kind lacks its row");

enum gf_stall_id gf_stall_id_named(const char *name)
{
    const struct gf_stall_kind *kind = gf_stall_kind_named(name);
    return kind ? (enum gf_stall_id)(kind - gf_stall_kinds) : GF_STALL_NONE;
}

const struct gf_stall_kind *gf_stall_kind_named(const char *name)
{
    return GF_FIND_NAMED(gf_stall_kinds, GF_STALL_KIND_COUNT, name);
}

bool gf_stall_is_cores_time(const char *kind)
{
    const struct gf_stall_kind *known = gf_stall_kind_named(kind);
    return known ? known->is_cores_time : kind != NULL;
}

int64_t gf_trial_ns(const struct gf_work_record *work, const char *key)
{
    const struct gf_count *time = GF_FIND_NAMED(work->experiment, work->experiment_count, key);
    return time ? time->value : GF_ABSENT;
}

bool gf_stall_estimate_add(struct gf_stall_estimate *estimate, const struct gf_work_record *work)
{
    int64_t as_is_ns = gf_trial_ns(work, GF_TRIAL_AS_IS);
    bool has_ratio = false;
    for (enum gf_stall_id kind = 0; as_is_ns > 0 && kind < GF_STALL_KIND_COUNT; kind++) {
        const char *key = gf_stall_kinds[kind].trial_key;
        int64_t cached_ns = key ? gf_trial_ns(work, key) : GF_ABSENT;
        estimate->kept[kind].errs_both_ways = true;
        gf_series_add(&estimate->kept[kind], (double)cached_ns / (double)as_is_ns);
        has_ratio |= cached_ns >= 0;
    }
    estimate->trials += has_ratio;
    return has_ratio;
}

unsigned gf_stall_estimate_kinds(const struct gf_stall_estimate *estimate)
{
    unsigned kinds = 0;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        kinds |= estimate->kept[kind].count ? 1U << kind : 0;
    return kinds;
}

/* Parts are clamped only here, or noise around zero would add up to a stall. */
struct gf_stall gf_stall_estimate_read(const struct gf_stall_estimate *estimate,
                                       struct gf_stall_figures *figures)
{
    struct gf_stall stall = {
        .kind = gf_stall_kinds[GF_STALL_TEXTURE].name,
        .source = gf_backend_names[GF_BACKEND_experiment],
        .ns = GF_ABSENT,
        .parts = figures->parts,
        .untested = figures->untested,
    };
    double largest = -1, variance = 0;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++) {
        const struct gf_series *kept = &estimate->kept[kind];
        const char *name = gf_stall_kinds[kind].name;
        if (estimate->untested & 1U << kind)
            figures->untested[stall.untested_count++] = name;
        if (!kept->count)
            continue;
        double ratio = GF_CLAMP(1 - gf_series_mean(kept), 0, 1);
        figures->parts[stall.part_count++] = (struct gf_stall_part){name, ratio};
        stall.ratio = GF_MIN(stall.ratio + ratio, 1);
        stall.kind = ratio > largest ? name : stall.kind;
        largest = GF_MAX(largest, ratio);
        variance += gf_series_error(kept) * gf_series_error(kept);
    }
    stall.error = stall.part_count && !isnan(variance) ? sqrt(variance) : -1;
    return stall;
}
