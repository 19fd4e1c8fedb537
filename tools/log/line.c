#include "tools/log/line.h"

#include <float.h>
#include <limits.h>

/* Leaves room to add a few values without overflow. As a time it is 36 years. */
#define MAX_INTEGER (INT64_C(1) << 60)
#define MAX_RATIO 1e6

struct gf_line_items {
    struct gf_line_items *next;
    uint64_t bytes[];
};

/* A bad value reads as absent. */
struct decoder {
    struct gf_line *line;
    bool is_strict; /* Else only a vital key or a hash spoils the line. */
    const char *bad_key;
};

/* Keys mostly come in the layout's order, so the one after the last is tried before a search. */
struct members {
    const struct json_object *object;
    const struct lh_entry *next;
};

static struct members members_of(const struct json_object *object)
{
    return (struct members){object, object ? lh_table_head(json_object_get_object(object)) : NULL};
}

static struct json_object *take(struct members *members, const char *key)
{
    const struct lh_entry *entry = members->next;
    if (!entry)
        return NULL;
    if (strcmp(lh_entry_k(entry), key) != 0)
        return json_object_object_get(members->object, key);
    members->next = lh_entry_next(entry);
    return lh_entry_v(entry);
}

/* Tools such as jq rewrite integers as 1e+17, so any number will do for one. */
static bool is_in_range(const struct json_object *value, double low, double high)
{
    if (!json_object_is_type(value, json_type_int) && !json_object_is_type(value, json_type_double))
        return false;
    double number = json_object_get_double(value);
    return number >= low && number <= high;
}

static bool is_hex(struct json_object *value, int max_digits)
{
    if (!json_object_is_type(value, json_type_string))
        return false;
    const char *digits = json_object_get_string(value);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    return length && length <= (size_t)max_digits && !digits[length];
}

static bool is_sound(struct json_object *value, enum gf_field_kind kind)
{
    switch (kind) {
    case GF_FIELD_NUMBER:
    case GF_FIELD_TALLY:
    case GF_FIELD_MOMENT:
        return is_in_range(value, 0, (double)MAX_INTEGER);
    case GF_FIELD_READING:
        return is_in_range(value, 0, (double)INT64_MAX);
    case GF_FIELD_ADDRESS:
        return is_in_range(value, 0, (double)UINT64_MAX);
    case GF_FIELD_SIZE:
    case GF_FIELD_SERIAL:
    case GF_FIELD_SEVERAL:
        return is_in_range(value, kind == GF_FIELD_SEVERAL, INT_MAX);
    case GF_FIELD_RATIO:
        return is_in_range(value, 0, MAX_RATIO);
    case GF_FIELD_REAL:
        return is_in_range(value, -DBL_MAX, DBL_MAX);
    case GF_FIELD_ID:
    case GF_FIELD_HASH:
        return is_hex(value, kind == GF_FIELD_ID ? 8 : 16);
    case GF_FIELD_BOOLEAN:
    case GF_FIELD_FLAG:
    case GF_FIELD_DENIAL:
        return json_object_is_type(value, json_type_boolean);
    case GF_FIELD_OBJECT:
    case GF_FIELD_DICTIONARY:
        return json_object_is_type(value, json_type_object);
    case GF_FIELD_LIST:
        return json_object_is_type(value, json_type_array);
    default:
        return json_object_is_type(value, json_type_string);
    }
}

/* Returns `value`, or NULL if it is bad. */
static inline struct json_object *checked(struct decoder *decoder, struct json_object *value,
                                          const struct gf_field *field, const char *key)
{
    bool is_good = value && is_sound(value, field->kind);
    bool is_strict = decoder->is_strict || field->kind == GF_FIELD_HASH;
    if (!is_good && (field->presence == GF_VITAL || (value && is_strict)))
        decoder->bad_key = key;
    return is_good ? value : NULL;
}

/* A word from a later version counts as the first of `words`. */
static unsigned word_index(const char *const *words, const char *word)
{
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0)
            return i;
    }
    return 0;
}

#define AS(type) (*(type *)member)

/* Records start from zero, which is how the other kinds are absent. */
static void set_absent(void *member, enum gf_field_kind kind)
{
    if (kind == GF_FIELD_NUMBER || kind == GF_FIELD_READING || kind == GF_FIELD_MOMENT ||
        kind == GF_FIELD_ADDRESS)
        AS(int64_t) = GF_ABSENT;
    else if (kind == GF_FIELD_SEVERAL)
        AS(uint32_t) = 1;
    else if (kind == GF_FIELD_RATIO)
        AS(double) = -1;
}

static void set_scalar(void *member, const struct gf_field *field, struct json_object *value)
{
    switch (field->kind) {
    case GF_FIELD_NUMBER:
    case GF_FIELD_READING:
    case GF_FIELD_TALLY:
    case GF_FIELD_MOMENT:
    case GF_FIELD_ADDRESS:
        AS(int64_t) = json_object_get_int64(value);
        break;
    case GF_FIELD_SIZE:
    case GF_FIELD_SERIAL:
    case GF_FIELD_SEVERAL:
        AS(int) = json_object_get_int(value);
        break;
    case GF_FIELD_ID:
        AS(uint32_t) = strtoul(json_object_get_string(value), NULL, 16);
        break;
    case GF_FIELD_HASH:
        AS(uint64_t) = strtoull(json_object_get_string(value), NULL, 16);
        break;
    case GF_FIELD_RATIO:
    case GF_FIELD_REAL:
        AS(double) = json_object_get_double(value);
        break;
    case GF_FIELD_BOOLEAN:
    case GF_FIELD_FLAG:
    case GF_FIELD_DENIAL:
        AS(bool) = json_object_get_boolean(value) != (field->kind == GF_FIELD_DENIAL);
        break;
    case GF_FIELD_WORD:
        AS(unsigned) = word_index(field->words, json_object_get_string(value));
        break;
    default:
        AS(const char *) = json_object_get_string(value);
    }
}

static void *new_items(struct gf_line *line, size_t size)
{
    struct gf_line_items *items = gf_new(1, sizeof(*items) + size);
    items->next = line->items;
    line->items = items;
    return items->bytes;
}

/* NOLINTBEGIN(misc-no-recursion): the layouts are a few levels deep, whatever the input. */
static void decode_fields(struct decoder *decoder, struct members *members,
                          const struct gf_layout *layout, size_t first, char *record);

/* `first` is 1 in a dictionary. Returns false if the item is a bare value that is absent. */
static bool decode_item(struct decoder *decoder, const struct gf_field *of, size_t first,
                        struct json_object *value, char *item)
{
    const struct gf_field *bare = &of->layout->fields[first];
    if (bare->key) {
        struct members members =
            members_of(json_object_is_type(value, json_type_object) ? value : NULL);
        decode_fields(decoder, &members, of->layout, first, item);
        return true;
    }
    value = checked(decoder, value, bare, of->key);
    if (value)
        set_scalar(item + bare->offset, bare, value);
    return value;
}

static void decode_items(struct decoder *decoder, const struct gf_field *field,
                         struct json_object *all, char *record)
{
    bool is_list = field->kind == GF_FIELD_LIST;
    size_t length = is_list ? gf_json_length(all) : (size_t)json_object_object_length(all);
    size_t size = field->layout->size, count = 0;
    char *items = new_items(decoder->line, GF_MIN(length, GF_LINE_MAX_ITEMS) * size);
    const struct lh_entry *entry = is_list ? NULL : members_of(all).next;
    for (size_t i = 0; i < length && count < GF_LINE_MAX_ITEMS; i++) {
        char *item = items + count * size;
        struct json_object *value = entry ? lh_entry_v(entry) : json_object_array_get_idx(all, i);
        if (entry) {
            *(const char **)(item + field->layout->fields[0].offset) = lh_entry_k(entry);
            entry = lh_entry_next(entry);
        }
        count += decode_item(decoder, field, !is_list, value, item);
    }
    memcpy(record + field->offset, &items, sizeof(items));
    memcpy(record + field->count_offset, &count, sizeof(count));
}

static void decode_fields(struct decoder *decoder, struct members *members,
                          const struct gf_layout *layout, size_t first, char *record)
{
    for (size_t i = first; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        char *member = record + field->offset;
        if (field->kind == GF_FIELD_INLINE) {
            decode_fields(decoder, members, field->layout, 0, member);
            continue;
        }
        struct json_object *value = checked(decoder, take(members, field->key), field, field->key);
        if (field->kind == GF_FIELD_OBJECT) {
            struct members inner = members_of(value);
            decode_fields(decoder, &inner, field->layout, 0, member);
        } else if (!value) {
            set_absent(member, field->kind);
        } else if (field->layout) {
            decode_items(decoder, field, value, record);
        } else {
            set_scalar(member, field, value);
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

static void place(struct gf_line *line, uint32_t context, int64_t frame,
                  struct gf_measures *measures)
{
    line->context_serial = context;
    line->frame_number = frame;
    line->measures = measures;
    if (measures && (measures->memory_stall.ratio < 0 || !measures->memory_stall.source))
        measures->memory_stall.kind = NULL;
}

static void conclude(struct gf_line *line)
{
    struct gf_frame_record *frame = &line->frame.record;
    if (line->type == GF_LINE_DRAW || line->type == GF_LINE_OP) {
        line->work.is_op = line->type == GF_LINE_OP;
        place(line, line->work.context, line->work.frame, &line->work.measures);
    } else if (line->type == GF_LINE_PASS) {
        place(line, line->pass.context, line->pass.frame, &line->pass.measures);
    } else if (line->type == GF_LINE_FRAME) {
        place(line, frame->context, frame->frame, &frame->measures);
    } else if (line->type == GF_LINE_PICTURE) {
        line->picture.box_count = line->picture.box_count == 4 ? 4 : 0;
        place(line, line->picture.context, line->picture.frame, NULL);
    } else {
        place(line, line->type == GF_LINE_CONTEXT ? line->context.context : 0, GF_ABSENT, NULL);
    }
}

const char *gf_line_decode(struct gf_line *line)
{
    const char *name = gf_json_text(line->json, "type");
    if (!name)
        return "type";
    line->type = 0;
    while (gf_line_layouts[line->type].type && strcmp(name, gf_line_layouts[line->type].type) != 0)
        line->type++;
    line->is_known = gf_line_layouts[line->type].type;
    if (!line->is_known)
        return NULL;

    /* A wrong figure would be believed, but a description is of use with a part missing. */
    bool has_figures = line->type == GF_LINE_PROGRAM ||
                       (line->type >= GF_LINE_DRAW && line->type <= GF_LINE_PICTURE);
    struct decoder decoder = {line, has_figures};
    const struct gf_layout *layout = gf_line_layouts[line->type].layout;
    struct members members = members_of(line->json);
    take(&members, "type");
    decode_fields(&decoder, &members, layout, 0, memset(gf_line_record(line), 0, layout->size));
    conclude(line);
    return decoder.bad_key;
}

void gf_line_finish(struct gf_line *line)
{
    json_object_put(line->json);
    while (line->items) {
        struct gf_line_items *next = line->items->next;
        free(line->items);
        line->items = next;
    }
}

const char *gf_variable_value(const struct gf_variable *variables, size_t count, const char *name)
{
    const struct gf_variable *variable = GF_FIND_NAMED(variables, count, name);
    return variable ? variable->value : NULL;
}

bool gf_line_is_link(const struct gf_line *line)
{
    return line->type == GF_LINE_PROGRAM &&
           (line->program.link_ns != GF_ABSENT || line->program.compile_ns != GF_ABSENT);
}

int64_t gf_run_origin_ns(const struct gf_run_record *run)
{
    int64_t s = run->origin.s, ns = run->origin.ns;
    bool is_known =
        run->format && s >= 0 && s < MAX_INTEGER / GF_NS_PER_S && ns >= 0 && ns < GF_NS_PER_S;
    return is_known ? s * GF_NS_PER_S + ns : GF_ABSENT;
}
