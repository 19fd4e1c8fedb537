#include "output/queue.h"

void *gf_queue_push(struct gf_queue *queue, size_t size, size_t limit)
{
    if (size > limit || queue->used > limit - size)
        return NULL;

    size_t room = (queue->wrap_at ? queue->head : queue->capacity) - queue->tail;
    if (size > room) {
        if (queue->wrap_at || size > queue->head)
            return NULL;
        queue->wrap_at = queue->tail;
        queue->tail = 0;
    }
    void *item = queue->bytes + queue->tail;
    queue->tail += size;
    queue->used += size;
    return item;
}

void *gf_queue_peek(const struct gf_queue *queue, size_t *size)
{
    *size = (queue->wrap_at ? queue->wrap_at : queue->tail) - queue->head;
    return queue->bytes + queue->head;
}

void gf_queue_pop(struct gf_queue *queue, size_t size)
{
    queue->head += size;
    queue->used -= size;
    if (queue->head == queue->wrap_at)
        queue->head = queue->wrap_at = 0;
    /* Starting over leaves most of the ring's pages untouched in a quiet program. */
    if (!queue->used)
        queue->head = queue->tail = 0;
}
