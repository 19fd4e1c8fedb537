/* A record and everything that it points to, in one block. A block cannot be moved. */
#pragma once

#include "output/layout.h"

struct gf_entry {
    uint32_t size; /* of the whole block; a multiple of GF_QUEUE_ALIGNMENT */
    enum gf_line_type type;
    uint64_t record[];
};

/* Gives a lasting string in place of any, for a reader, whose strings last only as long as a line.
 */
struct gf_text_keeper {
    const char *(*keep)(void *data, const char *text, enum gf_field_kind kind);
    void *data;
};

/* With a `keeper` the block holds no strings. It may be NULL. */
size_t gf_entry_size(enum gf_line_type type, const void *record,
                     const struct gf_text_keeper *keeper);

/* Fills a block of the size that gf_entry_size gave. */
void gf_entry_init(struct gf_entry *entry, enum gf_line_type type, const void *record,
                   const struct gf_text_keeper *keeper);

/* The context that a context, draw, op, pass, frame or context-gone record is about. */
uint32_t gf_record_context(enum gf_line_type type, const void *record);
