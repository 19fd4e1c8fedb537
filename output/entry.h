/* A record and everything that it points to, in one block. A block cannot be moved. */
#pragma once

#include "output/layout.h"

struct gf_entry {
    uint32_t size; /* of the whole block; a multiple of GF_QUEUE_ALIGNMENT */
    enum gf_line_type type;
    uint64_t record[];
};

size_t gf_entry_size(enum gf_line_type type, const void *record);

/* Fills a block of the size that gf_entry_size gave. */
void gf_entry_init(struct gf_entry *entry, enum gf_line_type type, const void *record);

/* The context that a context, draw, op, pass, frame or context-gone record is about. */
uint32_t gf_record_context(enum gf_line_type type, const void *record);
