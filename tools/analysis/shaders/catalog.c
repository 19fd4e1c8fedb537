#include "tools/analysis/shaders/catalog.h"

#include <math.h>
#include <stdlib.h>

#include "tools/analysis/shaders/cost.h"
#include "tools/util/cli.h"

#define MAX_MIB 512

struct gf_catalog_program *gf_catalog_find(const struct gf_catalog *catalog, uint64_t hash)
{
    struct gf_catalog_program **known = gf_map_find(&catalog->by_hash, hash);
    return known ? *known : NULL;
}

struct gf_catalog_program *gf_catalog_add(struct gf_catalog *catalog, uint64_t hash)
{
    if (catalog->store.bytes > (size_t)MAX_MIB << 20)
        gf_fail("the logs hold more than %d MiB of shaders; take fewer at a time", MAX_MIB);
    struct gf_catalog_program **known = gf_store_insert(&catalog->store, &catalog->by_hash, hash);
    if (*known)
        return *known;
    struct gf_catalog_program *program = *known = gf_store_new(&catalog->store, sizeof(*program));
    program->hash = hash;
    program->compile_ns = program->link_ns = NAN;
    program->share = program->frame_ns = program->stall_ratio = NAN;
    return *GF_APPEND(catalog->programs, catalog->program_count) = program;
}

const struct gf_catalog_program *gf_catalog_next_part(const struct gf_catalog *catalog,
                                                      const struct gf_catalog_program *program,
                                                      size_t *cursor)
{
    const struct gf_catalog_program *part = NULL;
    for (; !part && *cursor <= program->part_count; ++*cursor)
        part = *cursor ? gf_catalog_find(catalog, program->parts[*cursor - 1]) : program;
    return part;
}

double gf_binary_statistic(const struct gf_binary *binary, const char *name)
{
    for (size_t i = 0; i < binary->stat_count; i++) {
        if (strcmp(binary->stats[i].name, name) == 0)
            return binary->stats[i].value;
    }
    return NAN;
}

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
    struct gf_profile_options options = {0};
    options.observe = observe;
    options.observer = &reading;
    struct gf_profile *profile = gf_profile_load(&path, 1, &options);
    if (!profile)
        exit(GF_EXIT_BAD_INPUT);
    gf_costs_add(catalog, profile);
    find_caveats(catalog->caveats, profile, &reading.yields);
    gf_map_clear(&reading.yields);
    gf_profile_destroy(profile);
}

struct ranked {
    struct gf_catalog_program *program;
    size_t arrival;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    double a_share = fmax(a->program->share, -1), b_share = fmax(b->program->share, -1);
    bool is_first = a_share != b_share ? a_share > b_share : a->arrival < b->arrival;
    return is_first ? -1 : 1;
}

static void rank(struct gf_catalog *catalog)
{
    struct ranked *ranking = gf_new(catalog->program_count, sizeof(*ranking));
    for (size_t i = 0; i < catalog->program_count; i++)
        ranking[i] = (struct ranked){catalog->programs[i], i};
    qsort(ranking, catalog->program_count, sizeof(*ranking), heaviest_first);
    for (size_t i = 0; i < catalog->program_count; i++)
        catalog->programs[i] = ranking[i].program;
    free(ranking);
}

void gf_catalog_init(struct gf_catalog *catalog, const struct gf_log_paths *logs,
                     bool wants_sources)
{
    *catalog = (struct gf_catalog){.by_hash = GF_MAP_OF(struct gf_catalog_program *)};
    for (size_t i = 0; i < logs->count; i++)
        add_log(catalog, logs->of[i], wants_sources);
    gf_costs_conclude(catalog);
    catalog->caveats[GF_CAVEAT_UNTIMED] = catalog->program_count && !catalog->timed_runs;
    rank(catalog);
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
