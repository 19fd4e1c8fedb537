/* Fills a catalog from logs. */
#include "tools/analysis/shaders/cost.h"
#include "tools/util/cli.h"

/* What a run had to say about its programs. */
struct yield {
    bool has_shaders;
    bool has_statistics;
};

struct reading {
    struct gf_catalog *catalog;
    bool wants_sources;
    struct gf_map yields; /* By run, for those that have a program */
};

static void observe(const struct gf_line *line, void *data)
{
    struct reading *reading = data;
    struct gf_catalog *catalog = reading->catalog;
    if (line->type == GF_LINE_CONTEXT && !catalog->renderer)
        catalog->renderer = gf_store_label(&catalog->store, line->context.renderer);
    if (line->type != GF_LINE_PROGRAM && line->type != GF_LINE_SHADER)
        return;
    gf_catalog_add_line(catalog, line, reading->wants_sources);
    struct yield *yield = gf_need(gf_map_insert(&reading->yields, line->run_serial));
    yield->has_shaders |= line->type == GF_LINE_SHADER;
    yield->has_statistics |= line->type == GF_LINE_SHADER && line->shader.stats;
}

/* The library switches the cache off, unless the user has said otherwise. */
static bool left_cache_on(const struct gf_run *run)
{
    const struct gf_system *system = &run->line->system;
    const char *value =
        gf_variable_value(system->environment, system->variable_count, "MESA_SHADER_CACHE_DISABLE");
    return value && !strchr("1tTyY", value[0]);
}

static void find_caveats(bool *caveats, const struct gf_profile *profile,
                         const struct gf_map *yields)
{
    caveats[GF_CAVEAT_LOSSES] |=
        profile->dropped || profile->damage.lines || profile->lines_left_out;
    for (const struct gf_run *run = profile->runs; run; run = run->next) {
        const struct yield *yield = gf_map_find(yields, run->serial);
        caveats[GF_CAVEAT_UNENDED] |= !run->has_ended;
        if (!yield)
            continue;
        caveats[GF_CAVEAT_SETTING_OFF] |= !yield->has_shaders;
        caveats[GF_CAVEAT_SILENT_DRIVER] |= yield->has_shaders && !yield->has_statistics;
        caveats[GF_CAVEAT_CACHE_ON] |= yield->has_shaders && left_cache_on(run);
    }
}

/* Each log gets a profile of its own, so that a collection can be of any length. */
static void add_log(struct gf_catalog *catalog, const char *path, bool wants_sources)
{
    struct reading reading = {catalog, wants_sources, GF_MAP_OF(struct yield)};
    struct gf_profile_options options = {.observe = observe, .observer = &reading};
    struct gf_profile *profile = gf_profile_load(&path, 1, &options);
    if (!profile)
        exit(GF_EXIT_BAD_INPUT);
    gf_costs_add(catalog, profile);
    find_caveats(catalog->caveats, profile, &reading.yields);
    gf_map_clear(&reading.yields);
    gf_profile_destroy(profile);
}

static double share_of(const void *program)
{
    return (*(struct gf_catalog_program *const *)program)->share;
}

void gf_catalog_init(struct gf_catalog *catalog, const struct gf_log_paths *logs,
                     bool wants_sources)
{
    *catalog = (struct gf_catalog){.by_hash = GF_MAP_OF(struct gf_catalog_program *)};
    for (size_t i = 0; i < logs->count; i++)
        add_log(catalog, logs->of[i], wants_sources);
    gf_costs_conclude(catalog);
    catalog->caveats[GF_CAVEAT_UNTIMED] = catalog->program_count && !catalog->timed_runs;
    gf_rank(catalog->programs, catalog->program_count, sizeof(struct gf_catalog_program *),
            share_of);
}

void gf_catalog_finish(struct gf_catalog *catalog)
{
    for (size_t i = 0; i < catalog->program_count; i++) {
        struct gf_catalog_program *program = catalog->programs[i];
        free(program->sources);
        free(program->binaries);
        free(program->parts);
        gf_cost_destroy(program->cost);
    }
    free(catalog->programs);
    free(catalog->statistics);
    gf_map_clear(&catalog->by_hash);
    gf_store_finish(&catalog->store);
}
