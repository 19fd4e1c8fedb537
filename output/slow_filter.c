#include "output/slow_filter.h"

#define NEIGHBOURS 3
#define MAX_HELD_BYTES ((size_t)4 << 20)

struct held {
    struct held *next;
    uint64_t block[]; /* a struct gf_entry */
};

struct backlog {
    struct held *oldest;
    struct held *newest;
    int whole_frames;
    int frames_to_pass; /* neighbours still owed to the last slow frame */
    int64_t unheld;     /* lines of the current frame that did not fit */
};

/* Takes the oldest frame out, or as much of it as there is. */
static void release_frame(struct gf_slow_filter *filter, struct backlog *backlog, bool is_wanted)
{
    for (bool is_whole = false; backlog->oldest && !is_whole;) {
        struct held *held = backlog->oldest;
        const struct gf_entry *entry = (const struct gf_entry *)held->block;
        if (is_wanted)
            filter->pass_on(filter->data, entry->type, entry->record);
        is_whole = entry->type == GF_LINE_FRAME;
        backlog->whole_frames -= is_whole;
        backlog->oldest = held->next;
        filter->held_bytes -= entry->size;
        free(held);
    }
}

static void release_all(struct gf_slow_filter *filter, struct backlog *backlog, bool is_wanted)
{
    while (backlog->oldest)
        release_frame(filter, backlog, is_wanted);
}

static void keep_last_frames(struct gf_slow_filter *filter, struct backlog *backlog, int count)
{
    while (backlog->whole_frames > count)
        release_frame(filter, backlog, false);
}

static bool hold(struct gf_slow_filter *filter, struct backlog *backlog, enum gf_line_type type,
                 const void *record)
{
    size_t size = gf_entry_size(type, record, NULL);
    while (filter->held_bytes + size > MAX_HELD_BYTES && backlog->whole_frames)
        release_frame(filter, backlog, false);
    struct held *held =
        filter->held_bytes + size <= MAX_HELD_BYTES ? malloc(sizeof(*held) + size) : NULL;
    if (!held)
        return false;

    held->next = NULL;
    gf_entry_init((struct gf_entry *)held->block, type, record, NULL);
    *(backlog->oldest ? &backlog->newest->next : &backlog->oldest) = held;
    backlog->newest = held;
    backlog->whole_frames += type == GF_LINE_FRAME;
    filter->held_bytes += size;
    return true;
}

static void end_frame(struct gf_slow_filter *filter, struct backlog *backlog,
                      struct gf_frame_line line)
{
    bool is_slow = line.record.wall_ns - GF_MAX(line.record.idle_ns, 0) > filter->slow_ns;
    line.dropped = backlog->unheld;
    backlog->unheld = 0;

    if (is_slow || line.record.captured || backlog->frames_to_pass) {
        keep_last_frames(filter, backlog, is_slow ? NEIGHBOURS : 0);
        release_all(filter, backlog, true);
        filter->pass_on(filter->data, GF_LINE_FRAME, &line);
        backlog->frames_to_pass = is_slow ? NEIGHBOURS : GF_MAX(backlog->frames_to_pass - 1, 0);
    } else if (hold(filter, backlog, GF_LINE_FRAME, &line)) {
        keep_last_frames(filter, backlog, NEIGHBOURS);
    } else {
        release_all(filter, backlog, false);
    }
}

void gf_slow_filter_finish(struct gf_slow_filter *filter)
{
    size_t cursor = 0;
    for (struct backlog *backlog; (backlog = gf_map_next(&filter->contexts, &cursor));)
        release_all(filter, backlog, false);
    gf_map_clear(&filter->contexts);
}

void gf_slow_filter_add(struct gf_slow_filter *filter, enum gf_line_type type, const void *record)
{
    filter->contexts.value_size = sizeof(struct backlog);
    struct backlog *backlog = gf_map_insert(&filter->contexts, gf_record_context(type, record));
    if (backlog && type == GF_LINE_FRAME)
        end_frame(filter, backlog, *(const struct gf_frame_line *)record);
    else if (!backlog || backlog->frames_to_pass)
        filter->pass_on(filter->data, type, record);
    else if (!hold(filter, backlog, type, record))
        backlog->unheld++;
}

void gf_slow_filter_remove_context(struct gf_slow_filter *filter, uint32_t context)
{
    struct backlog *backlog = gf_map_find(&filter->contexts, context);
    if (backlog)
        release_all(filter, backlog, false);
    gf_map_remove(&filter->contexts, context);
}
