/* Prints docs/log.schema.json, from the layouts that the library writes by. */
#include <json.h>
#include <stdio.h>
#include <stdlib.h>

#include "output/layout.h"
#include "output/stall.h"

#define COLUMNS 100
#define COUNT "'type': 'integer', 'minimum': 0"
#define POSITIVE "'type': 'integer', 'minimum': 1"

static const char *const schemas[] = {
    [GF_FIELD_NUMBER] = COUNT,
    [GF_FIELD_READING] = COUNT,
    [GF_FIELD_TALLY] = POSITIVE,
    [GF_FIELD_MOMENT] = COUNT,
    [GF_FIELD_SIZE] = POSITIVE,
    [GF_FIELD_SERIAL] = POSITIVE,
    [GF_FIELD_SEVERAL] = "'type': 'integer', 'minimum': 2",
    [GF_FIELD_ADDRESS] = COUNT,
    [GF_FIELD_ID] = "'type': 'string', 'pattern': '^[0-9a-f]{8}$'",
    [GF_FIELD_HASH] = "'type': 'string', 'pattern': '^[0-9a-f]{16}$'",
    [GF_FIELD_RATIO] = "'type': 'number', 'minimum': 0",
    [GF_FIELD_REAL] = "'type': 'number'",
    [GF_FIELD_BOOLEAN] = "'type': 'boolean'",
    [GF_FIELD_FLAG] = "'const': true",
    [GF_FIELD_DENIAL] = "'const': false",
    [GF_FIELD_LASTING] = "'type': 'string'",
    [GF_FIELD_TEXT] = "'type': 'string'",
    [GF_FIELD_LIST] = "'type': 'array'",
    [GF_FIELD_DICTIONARY] = "'type': 'object'",
};

/* json-c reads single quotes, which spares the escapes. `members` may be NULL. */
static json_object *with(json_object *schema, const char *members)
{
    char text[1024];
    snprintf(text, sizeof(text), "{%s}", members ? members : "");
    json_object *more = json_tokener_parse(text);
    if (!more) {
        fprintf(stderr, "not JSON: %s\n", text);
        exit(EXIT_FAILURE);
    }
    json_object_object_foreach(more, key, value)
        json_object_object_add(schema, key, json_object_get(value));
    json_object_put(more);
    return schema;
}

/* Adds it from `create` if it is missing. */
static json_object *member(json_object *object, const char *key, json_object *(*create)(void))
{
    if (!json_object_object_get(object, key))
        json_object_object_add(object, key, create());
    return json_object_object_get(object, key);
}

static json_object *child(json_object *object, const char *key)
{
    return member(object, key, json_object_new_object);
}

static json_object *append(json_object *object, const char *key, json_object *item)
{
    json_object_array_add(member(object, key, json_object_new_array), item);
    return item;
}

static void append_word(json_object *object, const char *key, const char *word)
{
    append(object, key, json_object_new_string(word));
}

/* NOLINTBEGIN(misc-no-recursion): the layouts are a few levels deep. */
static void describe_field(json_object *schema, const struct gf_field *field);

static void add_properties(json_object *schema, const struct gf_layout *layout, size_t first)
{
    for (size_t i = first; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        if (field->kind == GF_FIELD_INLINE)
            add_properties(schema, field->layout, 0);
        else
            describe_field(child(child(schema, "properties"), field->key), field);
        if (field->presence != GF_OPTIONAL)
            append_word(schema, "required", field->key);
    }
}

static void describe_struct(json_object *schema, const struct gf_layout *layout, size_t first)
{
    if (layout->choose) {
        for (size_t i = 0; i < layout->field_count; i++)
            describe_struct(append(schema, "oneOf", json_object_new_object()),
                            layout->fields[i].layout, 0);
    } else if (!layout->fields[first].key) {
        describe_field(schema, &layout->fields[first]);
    } else {
        add_properties(with(schema, "'type': 'object', 'additionalProperties': false"), layout,
                       first);
    }
}

static void describe_field(json_object *schema, const struct gf_field *field)
{
    with(schema, schemas[field->kind]);
    for (const char *const *word = field->words ? field->words + !**field->words : NULL;
         word && *word; word++)
        append_word(schema, "enum", *word);
    if (field->kind == GF_FIELD_STALL_KIND) {
        for (const struct gf_stall_kind *kind = gf_stall_kinds; kind->name; kind++)
            append_word(schema, "enum", kind->name);
    } else if (field->kind == GF_FIELD_OBJECT) {
        describe_struct(schema, field->layout, 0);
    } else if (field->kind == GF_FIELD_LIST) {
        describe_struct(child(schema, "items"), field->layout, 0);
    } else if (field->kind == GF_FIELD_DICTIONARY) {
        describe_struct(child(schema, "additionalProperties"), field->layout, 1);
        if (field->layout->fields[0].kind == GF_FIELD_STALL_KIND)
            describe_field(child(schema, "propertyNames"), &field->layout->fields[0]);
    }
    with(schema, field->schema);
}

/* On one line if it fits after `column`, and else with a line for each member. */
static void print(json_object *value, int indent, int column)
{
    const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_SPACED |
                                                                 JSON_C_TO_STRING_NOSLASHESCAPE);
    bool is_object = text[0] == '{';
    if (column + strlen(text) < COLUMNS || (!is_object && strncmp(text, "[ {", 3) != 0)) {
        fputs(text, stdout);
        return;
    }
    struct lh_entry *entry = is_object ? lh_table_head(json_object_get_object(value)) : NULL;
    size_t count =
        is_object ? (size_t)json_object_object_length(value) : json_object_array_length(value);
    for (size_t i = 0; i < count; i++) {
        printf("%c\n", i ? ',' : text[0]);
        int used = printf("%*s", indent + 2, "");
        used += entry ? printf("\"%s\": ", (const char *)lh_entry_k(entry)) : 0;
        print(entry ? lh_entry_v(entry) : json_object_array_get_idx(value, i), indent + 2, used);
        entry = entry ? lh_entry_next(entry) : NULL;
    }
    printf("\n%*s%c", indent, "", is_object ? '}' : ']');
}
/* NOLINTEND(misc-no-recursion) */

static void allow_type(json_object *schema, const char *type)
{
    append_word(child(child(schema, "properties"), "type"), "enum", type);
}

int main(void)
{
    json_object *root =
        with(json_object_new_object(),
             "'$schema': 'https://json-schema.org/draft/2020-12/schema',"
             "'$comment': 'Generated from output/layout.c.',"
             "'title': 'One line of a gpuframe log, format 1',"
             "'description': 'What this version writes. Readers must skip unknown types and keys.',"
             "'type': 'object', 'required': ['type']");
    json_object *rule = NULL;
    for (const struct gf_line_layout *line = gf_line_layouts; line->type; line++) {
        bool is_like_previous = rule && line->layout == line[-1].layout;
        allow_type(root, line->type);
        if (!is_like_previous)
            rule = append(root, "allOf", json_object_new_object());
        allow_type(child(rule, "if"), line->type);
        allow_type(child(rule, "then"), line->type);
        if (!is_like_previous)
            describe_struct(child(rule, "then"), line->layout, 0);
    }
    print(root, 0, 0);
    putchar('\n');
    json_object_put(root);
    return EXIT_SUCCESS;
}
