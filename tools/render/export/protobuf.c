#include "tools/render/export/protobuf.h"

#include <endian.h>

#define MAX_VARINT_BYTES 10

enum wire_type {
    WIRE_VARINT,
    WIRE_FIXED64,
    WIRE_LENGTH,
};

static void append(struct gf_protobuf *message, const void *bytes, size_t size)
{
    if (!message->bytes || message->size + size > message->capacity) {
        message->capacity = 2 * (message->size + size) + 1;
        message->bytes = gf_need(realloc(message->bytes, message->capacity));
    }
    memcpy(message->bytes + message->size, bytes, size);
    message->size += size;
}

/* Returns its size. */
static size_t encode_varint(unsigned char bytes[MAX_VARINT_BYTES], uint64_t value)
{
    size_t size = 0;
    for (; value > 0x7f; value >>= 7)
        bytes[size++] = 0x80 | (value & 0x7f);
    bytes[size] = value;
    return size + 1;
}

static void append_varint(struct gf_protobuf *message, uint64_t value)
{
    unsigned char bytes[MAX_VARINT_BYTES];
    append(message, bytes, encode_varint(bytes, value));
}

static void append_tag(struct gf_protobuf *message, int field, enum wire_type type)
{
    append_varint(message, (uint64_t)field << 3 | type);
}

void gf_protobuf_integer(struct gf_protobuf *message, int field, int64_t value)
{
    append_tag(message, field, WIRE_VARINT);
    append_varint(message, (uint64_t)value);
}

void gf_protobuf_double(struct gf_protobuf *message, int field, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof(bits));
    bits = htole64(bits);
    append_tag(message, field, WIRE_FIXED64);
    append(message, &bits, sizeof(bits));
}

void gf_protobuf_text(struct gf_protobuf *message, int field, const char *text)
{
    if (!text)
        return;
    size_t start = gf_protobuf_open(message, field);
    append(message, text, strlen(text));
    gf_protobuf_close(message, start);
}

size_t gf_protobuf_open(struct gf_protobuf *message, int field)
{
    append_tag(message, field, WIRE_LENGTH);
    return message->size;
}

/* The length goes first, so the body makes way for it. */
void gf_protobuf_close(struct gf_protobuf *message, size_t start)
{
    unsigned char length[MAX_VARINT_BYTES];
    size_t body_size = message->size - start, length_size = encode_varint(length, body_size);
    append(message, length, length_size);
    memmove(message->bytes + start + length_size, message->bytes + start, body_size);
    memcpy(message->bytes + start, length, length_size);
}
