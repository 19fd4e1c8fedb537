/* JSON inside an HTML page, written so that no text from a log can end its element. */
#pragma once

#include "tools/util/json.h"

/* Texts are cut at this length, except shader sources. */
#define GF_DATA_TEXT_BYTES 2000

/* An element that the page finds by its id. The id must not come from the log. */
void gf_data_open(FILE *out, const char *id_format, ...) GF_PRINTF(2);
void gf_data_close(FILE *out);

/*
 * Writes `json` and puts it. Texts longer than `text_bytes` are cut in place, with an ellipsis.
 * Returns the bytes written.
 */
size_t gf_data_print(FILE *out, struct json_object *json, size_t text_bytes);

/* The same for item `index` of an array, with its comma and the usual limit. */
size_t gf_data_print_item(FILE *out, size_t index, struct json_object *json);
