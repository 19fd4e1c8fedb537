/* Fills a catalog from logs. */
#include "tools/analysis/shaders/catalog.h"

static const char *const caveat_texts[GF_CAVEAT_COUNT] = {
    [GF_CAVEAT_SETTING_OFF] = "A run has no sources or statistics. Record with GPUFRAME_SHADERS=1, "
                              "or gpuframe run --shaders.",
    [GF_CAVEAT_SILENT_DRIVER] = "The driver reported no statistics. llvmpipe never does; "
                                "GALLIUM_DRIVER=softpipe and most of Mesa's GPU drivers do.",
    [GF_CAVEAT_CACHE_ON] = "MESA_SHADER_CACHE_DISABLE left the shader cache on, so a shader that "
                           "came from it may have no statistics. Record with it unset.",
    [GF_CAVEAT_UNTIMED] = "No draw was timed, so no program has a share of GPU time. Record for "
                          "longer, with GPUFRAME_DETAIL at auto or all.",
    [GF_CAVEAT_COLD] = "A heavy program was timed only on first use, so a compile may be in its "
                       "GPU time. Record for longer.",
    [GF_CAVEAT_LOSSES] = "Lines were dropped or skipped, so some shaders may be missing. "
                         "gpuframe report says how many.",
    [GF_CAVEAT_UNENDED] = "A log has no end line: the program was killed or is still running, or "
                          "the log was rotated.",
    [GF_CAVEAT_CROWDED] = "A program has more shaders than can be kept, and the later ones are "
                          "left out.",
};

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

static void find_members(const struct gf_catalog *catalog, struct gf_catalog_program *program)
{
    *GF_APPEND(program->members, program->member_count) = program;
    for (size_t i = 0; i < program->part_count; i++) {
        const struct gf_catalog_program *part = gf_catalog_find(catalog, program->parts[i]);
        if (part)
            *GF_APPEND(program->members, program->member_count) = part;
    }
}

void gf_catalog_load(struct gf_catalog *catalog, bool wants_sources)
{
    catalog->by_hash.value_size = sizeof(struct gf_catalog_program *);
    for (size_t i = 0; i < catalog->logs.count; i++)
        add_log(catalog, catalog->logs.of[i], wants_sources);
    for (size_t i = 0; i < catalog->program_count; i++) {
        find_members(catalog, catalog->programs[i]);
        gf_cost_conclude(catalog, catalog->programs[i]);
    }
    gf_rank(catalog->programs, catalog->program_count, sizeof(struct gf_catalog_program *),
            share_of);
    catalog->caveats[GF_CAVEAT_UNTIMED] = catalog->program_count && !catalog->timed_runs;
    for (enum gf_caveat caveat = 0; caveat < GF_CAVEAT_COUNT; caveat++) {
        if (catalog->caveats[caveat])
            gf_notes_add_text(&catalog->notes, caveat_texts[caveat]);
    }
}
