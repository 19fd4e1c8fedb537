#include "tools/render/html/data.h"

#include <json-c/json_visit.h>
#include <stdarg.h>

#include "tools/util/text.h"

void gf_data_open(FILE *out, const char *id_format, ...)
{
    va_list arguments;
    va_start(arguments, id_format);
    fputs("<script type=\"application/json\" id=\"", out);
    vfprintf(out, id_format, arguments);
    fputs("\">", out);
    va_end(arguments);
}

void gf_data_close(FILE *out)
{
    fputs("</script>\n", out);
}

static void cut_text(struct json_object *json, size_t bytes)
{
    const char *text = json_object_get_string(json);
    bytes = gf_text_whole_bytes(text, bytes - strlen("…"));
    char *cut = gf_format("%.*s…", (int)bytes, text);
    json_object_set_string(json, cut);
    free(cut);
}

static int tame(struct json_object *json, int flags, struct json_object *parent, const char *key,
                size_t *index, void *text_bytes)
{
    (void)flags;
    (void)parent;
    (void)key;
    (void)index;
    if ((size_t)json_object_get_string_len(json) > *(size_t *)text_bytes)
        cut_text(json, *(size_t *)text_bytes);
    /* json-c reads and writes NaN and Infinity, which a browser refuses. */
    if (json_object_is_type(json, json_type_double) && !isfinite(json_object_get_double(json)))
        json_object_set_serializer(json, json_object_userdata_to_json_string, "null", NULL);
    return JSON_C_VISIT_RETURN_CONTINUE;
}

size_t gf_data_print(FILE *out, struct json_object *json, size_t text_bytes)
{
    json_c_visit(json, 0, tame, &text_bytes);
    const char *text = json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE);
    size_t written = 0;
    /* Both "</script>" and "<!--" begin with this, and JSON has it only in strings. */
    for (const char *bracket; *text; text = bracket + (*bracket != '\0')) {
        bracket = strchrnul(text, '<');
        written += fwrite(text, 1, bracket - text, out);
        written += *bracket ? fwrite("\\u003c", 1, strlen("\\u003c"), out) : 0;
    }
    json_object_put(json);
    return written;
}

size_t gf_data_print_item(FILE *out, size_t index, struct json_object *json)
{
    fputs(index ? ",\n" : "\n", out);
    return gf_data_print(out, json, GF_DATA_TEXT_BYTES);
}
