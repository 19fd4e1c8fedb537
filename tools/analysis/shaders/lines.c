/* Puts `program` and `shader` lines in a catalog. Any context or run may repeat them. */
#include <math.h>

#include "tools/analysis/shaders/catalog.h"
#include "tools/util/cli.h"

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
    for (size_t i = program->part_count; i < record->part_count; i++)
        *GF_APPEND(program->parts, program->part_count) = record->parts[i];
}

static bool has_room(struct gf_catalog *catalog, size_t count)
{
    catalog->caveats[GF_CAVEAT_CROWDED] |= count == MAX_SHADERS_OF_PROGRAM;
    return count < MAX_SHADERS_OF_PROGRAM;
}

static void *keep(struct gf_catalog *catalog, const void *bytes, size_t size)
{
    return memcpy(gf_store_new(&catalog->store, size), bytes, size);
}

static void add_source(struct gf_catalog *catalog, struct gf_catalog_program *program,
                       enum gf_stage stage, const struct json_object *json)
{
    const char *text = gf_json_text(json, "source");
    for (size_t i = 0; i < program->source_count; i++) {
        if (program->sources[i].stage == stage && strcmp(program->sources[i].text, text) == 0)
            return;
    }
    if (!has_room(catalog, program->source_count))
        return;
    program->separable = gf_json_is_true(json, "separable");
    program->gles = gf_json_is_true(json, "gles");
    *GF_APPEND(program->sources, program->source_count) =
        (struct gf_stage_source){stage, keep(catalog, text, strlen(text) + 1)};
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

static size_t read_statistics(struct gf_catalog *catalog, struct json_object *object,
                              struct gf_shader_stat stats[MAX_STATISTICS])
{
    size_t count = 0;
    json_object_object_foreach(object, name, value)
    {
        bool is_number = json_object_is_type(value, json_type_int) ||
                         json_object_is_type(value, json_type_double);
        double number = is_number ? json_object_get_double(value) : NAN;
        const char *kept_name = isfinite(number) ? statistic_named(catalog, name) : NULL;
        if (kept_name && count < MAX_STATISTICS)
            stats[count++] = (struct gf_shader_stat){kept_name, number};
    }
    return count;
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
                       enum gf_stage stage, const struct json_object *json)
{
    struct gf_shader_stat stats[MAX_STATISTICS];
    const char *variant = gf_json_text(json, "variant");
    struct gf_binary binary = {
        .stage = stage,
        .variant = gf_store_word(&catalog->store, variant ? variant : ""),
        .at_draw = gf_json_is_true(json, "at_draw"),
        .stats = stats,
        .stat_count = read_statistics(catalog, gf_json_get(json, "stats", json_type_object), stats),
    };
    if (!binary.stat_count || !place_binary(program, &binary) ||
        !has_room(catalog, program->binary_count))
        return;
    binary.stats = keep(catalog, stats, binary.stat_count * sizeof(*stats));
    *GF_APPEND(program->binaries, program->binary_count) = binary;
}

void gf_catalog_add_line(struct gf_catalog *catalog, const struct gf_line *line, bool wants_sources)
{
    if (!line->program.program)
        return;
    struct gf_catalog_program *program = gf_catalog_add(catalog, line->program.program);
    if (line->type == GF_LINE_PROGRAM) {
        add_program_line(catalog, program, line);
        return;
    }
    const char *stage_name = gf_json_text(line->json, "stage");
    enum gf_stage stage = gf_stage_named(stage_name ? stage_name : "");
    if (stage == GF_STAGE_COUNT)
        return;
    if (wants_sources && gf_json_text(line->json, "source"))
        add_source(catalog, program, stage, line->json);
    if (gf_json_get(line->json, "stats", json_type_object))
        add_binary(catalog, program, stage, line->json);
}
