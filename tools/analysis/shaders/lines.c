/* Puts `program` and `shader` lines in a catalog. Any context or run may repeat them. */
#include "tools/analysis/shaders/catalog.h"

#define MAX_STATISTICS 256
#define MAX_SHADERS_OF_PROGRAM 256

static void add_program_line(struct gf_catalog *catalog, struct gf_catalog_program *program,
                             const struct gf_line *line)
{
    const struct gf_program_record *record = &line->program;
    if (record->label)
        program->label = gf_store_label(&catalog->store, record->label);
    if (gf_line_is_link(line) && !program->links++) {
        program->compile_ns = gf_or_nan(record->compile_ns);
        program->link_ns = gf_or_nan(record->link_ns);
    }
    for (size_t i = program->part_count; i < GF_MIN(record->part_count, GF_STAGE_COUNT); i++)
        *GF_APPEND(program->parts, program->part_count) = record->parts[i];
}

static bool has_room(struct gf_catalog *catalog, size_t count)
{
    catalog->caveats[GF_CAVEAT_CROWDED] |= count == MAX_SHADERS_OF_PROGRAM;
    return count < MAX_SHADERS_OF_PROGRAM;
}

static void add_source(struct gf_catalog *catalog, struct gf_catalog_program *program,
                       enum gf_stage stage, const struct gf_shader_record *shader)
{
    const char *text = shader->source;
    for (size_t i = 0; i < program->source_count; i++) {
        if (program->sources[i].stage == stage && strcmp(program->sources[i].text, text) == 0)
            return;
    }
    if (!has_room(catalog, program->source_count))
        return;
    program->separable = shader->separable;
    program->gles = shader->gles;
    *GF_APPEND(program->sources, program->source_count) =
        (struct gf_stage_source){stage, gf_store_copy(&catalog->store, text, strlen(text) + 1)};
}

static const char *statistic_named(struct gf_catalog *catalog, const char *name)
{
    name = gf_store_word(&catalog->store, name);
    for (size_t i = 0; i < catalog->statistic_count; i++) {
        if (catalog->statistics[i] == name)
            return name;
    }
    if (catalog->statistic_count == MAX_STATISTICS)
        gf_fail("the logs name more than %d shader statistics", MAX_STATISTICS);
    return *GF_APPEND(catalog->statistics, catalog->statistic_count) = name;
}

static bool have_same_figures(const struct gf_binary *a, const struct gf_binary *b)
{
    for (size_t i = 0; i < a->stat_count; i++) {
        if (gf_binary_statistic(b, a->stats[i].name) != a->stats[i].value)
            return false;
    }
    return a->stat_count == b->stat_count;
}

/* Numbers the binary among its program's. Returns false if it is one of them. */
static bool place_binary(const struct gf_catalog_program *program, struct gf_binary *binary)
{
    binary->ordinal = 1;
    for (size_t i = 0; i < program->binary_count; i++) {
        const struct gf_binary *known = &program->binaries[i];
        if (known->stage != binary->stage || known->variant != binary->variant)
            continue;
        bool is_alike = have_same_figures(known, binary);
        if (is_alike && known->at_draw == binary->at_draw)
            return false;
        binary->ordinal += known->at_draw == binary->at_draw;
        binary->repeats_link |= is_alike && binary->at_draw;
    }
    return true;
}

static void add_binary(struct gf_catalog *catalog, struct gf_catalog_program *program,
                       enum gf_stage stage, const struct gf_shader_record *shader)
{
    struct gf_shader_stat stats[GF_LINE_MAX_ITEMS];
    for (size_t i = 0; i < shader->stat_count; i++)
        stats[i] = (struct gf_shader_stat){statistic_named(catalog, shader->stats[i].name),
                                           shader->stats[i].value};
    struct gf_binary binary = {
        .stage = stage,
        .variant = gf_store_word(&catalog->store, shader->variant ? shader->variant : ""),
        .at_draw = shader->at_draw,
        .stats = stats,
        .stat_count = shader->stat_count,
    };
    if (!binary.stat_count || !place_binary(program, &binary) ||
        !has_room(catalog, program->binary_count))
        return;
    binary.stats = gf_store_copy(&catalog->store, stats, binary.stat_count * sizeof(*stats));
    *GF_APPEND(program->binaries, program->binary_count) = binary;
}

void gf_catalog_add_line(struct gf_catalog *catalog, const struct gf_line *line, bool wants_sources)
{
    uint64_t hash = gf_line_program(line);
    if (!hash)
        return;
    struct gf_catalog_program *program = gf_catalog_add(catalog, hash);
    if (line->type == GF_LINE_PROGRAM) {
        add_program_line(catalog, program, line);
        return;
    }
    const struct gf_shader_record *shader = &line->shader;
    enum gf_stage stage = gf_stage_named(shader->stage ? shader->stage : "");
    if (stage == GF_STAGE_COUNT)
        return;
    if (wants_sources && shader->source)
        add_source(catalog, program, stage, shader);
    add_binary(catalog, program, stage, shader);
}
