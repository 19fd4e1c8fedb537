#include "counters/capture/pending.h"

#include <stdlib.h>

#include "output/log.h"
#include "output/stall.h"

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
        struct gf_pending_span span;
        struct gf_pass_record pass;
        struct gf_frame_record frame;
    };
};

struct total {
    struct gf_sample sample;
    bool has_spans;
};

struct gf_pending {
    const struct gf_sources *sources;
    struct gf_selection *selection;
    struct total pass, frame;
    size_t head, count;
    bool span_is_open;
    struct item items[CAPACITY];
    int64_t counts[]; /* a row for each item, then one for each total */
};

static int64_t *counts_row(struct gf_pending *pending, size_t row)
{
    return pending->counts + row * pending->sources->counter_count;
}

struct gf_pending *gf_pending_create(const struct gf_sources *sources,
                                     struct gf_selection *selection)
{
    struct gf_pending *pending =
        calloc(1, sizeof(*pending) + (CAPACITY + 2) * sources->counter_count * sizeof(int64_t));
    if (!pending)
        return NULL;
    pending->sources = sources;
    pending->selection = selection;
    pending->pass.sample.counts = counts_row(pending, CAPACITY);
    pending->frame.sample.counts = counts_row(pending, CAPACITY + 1);
    return pending;
}

void gf_pending_destroy(struct gf_pending *pending)
{
    if (!pending)
        return;
    pending->span_is_open = false;
    gf_pending_drain(pending, GF_GIVE_UP);
    free(pending);
}

/* A sum with a part missing would be a wrong number. */
static int64_t sum(int64_t a, int64_t b)
{
    return a == GF_ABSENT || b == GF_ABSENT ? GF_ABSENT : a + b;
}

/* Of memory in use, the latest reading holds. Any other level is a rate, true of its span alone. */
static int64_t combine(const struct gf_counter_info *counter, int64_t so_far, int64_t next)
{
    if (!counter->level)
        return sum(so_far, next);
    if (!gf_backend_is(counter->backend, GF_BACKEND_AMOUNTS))
        return GF_ABSENT;
    return next == GF_ABSENT ? so_far : next;
}

static void add_to_total(const struct gf_sources *sources, struct total *total,
                         const struct gf_sample *part)
{
    struct gf_sample *whole = &total->sample;
    bool is_first = !total->has_spans;
    if (is_first)
        *whole = (struct gf_sample){.gpu_hz = GF_ABSENT, .counts = whole->counts};
    total->has_spans = true;
    whole->gpu_ns = sum(whole->gpu_ns, part->gpu_ns);
    whole->gpu_hz = part->gpu_hz != GF_ABSENT ? part->gpu_hz : whole->gpu_hz;
    whole->overflow |= part->overflow;
    whole->unaligned |= part->unaligned;
    for (size_t i = 0; i < sources->counter_count; i++) {
        whole->counts[i] = is_first
                               ? part->counts[i]
                               : combine(&sources->counters[i], whole->counts[i], part->counts[i]);
    }
}

/* `counts` is where the measures' list is kept. */
static void fill_measures(const struct gf_sources *sources, const struct gf_sample *sample,
                          struct gf_measures *measures, struct gf_count *counts)
{
    measures->gpu_ns = sample->gpu_ns;
    measures->overflow = sample->overflow;
    measures->unaligned = sample->unaligned;
    measures->counters = counts;
    for (size_t i = 0; i < sources->counter_count; i++) {
        if (sample->counts[i] != GF_ABSENT)
            counts[measures->counter_count++] =
                (struct gf_count){sources->counters[i].name, sample->counts[i]};
    }

    /* The experiment's answer gives way to a count of waiting shaders, but not to the bus's. */
    struct gf_stall *stall = &measures->memory_stall;
    struct gf_stall counted = gf_sources_stall(sources, sample);
    if (counted.kind && (!stall->kind || gf_stall_is_cores_time(counted.kind)))
        *stall = counted;
    else if (stall->kind)
        stall->ns = sample->gpu_ns == GF_ABSENT ? GF_ABSENT
                                                : (int64_t)(stall->ratio * (double)sample->gpu_ns);
}

static void take_total(const struct gf_sources *sources, struct total *total,
                       struct gf_measures *measures, struct gf_count *counts)
{
    measures->gpu_ns = GF_ABSENT;
    if (total->has_spans)
        fill_measures(sources, &total->sample, measures, counts);
    total->has_spans = false;
}

static void log_work(struct gf_work *work)
{
    work->record.label = *work->label ? work->label : NULL;
    gf_log_work(&work->record);
}

static void log_members(struct gf_pending_span *span)
{
    int64_t gpu_ns = span->span.sample.gpu_ns, count = (int64_t)span->member_count;
    for (int64_t i = 0; i < count; i++) {
        struct gf_work_record *record = &span->members[i].record;
        record->shared = count;
        record->measures.memory_stall = (struct gf_stall){0};
        record->measures.gpu_ns =
            gpu_ns == GF_ABSENT ? GF_ABSENT : gpu_ns * (i + 1) / count - gpu_ns * i / count;
        log_work(&span->members[i]);
    }
}

static void learn_from(struct gf_selection *selection, const struct gf_pending_span *span)
{
    int64_t gpu_ns = span->span.sample.gpu_ns;
    if (span->run >= 0 && span->run_frame == selection->ledger.frame)
        gf_selection_add_run_time(selection, span->run, gpu_ns);
    if (span->has_line && gpu_ns != GF_ABSENT && span->work.record.count <= 1 && !span->members)
        gf_ledger_add_sample(&selection->ledger, span->work.key, gpu_ns, span->trial != NULL);
}

/* One slow draw may hold a compile, and the usual time may be of another view. */
static int64_t real_draw_ns(const struct gf_ledger *ledger, const struct gf_pending_span *span)
{
    const struct gf_ledger_entry *entry = gf_map_find(&ledger->entries, span->work.key);
    if (!entry || entry->samples < 2 || span->span.sample.gpu_ns == GF_ABSENT)
        return 0;
    return GF_MIN((int64_t)entry->alone_ns, span->span.sample.gpu_ns);
}

static void conclude_trial(struct gf_ledger *ledger, struct gf_pending_span *span)
{
    struct gf_trial *trial = span->trial;
    struct gf_work_record *record = &span->work.record;
    struct gf_estimate *estimate = gf_ledger_estimate(ledger, span->work.key);
    if (estimate && !trial->geometry_only)
        record->measures.memory_stall =
            gf_estimate_add(estimate, trial, real_draw_ns(ledger, span));
    trial->logged[0] = (struct gf_count){GF_TRIAL_AS_IS, trial->times.as_is_ns};
    trial->logged[1] = (struct gf_count){GF_TRIAL_CACHED, trial->times.cached_ns};
    trial->logged[2] = (struct gf_count){GF_TRIAL_GEOMETRY, trial->times.geometry_ns};
    record->experiment = trial->logged;
    record->experiment_count = trial->times.geometry_ns == GF_ABSENT ? 0 : 3;
    record->textures = trial->textures;
    record->texture_count = trial->texture_count;
}

static void log_span(struct gf_pending *pending, struct gf_pending_span *span,
                     struct gf_count *counts)
{
    add_to_total(pending->sources, &pending->pass, &span->span.sample);
    add_to_total(pending->sources, &pending->frame, &span->span.sample);
    learn_from(pending->selection, span);

    struct gf_work_record *record = &span->work.record;
    if (span->trial)
        conclude_trial(&pending->selection->ledger, span);
    if (span->members) {
        log_members(span);
    } else if (span->has_line) {
        fill_measures(pending->sources, &span->span.sample, &record->measures, counts);
        log_work(&span->work);
    }
    free(span->trial);
    free(span->members);
}

static void log_item(struct gf_pending *pending, struct item *item)
{
    struct gf_count counts[GF_MAX_COUNTERS];
    switch (item->kind) {
    case ITEM_SPAN:
        log_span(pending, &item->span, counts);
        break;
    case ITEM_PASS:
        take_total(pending->sources, &pending->pass, &item->pass.measures, counts);
        gf_log_pass(&item->pass);
        break;
    case ITEM_FRAME:
        item->frame.gpu_hz = pending->frame.has_spans ? pending->frame.sample.gpu_hz : GF_ABSENT;
        take_total(pending->sources, &pending->frame, &item->frame.measures, counts);
        pending->pass.has_spans = false;
        gf_log_frame(&item->frame);
        break;
    }
}

static bool drain_one(struct gf_pending *pending, enum gf_patience patience)
{
    struct item *item = &pending->items[pending->head];
    if (pending->count <= (size_t)pending->span_is_open)
        return false;
    if (item->kind == ITEM_SPAN && patience != GF_GIVE_UP &&
        (patience == GF_WITHOUT_GL ||
         !gf_sources_collect(pending->sources, &item->span.span, &item->delivered,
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

struct gf_pending_span *gf_pending_open_span(struct gf_pending *pending)
{
    while (pending->count >= CAPACITY - SPARE_ITEMS) {
        if (!drain_one(pending, GF_WAIT_FOR_RESULTS))
            drain_one(pending, GF_GIVE_UP);
    }
    struct item *item = add_item(pending);
    size_t slot = item - pending->items;
    item->kind = ITEM_SPAN;
    item->span = (struct gf_pending_span){
        .span = {.slot = slot, .sample.counts = counts_row(pending, slot)},
        .run = -1,
    };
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
