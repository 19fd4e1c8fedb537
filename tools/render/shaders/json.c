/* --format json. It is printed a row at a time, so a large collection is never held twice. */
#include "tools/render/report/format.h"
#include "tools/render/shaders/format.h"

static struct json_object *named_program(const struct gf_catalog_program *program)
{
    struct json_object *object = gf_json_object();
    gf_json_add_hex(object, "program", program->hash, 16);
    gf_json_add_text(object, "label", program->label);
    return object;
}

static struct json_object *named_shader(const struct gf_catalog_program *program,
                                        const struct gf_binary *binary)
{
    struct json_object *object = named_program(program);
    gf_json_add_text(object, "stage", gf_stages[binary->stage].in_log);
    gf_json_add_words(object, "variant", binary->variant);
    gf_json_add_flag(object, "at_draw", binary->at_draw);
    gf_json_add_integer(object, "ordinal", binary->ordinal > 1 ? binary->ordinal : GF_ABSENT);
    return object;
}

static struct json_object *shader_json(const struct gf_catalog_program *program,
                                       const struct gf_binary *binary)
{
    struct json_object *object = named_shader(program, binary);
    struct json_object *stats = gf_json_add(object, "stats", gf_json_object());
    for (size_t i = 0; i < binary->stat_count; i++)
        gf_json_add_number(stats, binary->stats[i].name, binary->stats[i].value);
    return object;
}

static struct json_object *program_json(const struct gf_catalog_program *program)
{
    struct json_object *object = named_program(program);
    gf_json_add_number(object, "share", program->share);
    gf_json_add_ns(object, "gpu_ns", program->frame_ns);
    if (!isnan(program->stall.ratio)) {
        struct json_object *stall = gf_json_add(object, "memory_stall", gf_json_object());
        gf_json_add_number(stall, "ratio", program->stall.ratio);
        gf_json_add_text(stall, "kind", program->stall.kind);
        gf_report_add_stall_parts(stall, &program->stall);
    }
    gf_json_add_ns(object, "compile_ns", program->compile_ns);
    gf_json_add_ns(object, "link_ns", program->link_ns);
    gf_json_add_integer(object, "links", program->links ? program->links : GF_ABSENT);

    struct json_object *shaders = gf_json_add(object, "shaders", gf_json_array());
    for (size_t member = 0; member < program->member_count; member++) {
        const struct gf_catalog_program *part = program->members[member];
        for (size_t i = 0; i < part->binary_count; i++) {
            if (!part->binaries[i].repeats_link)
                json_object_array_add(shaders, shader_json(part, &part->binaries[i]));
        }
    }
    return object;
}

void gf_catalog_print_json(FILE *out, const struct gf_catalog *catalog, size_t top)
{
    fputc('{', out);
    gf_notes_print_json(out, &catalog->notes);
    fputs(",\n\"rows\":[", out);
    for (size_t i = 0; i < GF_MIN(catalog->program_count, top); i++)
        gf_json_print_item(out, i, program_json(catalog->programs[i]));
    fputs("]}\n", out);
}

static struct json_object *with_amounts(struct json_object *object, struct gf_amounts amounts)
{
    gf_json_add_number(object, "before", amounts.before);
    gf_json_add_number(object, "after", amounts.after);
    gf_json_add_number(object, "change", gf_amounts_change(amounts));
    return object;
}

static struct json_object *with_effect(struct json_object *object, const struct gf_effect *effect)
{
    gf_json_add_number(object, "share", effect->share);
    gf_json_add_number(object, "measured", effect->measured);
    gf_json_add_number(object, "measured_share", effect->measured_share);
    return object;
}

/* A list that --top may have cut, with its full length. */
static struct json_object *open_list(struct json_object *list, size_t count)
{
    gf_json_add_integer(list, "count", (int64_t)count);
    return gf_json_add(list, "shaders", gf_json_array());
}

static struct json_object *changes_json(const struct gf_shader_changes *changes, size_t top)
{
    struct json_object *list = gf_json_object(), *shaders = open_list(list, changes->count);
    for (size_t i = 0; i < GF_MIN(changes->count, top); i++) {
        const struct gf_shader_pair *shader = changes->of[i].shader;
        json_object_array_add(shaders, with_amounts(named_shader(shader->program, shader->before),
                                                    changes->of[i].values));
    }
    return list;
}

static struct json_object *unmatched_json(const struct gf_shader_pairs *pairs, size_t top)
{
    struct json_object *list = gf_json_object(), *shaders = open_list(list, pairs->count);
    for (size_t i = 0; i < GF_MIN(pairs->count, top); i++) {
        const struct gf_shader_pair *pair = &pairs->of[i];
        json_object_array_add(
            shaders, shader_json(pair->program, pair->before ? pair->before : pair->after));
    }
    return list;
}

static struct json_object *statistic_json(const struct gf_statistic_change *statistic, size_t top)
{
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "name", statistic->name);
    gf_json_add(object, "shared", with_amounts(gf_json_object(), statistic->shared));
    gf_json_add(object, "affected", with_amounts(gf_json_object(), statistic->affected));
    gf_json_add_number(object, "weighted", statistic->weighted);
    with_effect(object, &statistic->effect);
    gf_json_add(object, "helped", changes_json(&statistic->helped, top));
    gf_json_add(object, "hurt", changes_json(&statistic->hurt, top));
    return object;
}

static struct json_object *program_change_json(const struct gf_comparison *comparison,
                                               const struct gf_program_change *program)
{
    struct json_object *object = named_program(program->program);
    gf_json_add_number(object, "share", program->program->share);
    struct gf_amounts whole_ns = {round(program->frame_ns.before), round(program->frame_ns.after)};
    if (!isnan(whole_ns.before))
        gf_json_add(object, "gpu_ns", with_amounts(gf_json_object(), whole_ns));
    struct json_object *stats = gf_json_add(object, "stats", gf_json_object());
    for (size_t i = 0; i < comparison->statistic_count; i++) {
        const char *name = comparison->statistics[i].name;
        struct gf_amounts sums;
        if (gf_program_change_sum(program, name, &sums))
            gf_json_add(stats, name, with_amounts(gf_json_object(), sums));
    }
    return object;
}

static void print_member(FILE *out, const char *key, struct json_object *value)
{
    fprintf(out, ",\n\"%s\":", key);
    gf_json_print(out, value);
}

void gf_comparison_print_json(FILE *out, const struct gf_comparison *comparison, size_t top)
{
    fputc('{', out);
    gf_notes_print_json(out, &comparison->notes);
    print_member(out, "affected", with_effect(gf_json_object(), &comparison->affected));
    print_member(out, "unaffected", with_effect(gf_json_object(), &comparison->unaffected));
    print_member(out, "lost", unmatched_json(&comparison->lost, top));
    print_member(out, "gained", unmatched_json(&comparison->gained, top));
    fputs(",\n\"statistics\":[", out);
    for (size_t i = 0; i < comparison->statistic_count; i++)
        gf_json_print_item(out, i, statistic_json(&comparison->statistics[i], top));
    fputs("],\n\"rows\":[", out);
    for (size_t i = 0, count = 0; i < comparison->program_count && count < top; i++) {
        const struct gf_program_change *program = &comparison->programs[i];
        if (program->is_affected)
            gf_json_print_item(out, count++, program_change_json(comparison, program));
    }
    fputs("]}\n", out);
}
