#include "tools/analysis/profile/events.h"

/* A quicker call has only fetched what was ready. */
#define LEAST_SPIN_NS (20 * GF_NS_PER_US)

/* A driver may spin while it waits, so all of a call that does nothing else counts. */
static double wait_of(const struct gf_event *event)
{
    bool only_waits = event->kind == GF_EVENT_WAIT || event->kind == GF_EVENT_QUERY ||
                      (event->kind == GF_EVENT_READBACK && !event->object);
    bool has_spun =
        only_waits && event->blocked_ns <= 0 && event->ns / event->count > LEAST_SPIN_NS;
    return (double)(has_spun ? event->ns : event->blocked_ns);
}

static void add_event(struct gf_habit *habit, const struct gf_event *event,
                      const struct gf_frame_record *frame)
{
    bool is_first = !habit->frames || habit->last_frame != frame->frame;
    uint32_t object = !habit->frames || habit->latest.object == event->object ? event->object : 0;
    habit->latest = *event;
    habit->latest.object = object;
    habit->frames += is_first;
    habit->mid_frames += is_first && event->index > 0 && event->index < frame->draws;
    habit->last_frame = frame->frame;
    habit->calls += event->count;
    habit->bytes += (double)event->bytes;
    habit->ns += (double)GF_MAX(event->ns, 0);
    habit->calls_by_content[event->content] += event->count;
    if (event->content == GF_CONTENT_SAME) {
        int64_t blocked_ns = event->kind == GF_EVENT_UPLOAD ? GF_MAX(event->blocked_ns, 0) : 0;
        habit->same_bytes += (double)event->bytes;
        gf_series_add(&habit->same_ns, (double)(event->ns - blocked_ns) / event->count);
    }
    if (frame->detail == GF_DETAIL_NONE && wait_of(event) >= 0) {
        gf_series_add(&habit->wait_ns, wait_of(event));
        habit->wait_calls += event->count;
    }
}

void gf_habits_add(struct gf_habits *habits, const struct gf_frame_record *frame, bool is_ordinary,
                   struct gf_store *store)
{
    habits->by_place.value_size = sizeof(struct gf_habit);
    habits->watched += frame->watched;
    habits->watched_undisturbed += frame->watched && frame->detail == GF_DETAIL_NONE;
    habits->ordinary += is_ordinary;
    habits->last_ordinary = is_ordinary ? frame->frame : habits->last_ordinary;
    for (size_t i = 0; i < frame->event_count; i++) {
        const struct gf_event *event = &frame->events[i];
        uint64_t key =
            gf_hash_number(gf_hash_number(event->kind, event->site), (uintptr_t)event->call);
        key = gf_hash_number(key, (uintptr_t)event->message);
        bool has_room = gf_map_find(&habits->by_place, key) || !gf_store_is_full(store);
        if (has_room && (event->kind == GF_EVENT_COMPILE ? is_ordinary : frame->watched))
            add_event(gf_store_insert(store, &habits->by_place, key), event, frame);
    }
}
