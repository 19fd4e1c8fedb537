/*
 * The programs of one or more logs: what the compiler said of each, and what each cost.
 * docs/reference/json.md defines the figures. A double that is NAN was not measured.
 */
#pragma once

#include "counters/gl/stages.h"
#include "tools/analysis/profile/profile.h"
#include "tools/log/paths.h"
#include "tools/util/notes.h"

struct gf_stage_source {
    enum gf_stage stage;
    const char *text;
};

/* One compiled shader. The fields up to `ordinal` tell it from the others of its program. */
struct gf_binary {
    enum gf_stage stage;
    const char *variant; /* Empty for a stage's only or main binary */
    bool at_draw;
    int ordinal;       /* From 1, among those that agree in the fields above */
    bool repeats_link; /* A draw compiled it, to the same figures as the link. */
    const struct gf_shader_stat *stats;
    size_t stat_count;
};

struct gf_catalog_program {
    uint64_t hash;
    const char *label;
    struct gf_stage_source *sources; /* In the order in which they were attached */
    size_t source_count;
    bool separable;
    bool gles;
    struct gf_binary *binaries;
    size_t binary_count;
    uint64_t *parts; /* Only a pipeline has them, and it has no shaders of its own. */
    size_t part_count;
    /* The programs whose shaders it runs: itself, then those of its parts that the logs have. */
    const struct gf_catalog_program **members;
    size_t member_count;

    int64_t links;
    double compile_ns; /* Of the first link, like the next */
    double link_ns;

    double share;    /* Of all GPU time, 0 to 1 */
    double frame_ns; /* GPU time per frame, in the contexts that draw with it */
    struct gf_stall_mean stall;
    struct gf_cost *cost; /* What those come from. NULL if no draw of it was timed. */
};

/* What a reader must know to trust a catalog. */
enum gf_caveat {
    GF_CAVEAT_SETTING_OFF,
    GF_CAVEAT_SILENT_DRIVER,
    GF_CAVEAT_CACHE_ON,
    GF_CAVEAT_UNTIMED,
    GF_CAVEAT_COLD,
    GF_CAVEAT_LOSSES,
    GF_CAVEAT_UNENDED,
    GF_CAVEAT_CROWDED,
    GF_CAVEAT_COUNT,
};

struct gf_catalog {
    struct gf_log_paths logs;
    struct gf_catalog_program **programs; /* Heaviest first, then in the order of the logs */
    size_t program_count;
    struct gf_map by_hash;
    const char **statistics; /* Their names, as they first appear */
    size_t statistic_count;
    const char *renderer; /* Of the first context that names one, or NULL */
    size_t timed_runs;
    bool caveats[GF_CAVEAT_COUNT];
    struct gf_notes notes; /* The same in words */
    struct gf_store store;
};

/* Reads `catalog->logs`, and their sources if wanted. Exits with the reason if one is refused. */
void gf_catalog_load(struct gf_catalog *catalog, bool wants_sources);

/* NULL if there is none. */
struct gf_catalog_program *gf_catalog_find(const struct gf_catalog *catalog, uint64_t hash);
/* The same, but adds it if it is new. */
struct gf_catalog_program *gf_catalog_add(struct gf_catalog *catalog, uint64_t hash);

/* NAN if the compiler gave no such figure. */
double gf_binary_statistic(const struct gf_binary *binary, const char *name);

/* lines.c: takes a `program` or `shader` line. */
void gf_catalog_add_line(struct gf_catalog *catalog, const struct gf_line *line,
                         bool wants_sources);

struct gf_amounts {
    double before;
    double after;
};

/* cost.c */
void gf_costs_add(struct gf_catalog *catalog, const struct gf_profile *profile);
/* After the last profile: fills in the program's share, time and stall. */
void gf_cost_conclude(const struct gf_catalog *catalog, struct gf_catalog_program *program);
/* GPU time per frame, summed over the contexts in which both were timed. NAN if there is none. */
struct gf_amounts gf_cost_compare(const struct gf_cost *before, const struct gf_cost *after);
