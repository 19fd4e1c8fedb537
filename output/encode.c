#include "output/encode.h"

#include <json.h>

#include "output/utf8.h"
#include "preload/process.h"

/* Below here NULL means "leave it out", so a failed allocation is noted on the side. */
static json_object *checked(struct gf_encoder *encoder, json_object *value)
{
    encoder->out_of_memory |= !value;
    return value;
}

static json_object *new_number(struct gf_encoder *encoder, int64_t number, int64_t least)
{
    if (number < least)
        return NULL;
    return json_object_set_int64(encoder->old_value, number)
               ? encoder->old_value
               : checked(encoder, json_object_new_int64(number));
}

static json_object *new_string(struct gf_encoder *encoder, const char *text)
{
    json_object *old = encoder->old_value;
    bool fits = *text && (size_t)json_object_get_string_len(old) == strlen(text);
    return fits && json_object_set_string(old, text)
               ? old
               : checked(encoder, json_object_new_string(text));
}

static json_object *new_real(struct gf_encoder *encoder, double number, int digits)
{
    if (!isfinite(number))
        return NULL;
    char text[32];
    snprintf(text, sizeof(text), "%.*g", digits, number);
    return checked(encoder, json_object_new_double_s(number, text));
}

static json_object *new_boolean(struct gf_encoder *encoder, bool is_written, bool value)
{
    return is_written ? checked(encoder, json_object_new_boolean(value)) : NULL;
}

static json_object *new_text(struct gf_encoder *encoder, const char *text)
{
    if (!text)
        return NULL;
    char *repaired = NULL;
    text = gf_utf8_repair(text, &repaired);
    json_object *value = text ? new_string(encoder, text) : checked(encoder, NULL);
    free(repaired);
    return value;
}

static json_object *new_hex(struct gf_encoder *encoder, uint64_t number, int digits)
{
    if (!number)
        return NULL;
    char text[17];
    snprintf(text, sizeof(text), "%0*" PRIx64, digits, number);
    return new_string(encoder, text);
}

#define NEW_KEY (JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT)

/* Takes over `value`. With no `key`, `parent` is an array. */
static void add(struct gf_encoder *encoder, json_object *parent, const char *key,
                json_object *value, unsigned options)
{
    if (value && (!parent || (key ? json_object_object_add_ex(parent, key, value, options)
                                  : json_object_array_add(parent, value)) != 0)) {
        json_object_put(value);
        encoder->out_of_memory = true;
    }
}

/* NOLINTBEGIN(misc-no-recursion): the layouts are a few levels deep, whatever the input. */
static json_object *new_value(struct gf_encoder *encoder, const struct gf_field *field,
                              const void *record);

/* Most structs of most lines give no keys, so `object` is NULL until one does. */
static json_object *add_fields(struct gf_encoder *encoder, json_object *object,
                               const struct gf_layout *layout, size_t first, const void *record)
{
    for (size_t i = first; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        if (field->kind == GF_FIELD_INLINE) {
            object = add_fields(encoder, object, field->layout, 0, gf_field_in(field, record));
            continue;
        }
        json_object *value = new_value(encoder, field, record);
        if (value && !object)
            object = checked(encoder, json_object_new_object());
        add(encoder, object, field->key, value, NEW_KEY);
    }
    return object;
}

static json_object *new_struct(struct gf_encoder *encoder, const struct gf_layout *layout,
                               size_t first, const void *record)
{
    if (layout->choose && !(layout = layout->choose(record)))
        return NULL;
    if (!layout->fields[first].key)
        return new_value(encoder, &layout->fields[first], record);
    return add_fields(encoder, NULL, layout, first, record);
}

static void add_named_item(struct gf_encoder *encoder, json_object *dictionary,
                           const struct gf_layout *layout, const void *item)
{
    const char *name = *(const char *const *)gf_field_in(&layout->fields[0], item);
    if (!name)
        return;
    char *repaired = NULL;
    name = gf_utf8_repair(name, &repaired);
    bool outlives_line = layout->fields[0].kind != GF_FIELD_TEXT && !repaired;
    if (name)
        add(encoder, dictionary, name, new_struct(encoder, layout, 1, item),
            outlives_line ? JSON_C_OBJECT_KEY_IS_CONSTANT : 0);
    else
        encoder->out_of_memory = true;
    free(repaired);
}

static json_object *new_items(struct gf_encoder *encoder, const struct gf_field *field,
                              const void *record)
{
    const unsigned char *item;
    memcpy(&item, gf_field_in(field, record), sizeof(item));
    size_t count = gf_field_item_count(field, record);
    if (!item || !count)
        return NULL;

    bool is_list = field->kind == GF_FIELD_LIST;
    json_object *all =
        checked(encoder, is_list ? json_object_new_array() : json_object_new_object());
    for (size_t i = 0; all && i < count; i++, item += field->layout->size) {
        if (is_list)
            add(encoder, all, NULL, new_struct(encoder, field->layout, 0, item), 0);
        else
            add_named_item(encoder, all, field->layout, item);
    }
    return all;
}

static json_object *new_value(struct gf_encoder *encoder, const struct gf_field *field,
                              const void *record)
{
    const void *member = gf_field_in(field, record);
#define AS(type) (*(type const *)member)
    switch (field->kind) {
    case GF_FIELD_NUMBER:
    case GF_FIELD_READING:
        return new_number(encoder, AS(int64_t), 0);
    case GF_FIELD_TALLY:
        return new_number(encoder, AS(int64_t), 1);
    case GF_FIELD_MOMENT:
        return new_number(encoder, AS(int64_t) - gf_process()->origin_ns, 0);
    case GF_FIELD_SIZE:
        return new_number(encoder, AS(int), 1);
    case GF_FIELD_SERIAL:
        return new_number(encoder, AS(uint32_t), 1);
    case GF_FIELD_SEVERAL:
        return new_number(encoder, AS(uint32_t), 2);
    case GF_FIELD_ADDRESS:
        return checked(encoder, json_object_new_uint64(AS(uint64_t)));
    case GF_FIELD_ID:
        return new_hex(encoder, AS(uint32_t), 8);
    case GF_FIELD_HASH:
        return new_hex(encoder, AS(uint64_t), 16);
    case GF_FIELD_RATIO:
        return AS(double) >= 0 ? new_real(encoder, AS(double), 4) : NULL;
    case GF_FIELD_REAL:
        return new_real(encoder, AS(double), 15);
    case GF_FIELD_BOOLEAN:
        return new_boolean(encoder, true, AS(bool));
    case GF_FIELD_FLAG:
        return new_boolean(encoder, AS(bool), true);
    case GF_FIELD_DENIAL:
        return new_boolean(encoder, AS(bool), false);
    case GF_FIELD_WORD:
        return *field->words[AS(unsigned)] ? new_text(encoder, field->words[AS(unsigned)]) : NULL;
    case GF_FIELD_LASTING:
    case GF_FIELD_STALL_KIND:
    case GF_FIELD_TEXT:
        return new_text(encoder, AS(const char *));
    case GF_FIELD_OBJECT:
    case GF_FIELD_INLINE:
        return new_struct(encoder, field->layout, 0, member);
    case GF_FIELD_LIST:
    case GF_FIELD_DICTIONARY:
        return new_items(encoder, field, record);
    }
#undef AS
    return NULL;
}

static const char *key_at(const struct gf_encoder *encoder,
                          const struct json_object_iterator *place)
{
    struct json_object_iterator end = json_object_iter_end(encoder->line);
    return json_object_iter_equal(place, &end) ? NULL : json_object_iter_peek_name(place);
}

static void cut_line(struct gf_encoder *encoder, struct json_object_iterator *place)
{
    for (const char *key; (key = key_at(encoder, place));) {
        json_object_iter_next(place);
        json_object_object_del(encoder->line, key);
    }
}

/* Building a line takes as long as printing it, so the last is kept as far as this one is like it.
 */
static void refill_line(struct gf_encoder *encoder, struct json_object_iterator *place,
                        const struct gf_layout *layout, const void *record)
{
    for (size_t i = 0; i < layout->field_count; i++) {
        const struct gf_field *field = &layout->fields[i];
        if (field->kind == GF_FIELD_INLINE) {
            refill_line(encoder, place, field->layout, gf_field_in(field, record));
            continue;
        }
        encoder->old_value =
            key_at(encoder, place) == field->key ? json_object_iter_peek_value(place) : NULL;
        json_object *value = new_value(encoder, field, record);
        if (value != encoder->old_value) {
            cut_line(encoder, place);
            add(encoder, encoder->line, field->key, value, NEW_KEY);
        } else if (value) {
            json_object_iter_next(place);
        }
    }
}
/* NOLINTEND(misc-no-recursion) */

struct json_object *gf_encode_part(const struct gf_layout *layout, const void *part)
{
    return new_struct(&(struct gf_encoder){0}, layout, 0, part);
}

static void begin_line(struct gf_encoder *encoder, enum gf_line_type type)
{
    gf_encoder_finish(encoder);
    encoder->type = type;
    encoder->line = checked(encoder, json_object_new_object());
    if (encoder->line)
        add(encoder, encoder->line, "type", new_text(encoder, gf_line_layouts[type].type), NEW_KEY);
}

const char *gf_encode(struct gf_encoder *encoder, enum gf_line_type type, const void *record,
                      size_t *length)
{
    if (!encoder->line || encoder->type != type || encoder->out_of_memory)
        begin_line(encoder, type);
    if (encoder->out_of_memory)
        return NULL;
    struct json_object_iterator place = json_object_iter_begin(encoder->line);
    json_object_iter_next(&place);
    refill_line(encoder, &place, gf_line_layouts[type].layout, record);
    cut_line(encoder, &place);
    if (encoder->out_of_memory)
        return NULL;
    return json_object_to_json_string_length(encoder->line, JSON_C_TO_STRING_NOSLASHESCAPE, length);
}

void gf_encoder_finish(struct gf_encoder *encoder)
{
    json_object_put(encoder->line);
    *encoder = (struct gf_encoder){0};
}
