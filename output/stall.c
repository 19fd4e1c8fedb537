#include "output/stall.h"

#include <math.h>

#include "preload/backend_list.h"

#define NAMES(kind) #kind, #kind "_stall", #kind "_stall_ns"

const struct gf_stall_kind gf_stall_kinds[] = {
    {NAMES(shader), "time that cores had threads but could not issue", true, "is shader stalls",
     "Time threads starved, mostly on memory"},
    {NAMES(texture), "texture stalls only, not vertex fetch or the framebuffer", true,
     "waits for textures", "Time spent waiting for texels only"},
    {NAMES(bus), "time that memory refused requests", false, "is bus stalls",
     "The worse of the two bus stalls"},
    {NULL},
};

_Static_assert(GF_COUNT(gf_stall_kinds) - 1 <= GF_MAX_STALL_KINDS, "raise GF_MAX_STALL_KINDS");

const struct gf_stall_kind *gf_stall_kind_named(const char *name)
{
    for (const struct gf_stall_kind *kind = gf_stall_kinds; name && kind->name; kind++) {
        if (strcmp(kind->name, name) == 0)
            return kind;
    }
    return NULL;
}

bool gf_stall_is_cores_time(const char *kind)
{
    const struct gf_stall_kind *known = gf_stall_kind_named(kind);
    return known ? known->is_cores_time : kind != NULL;
}

int64_t gf_trial_ns(const struct gf_work_record *work, const char *key)
{
    for (size_t i = 0; i < work->experiment_count; i++) {
        if (strcmp(work->experiment[i].name, key) == 0)
            return work->experiment[i].value;
    }
    return GF_ABSENT;
}

bool gf_stall_estimate_add(struct gf_stall_estimate *estimate, const struct gf_work_record *work)
{
    int64_t as_is_ns = gf_trial_ns(work, GF_TRIAL_AS_IS);
    int64_t cached_ns = gf_trial_ns(work, GF_TRIAL_CACHED);
    if (as_is_ns <= 0 || cached_ns < 0)
        return false;
    estimate->kept.errs_both_ways = true;
    gf_series_add(&estimate->kept, (double)cached_ns / (double)as_is_ns);
    return true;
}

/* Clamped only here, or noise around zero would add up to a stall. */
struct gf_stall gf_stall_estimate_read(const struct gf_stall_estimate *estimate)
{
    const struct gf_series *kept = &estimate->kept;
    return (struct gf_stall){
        .kind = "texture",
        .source = gf_backend_names[GF_BACKEND_experiment],
        .ratio = kept->count ? GF_CLAMP(1 - gf_series_mean(kept), 0, 1) : 0,
        .error = kept->count > 1 ? gf_series_error(kept) : -1,
        .ns = GF_ABSENT,
    };
}
