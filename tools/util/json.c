#include "tools/util/json.h"

#include "tools/util/text.h"

struct json_object *gf_json_get(const struct json_object *object, const char *key,
                                enum json_type type)
{
    struct json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

const char *gf_json_text(const struct json_object *object, const char *key)
{
    return json_object_get_string(gf_json_get(object, key, json_type_string));
}

int64_t gf_json_integer(const struct json_object *object, const char *key)
{
    const struct json_object *value = gf_json_get(object, key, json_type_int);
    if (!value)
        value = gf_json_get(object, key, json_type_double);
    return value ? GF_MAX(json_object_get_int64(value), GF_ABSENT) : GF_ABSENT;
}

size_t gf_json_length(const struct json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

struct json_object *gf_json_object(void)
{
    return gf_need(json_object_new_object());
}

struct json_object *gf_json_array(void)
{
    return gf_need(json_object_new_array());
}

struct json_object *gf_json_id(uint32_t id)
{
    return gf_need(json_object_new_string(gf_brief("%08" PRIx32, id).text));
}

struct json_object *gf_json_add(struct json_object *object, const char *key,
                                struct json_object *value)
{
    return gf_need(json_object_object_add(object, key, value) == 0 ? value : NULL);
}

void gf_json_add_text(struct json_object *object, const char *key, const char *text)
{
    if (text)
        gf_json_add(object, key, json_object_new_string(text));
}

void gf_json_add_words(struct json_object *object, const char *key, const char *words)
{
    gf_json_add_text(object, key, *words ? words : NULL);
}

void gf_json_add_integer(struct json_object *object, const char *key, int64_t value)
{
    if (value >= 0)
        gf_json_add(object, key, json_object_new_int64(value));
}

void gf_json_add_number(struct json_object *object, const char *key, double value)
{
    if (isfinite(value))
        gf_json_add(object, key, json_object_new_double_s(value, gf_brief("%.10g", value).text));
}

void gf_json_add_flag(struct json_object *object, const char *key, bool value)
{
    if (value)
        gf_json_add(object, key, json_object_new_boolean(true));
}

void gf_json_add_ns(struct json_object *object, const char *key, double ns)
{
    if (fabs(ns) < 0x1p63)
        gf_json_add(object, key, json_object_new_int64(llround(ns)));
}

void gf_json_add_hex(struct json_object *object, const char *key, uint64_t value, int digits)
{
    if (value)
        gf_json_add_text(object, key, gf_brief("%0*" PRIx64, digits, value).text);
}

size_t gf_json_print(FILE *out, struct json_object *object)
{
    size_t length;
    fputs(json_object_to_json_string_length(object, JSON_C_TO_STRING_NOSLASHESCAPE, &length), out);
    json_object_put(object);
    return length;
}

size_t gf_json_print_item(FILE *out, size_t index, struct json_object *item)
{
    fputs(index ? ",\n" : "\n", out);
    return gf_json_print(out, item);
}
