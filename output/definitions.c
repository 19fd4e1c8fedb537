#include "output/definitions.h"

#define MAX_BYTES ((size_t)3 << 20)
/* What the map and the allocator add to each line. */
#define OVERHEAD_BYTES 96

struct gf_definition {
    TAILQ_ENTRY(gf_definition) link;
    uint64_t key;
    enum gf_line_type type;
    size_t length;
    char line[];
};

static uint64_t key_for(enum gf_line_type type, uint64_t subject)
{
    return gf_hash_number(gf_hash_number(GF_HASH_SEED, type), subject);
}

uint64_t gf_shader_record_hash(const struct gf_shader_record *shader)
{
    uint64_t key = key_for(GF_LINE_SHADER, shader->program);
    key = gf_hash_text(key, shader->stage ? shader->stage : "");
    key = gf_hash_text(key, shader->variant ? shader->variant : "");
    key = gf_hash_text(key, shader->source ? shader->source : "");
    for (size_t i = 0; i < shader->stat_count; i++)
        key = gf_hash_bytes(key, &shader->stats[i].value, sizeof(shader->stats[i].value));
    return gf_hash_number(key, shader->at_draw);
}

static uint64_t key_of(enum gf_line_type type, const void *record)
{
    const struct gf_program_record *program = record;
    switch (type) {
    case GF_LINE_CONTEXT:
        return key_for(type, ((const struct gf_context_record *)record)->context);
    case GF_LINE_PROGRAM:
        return gf_hash_number(key_for(type, program->program),
                              program->label || program->samplers || program->uniforms);
    case GF_LINE_SHADER:
        return gf_shader_record_hash(record);
    case GF_LINE_SITE:
        return key_for(type, ((const struct gf_site_record *)record)->site);
    default:
        return key_for(type, 0);
    }
}

static void remove_key(struct gf_definitions *definitions, uint64_t key)
{
    struct gf_definition **found = gf_map_find(&definitions->by_key, key);
    if (!found)
        return;
    struct gf_definition *definition = *found;
    gf_map_remove(&definitions->by_key, key);
    TAILQ_REMOVE(&definitions->by_type[definition->type], definition, link);
    definitions->bytes -= definition->length + OVERHEAD_BYTES;
    free(definition);
}

static void forget_excess(struct gf_definitions *definitions)
{
    static const enum gf_line_type order[] = {GF_LINE_SHADER, GF_LINE_PROGRAM, GF_LINE_SITE,
                                              GF_LINE_CONTEXT};
    for (size_t i = 0; i < GF_COUNT(order); i++) {
        const struct gf_definition_list *list = &definitions->by_type[order[i]];
        while (definitions->bytes > MAX_BYTES && !TAILQ_EMPTY(list)) {
            remove_key(definitions, TAILQ_FIRST(list)->key);
            definitions->forgotten++;
        }
    }
}

void gf_definitions_init(struct gf_definitions *definitions)
{
    *definitions = (struct gf_definitions){.by_key = GF_MAP_OF(struct gf_definition *)};
    for (int type = 0; type < GF_DEFINITION_TYPES; type++)
        TAILQ_INIT(&definitions->by_type[type]);
}

void gf_definitions_finish(struct gf_definitions *definitions)
{
    size_t cursor = 0;
    for (struct gf_definition **each; (each = gf_map_next(&definitions->by_key, &cursor));)
        free(*each);
    gf_map_clear(&definitions->by_key);
}

void gf_definitions_keep(struct gf_definitions *definitions, enum gf_line_type type,
                         const void *record, const char *line, size_t length)
{
    uint64_t key = key_of(type, record);
    remove_key(definitions, key);
    struct gf_definition *definition = malloc(sizeof(*definition) + length);
    struct gf_definition **slot = definition ? gf_map_insert(&definitions->by_key, key) : NULL;
    if (!slot) {
        free(definition);
        definitions->forgotten++;
        return;
    }
    *slot = definition;
    *definition = (struct gf_definition){.key = key, .type = type, .length = length};
    memcpy(definition->line, line, length);
    TAILQ_INSERT_TAIL(&definitions->by_type[type], definition, link);
    definitions->bytes += length + OVERHEAD_BYTES;
    forget_excess(definitions);
}

void gf_definitions_remove_context(struct gf_definitions *definitions, uint32_t context)
{
    remove_key(definitions, key_for(GF_LINE_CONTEXT, context));
}

int64_t gf_definitions_repeat(struct gf_definitions *definitions, struct gf_file *file)
{
    int64_t missing = definitions->forgotten;
    definitions->forgotten = 0;
    for (int type = 0; type < GF_DEFINITION_TYPES; type++) {
        const struct gf_definition *each = TAILQ_FIRST(&definitions->by_type[type]);
        for (; each; each = TAILQ_NEXT(each, link))
            missing += !gf_file_append(file, each->line, each->length);
    }
    return missing;
}
