#include "tools/analysis/profile/history.h"

#define MAX_FRAMES 131072
#define MAX_SPANS 65536
/* Of frames whose frame line has not come yet, and so also of any one frame. */
#define MAX_OPEN_SPANS 20000
/* What a timeline counts for beside its spans. It keeps their number far under MAX_FRAMES. */
#define TIMELINE_SPANS 8

struct gf_history {
    struct gf_track tracks[GF_HISTORY_MAX_SECTIONS];
    size_t track_count;
    size_t frame_count;
    size_t span_count;
    size_t open_span_count;
};

struct gf_history *gf_history_create(void)
{
    return gf_new(1, sizeof(struct gf_history));
}

void gf_history_discard(struct gf_history *history, struct gf_timeline *open)
{
    history->open_span_count -= open->count;
    free(open->spans);
    *open = (struct gf_timeline){0};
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
    for (struct gf_track *track = history->tracks; track < history->tracks + history->track_count;
         track++) {
        for (size_t i = 0; i < track->count; i++)
            drop_timeline(history, &track->frames[i]);
        free(track->frames);
    }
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
            if (i == slowest || frames[i].timeline || !frames[i].is_settled)
                *GF_APPEND(kept, count) = frames[i];
        }
    }
    free(frames);
    history->frame_count -= track->count - count;
    track->frames = kept;
    track->count = count;
}

void gf_history_thin(struct gf_history *history)
{
    for (size_t i = 0; i < history->track_count; i++)
        thin_frames(history, &history->tracks[i]);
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
    gf_history_thin(history);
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

static struct gf_kept_frame frame_of(const struct gf_frame_record *record)
{
    bool is_timed = gf_frame_is_timed(record);
    return (struct gf_kept_frame){
        .frame = record->frame,
        .detail = record->detail,
        .is_settled = !is_timed,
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
                [GF_FRAME_FREEZE_NS] = NAN,
                [GF_FRAME_OVERHEAD_NS] = (float)gf_or_nan(record->overhead_ns),
                [GF_FRAME_DRAWS] = (float)gf_or_nan(record->draws),
            },
    };
}

static void offer_timeline(struct gf_history *history, struct gf_track *track,
                           struct gf_kept_frame *frame, struct gf_timeline *open)
{
    open->ordinal = ++track->timelines_seen[frame->detail];
    if (open->ordinal % track->timeline_stride)
        return;
    frame->timeline = gf_new(1, sizeof(*frame->timeline));
    *frame->timeline = *open;
    open->spans = NULL;
    history->span_count += spans_of(frame);
}

void gf_history_add_frame(struct gf_history *history, struct gf_track **track,
                          const struct gf_frame_record *record, struct gf_timeline *open)
{
    if (!*track && history->track_count == GF_HISTORY_MAX_SECTIONS)
        return;
    if (!*track) {
        *track = &history->tracks[history->track_count++];
        **track = (struct gf_track){.frame_stride = 1, .timeline_stride = 1};
    }
    struct gf_kept_frame *frame = GF_APPEND((*track)->frames, (*track)->count);
    *frame = frame_of(record);
    frame->ordinal = (*track)->frames_seen++;
    if (open->count || open->left_out)
        offer_timeline(history, *track, frame, open);
    if (history->span_count > MAX_SPANS)
        make_room_for_spans(history);
    if (++history->frame_count > MAX_FRAMES)
        make_room_for_frames(history);
}

void gf_history_settle_frame(struct gf_track *track, int64_t frame, double freeze_ns,
                             bool is_spared)
{
    for (size_t i = track ? track->count : 0; i-- > 0;) {
        struct gf_kept_frame *kept = &track->frames[i];
        if (kept->frame != frame || kept->is_settled)
            continue;
        kept->is_settled = true;
        kept->is_spared = is_spared;
        if (freeze_ns > 0) {
            kept->values[GF_FRAME_FREEZE_NS] = (float)freeze_ns;
            kept->values[GF_FRAME_TIME_NS] += (float)freeze_ns;
            kept->values[GF_FRAME_IDLE_NS] -= (float)freeze_ns;
        }
        return;
    }
}

void gf_history_add_span(struct gf_history *history, struct gf_timeline *open,
                         const struct gf_entry *line)
{
    /* Once one is left out the rest follow it, so that a timeline has no hole. */
    if (history->open_span_count == MAX_OPEN_SPANS || open->left_out) {
        open->left_out++;
        return;
    }
    struct gf_bar *span = GF_APPEND(open->spans, open->count);
    span->type = line->type;
    memcpy(&span->work, line->record, gf_line_layouts[line->type].layout->size);
    history->open_span_count++;
}
