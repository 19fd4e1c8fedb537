/* Turns records into JSON. Not thread-safe; the thread's locale must be "C". */
#pragma once

#include "output/layout.h"

/* Start from zero. */
struct gf_encoder {
    struct json_object *line; /* the latest, whose values the next of its type overwrites */
    enum gf_line_type type;
    struct json_object *old_value; /* that it has for the field in hand, or NULL */
    bool out_of_memory;
};

/* Returns the line without its newline, good until the next call, or NULL when out of memory. */
const char *gf_encode(struct gf_encoder *encoder, enum gf_line_type type, const void *record,
                      size_t *length);

void gf_encoder_finish(struct gf_encoder *encoder);

/* One struct of a record, as its line has it. NULL if it gives no keys. */
struct json_object *gf_encode_part(const struct gf_layout *layout, const void *part);
