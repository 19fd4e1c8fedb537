#include "counters/capture/pending.h"

#include "util/pages.h"

#define CAPACITY GF_MAX_PENDING_SPANS
/* Room for a pass and a frame, which are added where waiting for the GPU may not be possible. */
#define SPARE_ITEMS 8

struct item {
    enum {
        ITEM_SPAN,
        ITEM_PASS,
        ITEM_FRAME,
    } kind;
    size_t delivered; /* how many sources have */
    union {
        struct gf_logged_span span;
        struct gf_pass_record pass;
        struct gf_frame_record frame;
    };
};

struct gf_pending {
    struct gf_lines lines;
    size_t bytes; /* of all this */
    size_t head, count;
    bool span_is_open;
    struct item items[CAPACITY];
    int64_t counts[]; /* a row for each item */
};

struct gf_pending *gf_pending_create(const struct gf_sources *sources, struct gf_sampler *sampler)
{
    size_t bytes = sizeof(struct gf_pending) + CAPACITY * sources->counter_count * sizeof(int64_t);
    struct gf_pending *pending = gf_pages_alloc(bytes);
    if (!pending)
        return NULL;
    pending->lines = (struct gf_lines){.sources = sources, .sampler = sampler};
    pending->bytes = bytes;
    return pending;
}

void gf_pending_destroy(struct gf_pending *pending)
{
    if (!pending)
        return;
    pending->span_is_open = false;
    gf_pending_drain(pending, GF_GIVE_UP);
    gf_pages_free(pending, pending->bytes);
}

static void log_item(struct gf_pending *pending, struct item *item)
{
    if (item->kind == ITEM_SPAN)
        gf_lines_log_span(&pending->lines, &item->span);
    else if (item->kind == ITEM_PASS)
        gf_lines_log_pass(&pending->lines, item->pass);
    else
        gf_lines_log_frame(&pending->lines, item->frame);
}

static bool drain_one(struct gf_pending *pending, enum gf_patience patience)
{
    struct item *item = &pending->items[pending->head];
    if (pending->count <= (size_t)pending->span_is_open)
        return false;
    if (item->kind == ITEM_SPAN && patience != GF_GIVE_UP &&
        (patience == GF_WITHOUT_GL ||
         !gf_sources_collect(pending->lines.sources, &item->span.span, &item->delivered,
                             patience == GF_WAIT_FOR_RESULTS)))
        return false;
    log_item(pending, item);
    /* Starting over when empty keeps to the first few items, and to their queries. */
    pending->head = --pending->count ? (pending->head + 1) % CAPACITY : 0;
    return true;
}

void gf_pending_drain(struct gf_pending *pending, enum gf_patience patience)
{
    while (drain_one(pending, patience))
        continue;
}

static struct item *add_item(struct gf_pending *pending)
{
    if (pending->count == CAPACITY)
        drain_one(pending, GF_GIVE_UP);
    struct item *item = &pending->items[(pending->head + pending->count++) % CAPACITY];
    item->delivered = 0;
    return item;
}

struct gf_logged_span *gf_pending_open_span(struct gf_pending *pending)
{
    while (pending->count >= CAPACITY - SPARE_ITEMS) {
        if (!drain_one(pending, GF_WAIT_FOR_RESULTS))
            drain_one(pending, GF_GIVE_UP);
    }
    struct item *item = add_item(pending);
    size_t slot = item - pending->items;
    item->kind = ITEM_SPAN;
    item->span = (struct gf_logged_span){.span.slot = slot};
    item->span.span.sample.counts = pending->counts + slot * pending->lines.sources->counter_count;
    pending->span_is_open = true;
    return &item->span;
}

void gf_pending_close_span(struct gf_pending *pending)
{
    pending->span_is_open = false;
}

void gf_pending_add_pass(struct gf_pending *pending, const struct gf_pass_record *pass)
{
    struct item *item = add_item(pending);
    item->kind = ITEM_PASS;
    item->pass = *pass;
}

void gf_pending_add_frame(struct gf_pending *pending, const struct gf_frame_record *frame)
{
    struct item *item = add_item(pending);
    item->kind = ITEM_FRAME;
    item->frame = *frame;
}
