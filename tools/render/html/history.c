#include "tools/render/html/history.h"

#include <math.h>
#include <stdlib.h>

#include "tools/util/cli.h"

#define MAX_FRAMES 131072
#define MAX_SPANS 65536
/* Of frames whose frame line has not come yet, and so also of any one frame. */
#define MAX_OPEN_SPANS 20000
/* What a timeline counts for beside its spans. It keeps their number far under MAX_FRAMES. */
#define TIMELINE_SPANS 8
#define MAX_OPEN_CONTEXTS (4 * GF_HISTORY_MAX_SECTIONS)

struct open_context {
    int64_t frame;
    struct gf_timeline timeline;
    bool has_frames;
};

struct gf_history {
    struct gf_track tracks[GF_HISTORY_MAX_SECTIONS];
    size_t track_count;
    struct gf_map tracks_by_place; /* Pointers */
    size_t frame_count;
    size_t span_count;

    uint32_t run;
    struct gf_map contexts; /* struct open_context, by serial */
    size_t open_span_count;
    struct gf_store names;
};

struct gf_history *gf_history_create(void)
{
    struct gf_history *history = gf_new(1, sizeof(*history));
    history->tracks_by_place.value_size = sizeof(struct gf_track *);
    history->contexts.value_size = sizeof(struct open_context);
    return history;
}

static void discard_open_spans(struct gf_history *history, struct open_context *open)
{
    history->open_span_count -= open->timeline.count;
    free(open->timeline.spans);
    open->timeline = (struct gf_timeline){0};
}

static void close_run(struct gf_history *history)
{
    size_t cursor = 0;
    for (struct open_context *open; (open = gf_map_next(&history->contexts, &cursor));)
        discard_open_spans(history, open);
    gf_map_clear(&history->contexts);
}

static size_t spans_of(const struct gf_kept_frame *frame)
{
    return frame->timeline ? frame->timeline->count + TIMELINE_SPANS : 0;
}

static void drop_timeline(struct gf_history *history, struct gf_kept_frame *frame)
{
    history->span_count -= spans_of(frame);
    if (frame->timeline)
        free(frame->timeline->spans);
    free(frame->timeline);
    frame->timeline = NULL;
}

void gf_history_destroy(struct gf_history *history)
{
    if (!history)
        return;
    close_run(history);
    for (struct gf_track *track = history->tracks; track < history->tracks + history->track_count;
         track++) {
        for (size_t i = 0; i < track->count; i++)
            drop_timeline(history, &track->frames[i]);
        free(track->frames);
    }
    gf_map_clear(&history->tracks_by_place);
    gf_store_finish(&history->names);
    free(history);
}

/* What measuring added is no hitch of the program's. */
static float own_time_ns(const struct gf_kept_frame *frame)
{
    return fmaxf(frame->values[GF_FRAME_TIME_NS] - fmaxf(frame->values[GF_FRAME_OVERHEAD_NS], 0),
                 0);
}

/* Frames are added as they come, and brought to the track's stride here. */
static void thin_frames(struct gf_history *history, struct gf_track *track)
{
    if (track->frame_stride == 1)
        return;
    struct gf_kept_frame *frames = track->frames, *kept = NULL;
    size_t count = 0;
    for (size_t first = 0, end = 0; first < track->count; first = end) {
        int64_t stretch = frames[first].ordinal / track->frame_stride;
        size_t slowest = first;
        for (; end < track->count && frames[end].ordinal / track->frame_stride == stretch; end++)
            slowest = own_time_ns(&frames[end]) > own_time_ns(&frames[slowest]) ? end : slowest;
        for (size_t i = first; i < end; i++) {
            if (i == slowest || frames[i].timeline)
                *GF_APPEND(kept, count) = frames[i];
        }
    }
    free(frames);
    history->frame_count -= track->count - count;
    track->frames = kept;
    track->count = count;
}

static size_t stretches_held(const struct gf_track *track)
{
    return track->frames_seen / track->frame_stride;
}

static size_t spans_held(const struct gf_track *track)
{
    size_t spans = 0;
    for (size_t i = 0; i < track->count; i++)
        spans += spans_of(&track->frames[i]);
    return spans;
}

static struct gf_track *fullest(struct gf_history *history, size_t (*held)(const struct gf_track *))
{
    struct gf_track *track = history->tracks;
    for (size_t i = 0, most = 0; i < history->track_count; i++) {
        size_t amount = held(&history->tracks[i]);
        track = amount > most ? &history->tracks[i] : track;
        most = GF_MAX(most, amount);
    }
    return track;
}

/* Both free a quarter of the room at least, so that they are seldom needed. */
static void make_room_for_frames(struct gf_history *history)
{
    for (size_t i = 0; i < history->track_count; i++)
        thin_frames(history, &history->tracks[i]);
    while (history->frame_count > MAX_FRAMES / 4 * 3) {
        struct gf_track *track = fullest(history, stretches_held);
        track->frame_stride *= 2;
        thin_frames(history, track);
    }
}

static void make_room_for_spans(struct gf_history *history)
{
    while (history->span_count > MAX_SPANS / 4 * 3) {
        struct gf_track *track = fullest(history, spans_held);
        track->timeline_stride *= 2;
        for (size_t i = 0; i < track->count; i++) {
            const struct gf_timeline *timeline = track->frames[i].timeline;
            if (timeline && timeline->ordinal % track->timeline_stride)
                drop_timeline(history, &track->frames[i]);
        }
    }
}

static uint64_t place_key(uint32_t run, uint32_t context, uint32_t surface)
{
    return gf_hash_number(gf_hash_number(GF_HASH_SEED, run), (uint64_t)context << 32 | surface);
}

/* This and the next return NULL when there is no room for a new one. */
static struct gf_track *track_for(struct gf_history *history, const struct gf_frame_record *frame)
{
    uint64_t key = place_key(history->run, frame->context, frame->surface);
    struct gf_track **known = gf_map_find(&history->tracks_by_place, key);
    if (known || history->track_count == GF_HISTORY_MAX_SECTIONS)
        return known ? *known : NULL;
    known = gf_need(gf_map_insert(&history->tracks_by_place, key));
    *known = &history->tracks[history->track_count++];
    **known = (struct gf_track){.frame_stride = 1, .timeline_stride = 1};
    return *known;
}

static struct open_context *context_in_frame(struct gf_history *history, uint32_t context,
                                             int64_t frame)
{
    struct open_context *open = gf_map_find(&history->contexts, context);
    if (!open && history->contexts.count == MAX_OPEN_CONTEXTS)
        return NULL;
    open = open ? open : gf_need(gf_map_insert(&history->contexts, context));
    /* Spans of another frame have lost their frame line. */
    if (open->frame != frame)
        discard_open_spans(history, open);
    open->frame = frame;
    return open;
}

static struct gf_kept_frame frame_of(const struct gf_frame_record *record)
{
    bool is_timed = record->end != GF_END_EXIT && record->wall_ns != GF_ABSENT;
    return (struct gf_kept_frame){
        .frame = record->frame,
        .detail = record->detail,
        .values =
            {
                [GF_FRAME_TIME_NS] = is_timed ? (float)gf_frame_time_ns(record) : NAN,
                [GF_FRAME_GPU_NS] = (float)gf_or_nan(record->measures.gpu_ns),
                [GF_FRAME_CPU_NS] = (float)gf_or_nan(record->cpu_ns),
                [GF_FRAME_SWAP_NS] = (float)gf_or_nan(record->swap_ns),
                [GF_FRAME_SYNC_NS] = (float)gf_or_nan(record->sync_ns),
                [GF_FRAME_UPLOAD_NS] = (float)gf_or_nan(record->upload_ns),
                [GF_FRAME_COMPILE_NS] = (float)gf_or_nan(record->compile_ns),
                [GF_FRAME_IDLE_NS] = (float)gf_or_nan(record->idle_ns),
                [GF_FRAME_OVERHEAD_NS] = (float)gf_or_nan(record->overhead_ns),
                [GF_FRAME_DRAWS] = (float)gf_or_nan(record->draws),
            },
    };
}

static void offer_timeline(struct gf_history *history, struct gf_track *track,
                           struct gf_kept_frame *frame, struct open_context *open)
{
    open->timeline.ordinal = ++track->timelines_seen[frame->detail];
    if (open->timeline.ordinal % track->timeline_stride)
        return;
    frame->timeline = gf_new(1, sizeof(*frame->timeline));
    *frame->timeline = open->timeline;
    open->timeline.spans = NULL;
    history->span_count += spans_of(frame);
}

static void add_frame(struct gf_history *history, const struct gf_frame_record *record)
{
    struct open_context *open = context_in_frame(history, record->context, record->frame);
    /* As in the profile, what is left at the exit counts only if there was no other frame. */
    if (!open || (record->end == GF_END_EXIT && open->has_frames))
        return;
    open->has_frames = true;
    struct gf_track *track = track_for(history, record);
    if (track) {
        struct gf_kept_frame *frame = GF_APPEND(track->frames, track->count);
        *frame = frame_of(record);
        frame->ordinal = track->frames_seen++;
        history->frame_count++;
        if (open->timeline.count || open->timeline.left_out)
            offer_timeline(history, track, frame, open);
    }
    discard_open_spans(history, open);
    if (history->span_count > MAX_SPANS)
        make_room_for_spans(history);
    if (history->frame_count > MAX_FRAMES)
        make_room_for_frames(history);
}

static int32_t narrow(int64_t value)
{
    return (int32_t)GF_MIN(value, INT32_MAX);
}

static struct gf_bar span_of_work(const struct gf_work_record *work)
{
    return (struct gf_bar){
        .kind = work->is_op ? GF_BAR_OP : GF_BAR_DRAW,
        .id = work->id,
        .index = narrow(work->index),
        .pass = narrow(work->pass),
        .draws = work->count > 1 ? narrow(work->count) : GF_ABSENT,
        .is_shared = work->shared > 1,
        .is_first_use = work->first_use,
        .has_trial = gf_trial_ns(work, GF_TRIAL_AS_IS) != GF_ABSENT,
        .name = work->call,
    };
}

static struct gf_bar span_of_pass(const struct gf_pass_record *pass)
{
    return (struct gf_bar){
        .kind = GF_BAR_PASS,
        .index = GF_ABSENT,
        .pass = narrow(pass->pass),
        .draws = narrow(pass->draws),
        .framebuffer = narrow(pass->target.framebuffer),
        .width = narrow(pass->target.width),
        .height = narrow(pass->target.height),
        .name = pass->target.format,
    };
}

static void add_span(struct gf_history *history, struct open_context *open, struct gf_bar span,
                     const struct gf_measures *measures)
{
    if (!open)
        return;
    /* Once one is left out the rest follow it, so that a timeline has no hole. */
    if (history->open_span_count == MAX_OPEN_SPANS || open->timeline.left_out) {
        open->timeline.left_out++;
        return;
    }
    span.gpu_ns = (float)gf_or_nan(measures->gpu_ns);
    span.stall = measures->memory_stall.kind ? (float)measures->memory_stall.ratio : NAN;
    span.stall_kind = gf_store_word(&history->names, measures->memory_stall.kind);
    span.name = gf_store_word(&history->names, span.name);
    *GF_APPEND(open->timeline.spans, open->timeline.count) = span;
    history->open_span_count++;
}

void gf_history_add(struct gf_history *history, const struct gf_line *line)
{
    if (line->run_serial != history->run)
        close_run(history);
    history->run = line->run_serial;
    if (line->type == GF_LINE_FRAME)
        add_frame(history, &line->frame.record);
    else if (line->type == GF_LINE_PASS)
        add_span(history, context_in_frame(history, line->pass.context, line->pass.frame),
                 span_of_pass(&line->pass), &line->pass.measures);
    else if (line->type == GF_LINE_DRAW || line->type == GF_LINE_OP)
        add_span(history, context_in_frame(history, line->work.context, line->work.frame),
                 span_of_work(&line->work), &line->work.measures);
}

const struct gf_track *gf_history_track(struct gf_history *history,
                                        const struct gf_section *section)
{
    const struct gf_context *context = section->context;
    struct gf_track **track =
        gf_map_find(&history->tracks_by_place,
                    place_key(context->run->serial, context->serial, section->surface));
    if (track)
        thin_frames(history, *track);
    return track ? *track : NULL;
}
