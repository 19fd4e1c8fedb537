/* Short ways to read and build json-c objects, in which a missing key means "not measured". */
#pragma once

#include <json-c/json.h>

#include "tools/util/cli.h"

/* All take a NULL object. A key that is missing or of another type gives NULL, or GF_ABSENT. */
struct json_object *gf_json_get(const struct json_object *object, const char *key,
                                enum json_type type);
const char *gf_json_text(const struct json_object *object, const char *key);
int64_t gf_json_integer(const struct json_object *object, const char *key);

/* The length of an array; 0 for anything else. */
size_t gf_json_length(const struct json_object *array);

struct json_object *gf_json_object(void);
struct json_object *gf_json_array(void);
struct json_object *gf_json_id(uint32_t id); /* A draw's */

/* Takes over `value` and returns it. */
struct json_object *gf_json_add(struct json_object *object, const char *key,
                                struct json_object *value);

/* These add nothing for NULL, a negative integer, a number that is not finite, or false. */
void gf_json_add_text(struct json_object *object, const char *key, const char *text);
void gf_json_add_integer(struct json_object *object, const char *key, int64_t value);
void gf_json_add_number(struct json_object *object, const char *key, double value);
void gf_json_add_flag(struct json_object *object, const char *key, bool value);
/* Text, unless it is empty. */
void gf_json_add_words(struct json_object *object, const char *key, const char *words);
/* A time, rounded to whole nanoseconds. */
void gf_json_add_ns(struct json_object *object, const char *key, double ns);
/* A draw's id (8 digits) or a program's hash (16), unless it is 0. */
void gf_json_add_hex(struct json_object *object, const char *key, uint64_t value, int digits);

/* Writes `object` with no line breaks, and frees it. Returns the bytes written. */
size_t gf_json_print(FILE *out, struct json_object *object);
/* The same for item `index` of an array that is open, on a line of its own. */
size_t gf_json_print_item(FILE *out, size_t index, struct json_object *item);
