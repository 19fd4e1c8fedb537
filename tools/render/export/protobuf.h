/* Writes a protobuf message into memory. */
#pragma once

#include "tools/util/cli.h"

/* Start from {0}, and free `bytes`. Setting `size` to 0 starts another message. */
struct gf_protobuf {
    unsigned char *bytes;
    size_t size;
    size_t capacity;
};

/* For every integer type that is a plain varint, and for enums and bools. */
void gf_protobuf_integer(struct gf_protobuf *message, int field, int64_t value);
void gf_protobuf_double(struct gf_protobuf *message, int field, double value);
/* Adds nothing for NULL. */
void gf_protobuf_text(struct gf_protobuf *message, int field, const char *text);

/* What is added between these is the field's own message. `start` is what the first returned. */
size_t gf_protobuf_open(struct gf_protobuf *message, int field);
void gf_protobuf_close(struct gf_protobuf *message, size_t start);
