/* The kinds of memory stall, and the one way from trials to a ratio, for the log and the report. */
#pragma once

#include "output/record.h"
#include "util/series.h"

enum gf_stall_id {
    GF_STALL_SHADER,
    GF_STALL_TEXTURE,
    GF_STALL_VERTEX,
    GF_STALL_BUFFER,
    GF_STALL_FRAMEBUFFER,
    GF_STALL_BUS,
    GF_STALL_KIND_COUNT,
    GF_STALL_NONE = GF_STALL_KIND_COUNT,
};

struct gf_stall_kind {
    const char *name;
    const char *ratio_name; /* as a figure of a report or a diff, like the next */
    const char *time_name;
    const char *meaning;
    bool is_cores_time;    /* a part of the draw's time, which a busy bus is not */
    const char *evidence;  /* what follows a draw's ratio in a sentence */
    const char *legend;    /* of its hardware metric, if counters can give one */
    const char *trial_key; /* of the draw's time without it, if a trial can give one */
};

/* Indexed by enum gf_stall_id, and ended by a NULL name. */
extern const struct gf_stall_kind gf_stall_kinds[];

/* GF_STALL_NONE and NULL for NULL, and for a kind from a later version. */
enum gf_stall_id gf_stall_id_named(const char *name);
const struct gf_stall_kind *gf_stall_kind_named(const char *name);

/* A kind from a later version is taken to be. */
bool gf_stall_is_cores_time(const char *kind);

/* The other keys of a line's `experiment`. */
#define GF_TRIAL_AS_IS "as_is_ns"
#define GF_TRIAL_ISOTROPIC "isotropic_ns"
#define GF_TRIAL_GEOMETRY "geometry_ns"
#define GF_TRIAL_CACHED_GEOMETRY "geometry_cached_ns"

/* One time of the line's trial, or GF_ABSENT. */
int64_t gf_trial_ns(const struct gf_work_record *work, const char *key);

/* One draw's trials. Start from {0}. */
struct gf_stall_estimate {
    /* By kind: each trial's time without it over its time as it is, which cancels drift. */
    struct gf_series kept[GF_STALL_KIND_COUNT];
    int64_t trials;    /* those that gave a ratio */
    unsigned untested; /* a bit for each kind; the caller sets these */
};

/* Returns false if the line's trial has no ratio to add. */
bool gf_stall_estimate_add(struct gf_stall_estimate *estimate, const struct gf_work_record *work);

/* A bit for each kind that has had a trial. */
unsigned gf_stall_estimate_kinds(const struct gf_stall_estimate *estimate);

/* What a stall's lists point to. */
struct gf_stall_figures {
    struct gf_stall_part parts[GF_STALL_KIND_COUNT];
    const char *untested[GF_STALL_KIND_COUNT];
};

/* With no trial yet, the ratio is 0: that of a draw with nothing to wait for. `ns` is absent. */
struct gf_stall gf_stall_estimate_read(const struct gf_stall_estimate *estimate,
                                       struct gf_stall_figures *figures);
