/*
 * A ring of items of any size, each in one piece. Callers hold a lock around these functions, but
 * not while they read the items that gf_queue_peek gave them.
 */
#pragma once

#include <stddef.h>

#define GF_QUEUE_ALIGNMENT 8

/* Start with `bytes` and `capacity` set, both multiples of the alignment, and the rest 0. */
struct gf_queue {
    unsigned char *bytes;
    size_t capacity;
    size_t used;
    size_t head;    /* the oldest item */
    size_t tail;    /* past the newest */
    size_t wrap_at; /* where the older items end, if newer ones lie before them; else 0 */
};

/* Adds `size` bytes, a multiple of the alignment, unless more than `limit` would be in use. */
void *gf_queue_push(struct gf_queue *queue, size_t size, size_t limit);

/* Returns the oldest item, and in `size` the bytes of all that follow it without a gap. */
void *gf_queue_peek(const struct gf_queue *queue, size_t *size);

/* Removes whole items from what gf_queue_peek gave. */
void gf_queue_pop(struct gf_queue *queue, size_t size);
