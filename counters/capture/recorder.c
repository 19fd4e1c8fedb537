#include "counters/capture/recorder.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "counters/capture/blocks.h"
#include "counters/capture/frame_end.h"
#include "counters/gl/target.h"
#include "output/log.h"
#include "util/pages.h"

/* How often the draws of a host that has marked no frame are looked in on. */
#define DRAWS_BETWEEN_TIMEOUT_CHECKS 64
/* No plan has this many spans, and no frame this long is one that a person waits for. */
#define UNPLANNED_SPANS (2 * (int64_t)GF_MAX_PLANNED_SPANS)
#define UNPLANNED_NS (2 * GF_NS_PER_S)
/* A call that takes this long has probably waited, and is worth a system call to find out. */
#define LONG_CALL_NS (200 * GF_NS_PER_US)

struct gf_recorder {
    struct gf_frames frames;
    struct gf_frame_ends ends;
    int64_t releases; /* since its first frame ended */

    /* Carried from before the host's call to after it. */
    bool marker_ends_frame;
    int64_t call_start_ns;
    int64_t call_start_cpu_ns; /* may be a little stale */
    int64_t cpu_read_at_ns;
    struct gf_call_time call_time; /* of the latest that can be an event */
};

static atomic_uint last_context;

struct gf_recorder *gf_recorder_create(const struct gf_device *device, const char *winsys)
{
    struct gf_recorder *recorder = gf_pages_alloc(sizeof(*recorder));
    if (!recorder)
        return NULL;
    recorder->frames.device = device;
    recorder->frames.winsys = winsys;
    recorder->frames.context = ++last_context;
    recorder->frames.current.start.now_ns = gf_now_ns();
    gf_watch_init(&recorder->frames.watch, device);
    return recorder;
}

static void confirm_tentative_end(struct gf_recorder *recorder)
{
    struct gf_frame *frame = &recorder->frames.current;
    if (frame->tentative_end != GF_END_AUTO)
        gf_frame_close(&recorder->frames, frame->tentative_end, &frame->tentative_reading);
}

void gf_recorder_destroy(struct gf_recorder *recorder)
{
    if (!recorder)
        return;
    if (recorder->frames.spans.open)
        gf_pending_close_span(recorder->frames.spans.pending);
    confirm_tentative_end(recorder);
    if (recorder->frames.totals.draws > recorder->frames.current.start.draws) {
        struct gf_reading reading = gf_frame_reading(&recorder->frames, gf_now_ns(), false);
        gf_frame_close(&recorder->frames, GF_END_EXIT, &reading);
    }
    gf_frames_finish(&recorder->frames);
    gf_pages_free(recorder, sizeof(*recorder));
}

void gf_recorder_abandon_frame(struct gf_recorder *recorder)
{
    confirm_tentative_end(recorder);
    gf_log_count_dropped(recorder->frames.current.is_recorded);
    recorder->frames.current.is_recorded = false;
}

uint32_t gf_recorder_context(const struct gf_recorder *recorder)
{
    return recorder->frames.context;
}

int64_t gf_recorder_frame(const struct gf_recorder *recorder)
{
    return recorder->frames.index + (recorder->frames.current.tentative_end != GF_END_AUTO);
}

static bool may_use_gl(const struct gf_recorder *recorder)
{
    return recorder->frames.current.is_recorded && !recorder->frames.device->host->gl_forbidden;
}

static bool is_detailed(const struct gf_recorder *recorder)
{
    return recorder->frames.current.detail != GF_DETAIL_NONE && may_use_gl(recorder);
}

static bool is_in_block(const struct gf_recorder *recorder)
{
    return gf_what_if_is_in_block(recorder->frames.what_if);
}

struct gf_what_if *gf_recorder_what_if(const struct gf_recorder *recorder)
{
    return recorder->frames.what_if;
}

static bool awaits_span(const struct gf_recorder *recorder)
{
    return recorder->frames.sources.measure_plain_frames && may_use_gl(recorder) &&
           !recorder->frames.spans.open;
}

int32_t gf_recorder_draws_to_skip(const struct gf_recorder *recorder)
{
    const struct gf_frame *frame = &recorder->frames.current;
    if (!frame->has_drawing || frame->tentative_end != GF_END_AUTO || awaits_span(recorder) ||
        is_detailed(recorder) || frame->is_in_block)
        return 0;
    return gf_frame_ends_are_settled(&recorder->ends) ? INT32_MAX : DRAWS_BETWEEN_TIMEOUT_CHECKS;
}

void gf_recorder_count_draws(struct gf_recorder *recorder, int64_t draws, uint32_t signature)
{
    recorder->frames.totals.draws += draws;
    recorder->frames.totals.signature += signature;
}

/* Before the host's call. Returns the time now. */
static int64_t enter_library(struct gf_recorder *recorder)
{
    struct gf_frames *frames = &recorder->frames;
    int64_t now_ns = gf_now_ns();
    if (frames->is_started)
        gf_gaps_enter(&frames->gaps, now_ns, frames->device->host->caller);
    return now_ns;
}

/* Books the time since `since_ns` as the library's, and returns the time now. */
static int64_t leave_library(struct gf_recorder *recorder, int64_t since_ns)
{
    int64_t now_ns = gf_now_ns();
    recorder->frames.totals.library_ns += now_ns - since_ns;
    return recorder->frames.gaps.seen_at_ns = now_ns;
}

/* After a call that can be an event. Returns the time now. */
static int64_t time_call(struct gf_recorder *recorder)
{
    int64_t now_ns = recorder->frames.gaps.seen_at_ns = gf_now_ns();
    recorder->call_time =
        gf_watch_end_call(&recorder->frames.watch, now_ns - recorder->call_start_ns);
    return now_ns;
}

static void add_event(struct gf_recorder *recorder, const struct gf_occurrence *occurrence)
{
    struct gf_frames *frames = &recorder->frames;
    bool has_time = occurrence->kind != GF_EVENT_WARNING;
    if (is_in_block(recorder))
        gf_blocks_note(frames, occurrence);
    if (frames->index > 0 && gf_watch_wants(&frames->watch, occurrence->kind))
        gf_watch_add(&frames->watch, *occurrence,
                     has_time ? recorder->call_time : (struct gf_call_time){GF_ABSENT, GF_ABSENT},
                     frames->totals.draws - frames->current.start.draws);
}

void gf_recorder_add_event(struct gf_recorder *recorder, const struct gf_occurrence *occurrence)
{
    bool takes_time = recorder->frames.watch.is_on || occurrence->kind == GF_EVENT_COMPILE ||
                      is_in_block(recorder);
    int64_t now_ns = takes_time ? gf_now_ns() : 0;
    add_event(recorder, occurrence);
    if (takes_time)
        leave_library(recorder, now_ns);
}

bool gf_recorder_skips(struct gf_recorder *recorder, const struct gf_occurrence *occurrence)
{
    if (!is_in_block(recorder))
        return false;
    int64_t now_ns = gf_now_ns();
    bool is_skipped = gf_what_if_skips(recorder->frames.what_if, occurrence);
    leave_library(recorder, now_ns);
    return is_skipped;
}

static bool wants_picture(const struct gf_recorder *recorder, enum gf_picture_moment moment)
{
    return gf_pictures_want_target(recorder->frames.detail.pictures, moment) &&
           may_use_gl(recorder);
}

static void take_picture(struct gf_recorder *recorder, enum gf_picture_moment moment)
{
    if (wants_picture(recorder, moment))
        gf_detail_take_target(&recorder->frames.detail, moment);
}

void gf_recorder_leave_target(struct gf_recorder *recorder)
{
    if (!wants_picture(recorder, GF_LEAVING_TARGET))
        return;
    int64_t now_ns = enter_library(recorder);
    take_picture(recorder, GF_LEAVING_TARGET);
    leave_library(recorder, now_ns);
}

static void log_what_is_ready(struct gf_recorder *recorder)
{
    struct gf_frames *frames = &recorder->frames;
    if (frames->spans.pending)
        gf_pending_drain(frames->spans.pending, frames->device->host->gl_forbidden
                                                    ? GF_WITHOUT_GL
                                                    : GF_TAKE_WHAT_IS_READY);
}

static void end_frame(struct gf_recorder *recorder, enum gf_frame_end end, int64_t now_ns)
{
    struct gf_reading reading = gf_frame_reading(&recorder->frames, now_ns, true);
    gf_frame_close(&recorder->frames, end, &reading);
    log_what_is_ready(recorder);
}

/* How long the frame has been open, less what measuring has added. */
static int64_t open_ns(const struct gf_recorder *recorder, int64_t now_ns)
{
    const struct gf_reading *first = &recorder->frames.current.first_work;
    return now_ns - first->now_ns - (recorder->frames.totals.library_ns - first->library_ns);
}

static bool draws_or_clears(const struct gf_call *call)
{
    return call->kind <= GF_CALL_CLEAR;
}

/* A frame is paid for when it ends, and a host that has swapped once may never do so again. */
static bool has_outrun_its_plan(const struct gf_recorder *recorder, int64_t now_ns)
{
    const struct gf_frame *frame = &recorder->frames.current;
    return gf_settings()->detail == GF_DETAIL_SETTING_AUTO && is_detailed(recorder) &&
           !frame->is_captured &&
           recorder->frames.spans.count - frame->first_work.spans > UNPLANNED_SPANS &&
           now_ns - frame->first_work.now_ns > UNPLANNED_NS;
}

static void end_frame_before_drawing(struct gf_recorder *recorder, int64_t now_ns)
{
    struct gf_frames *frames = &recorder->frames;
    const struct gf_frame *frame = &frames->current;
    int64_t calls = frames->totals.draws - frame->start.draws + frame->ops;
    if (frame->tentative_end != GF_END_AUTO) {
        confirm_tentative_end(recorder);
        log_what_is_ready(recorder);
    } else if (frame->is_open &&
               (gf_frame_ends_time_out(&recorder->ends, open_ns(recorder, now_ns), calls) ||
                has_outrun_its_plan(recorder, now_ns))) {
        gf_spans_close(&frames->spans);
        end_frame(recorder, GF_END_TIMEOUT, now_ns);
    }
}

static bool would_end_frame(struct gf_recorder *recorder, enum gf_frame_end kind, int64_t now_ns)
{
    return kind != GF_END_AUTO && recorder->frames.current.has_drawing &&
           kind >= recorder->frames.current.tentative_end &&
           gf_frame_ends_accept(&recorder->ends, kind, open_ns(recorder, now_ns));
}

/* A weaker end, or an op, that follows a tentative end still belongs to that frame. */
static void after_marker(struct gf_recorder *recorder, enum gf_frame_end kind, int64_t now_ns)
{
    struct gf_frame *frame = &recorder->frames.current;
    if (recorder->marker_ends_frame && !gf_frame_ends_are_tentative()) {
        end_frame(recorder, kind, now_ns);
        return;
    }
    if (recorder->marker_ends_frame)
        frame->tentative_end = kind;
    if (frame->tentative_end != GF_END_AUTO)
        frame->tentative_reading = gf_frame_reading(&recorder->frames, now_ns, true);
}

bool gf_recorder_before_call(struct gf_recorder *recorder, const struct gf_call *call)
{
    struct gf_frames *frames = &recorder->frames;
    struct gf_frame *frame = &frames->current;
    int64_t now_ns = enter_library(recorder);
    if (draws_or_clears(call))
        end_frame_before_drawing(recorder, now_ns);
    if (!frame->is_open && (frames->is_started || draws_or_clears(call)))
        gf_frame_open(frames, now_ns);
    frame->has_drawing |= draws_or_clears(call);

    if (is_detailed(recorder))
        gf_detail_before_call(&frames->detail, call, frames->totals.draws - frame->start.draws,
                              now_ns);
    else if (awaits_span(recorder))
        gf_spans_open(&frames->spans, GF_SPAN_FRAME, false);
    bool is_skipped =
        frame->is_in_block && is_in_block(recorder) && gf_blocks_before_call(frames, call);
    frames->totals.draws += !gf_call_is_op(call);
    frame->ops += gf_call_is_op(call);
    if (call->kind >= GF_CALL_TRANSFER)
        gf_watch_begin_call(&frames->watch);
    recorder->call_start_ns = leave_library(recorder, now_ns);
    return is_skipped;
}

void gf_recorder_after_call(struct gf_recorder *recorder, const struct gf_call *call)
{
    struct gf_frames *frames = &recorder->frames;
    bool is_readback = call->kind == GF_CALL_READBACK;
    bool follows_end = frames->current.tentative_end != GF_END_AUTO;
    if (is_in_block(recorder) && !gf_call_is_op(call)) {
        int64_t since_ns = gf_now_ns();
        gf_what_if_after_call(frames->what_if);
        leave_library(recorder, since_ns);
    }
    if (!is_detailed(recorder) && call->kind < GF_CALL_TRANSFER && !follows_end)
        return;

    int64_t now_ns = call->kind >= GF_CALL_TRANSFER ? time_call(recorder) : gf_now_ns();
    int64_t call_ns = now_ns - recorder->call_start_ns;
    bool is_stamped = frames->spans.open && !frames->spans.open->span.isolated;
    if (is_detailed(recorder) && frames->spans.open)
        gf_detail_after_call(&frames->detail, call, call_ns);
    if (is_readback) {
        frames->totals.activity_ns[GF_ACTIVITY_SYNC] += call_ns;
        add_event(recorder, &(struct gf_occurrence){GF_EVENT_READBACK,
                                                    .write = {GL_BUFFER, GL_PIXEL_PACK_BUFFER}});
    }
    recorder->marker_ends_frame = is_readback && would_end_frame(recorder, GF_END_READBACK, now_ns);
    if (recorder->marker_ends_frame || follows_end || (is_readback && is_detailed(recorder)))
        gf_spans_close(&frames->spans);
    else if (is_readback && frames->spans.open)
        frames->spans.open->span.interrupted = true;
    /* The GPU is idle, and the closing stamp would wait for whenever the host next flushes. */
    if (is_readback && is_stamped && !frames->spans.open && may_use_gl(recorder))
        frames->device->gl->Flush();
    if (recorder->marker_ends_frame) {
        take_picture(recorder, GF_ENDING_FRAME);
        now_ns += gf_blocks_before_end(frames, 0);
    }
    after_marker(recorder, GF_END_READBACK, leave_library(recorder, now_ns));
}

void gf_recorder_before_sync(struct gf_recorder *recorder, enum gf_frame_end kind)
{
    struct gf_frames *frames = &recorder->frames;
    int64_t seen_at_ns = frames->gaps.seen_at_ns, now_ns = enter_library(recorder);
    recorder->marker_ends_frame = would_end_frame(recorder, kind, now_ns);
    /* In a detail frame, work that the host sets going would run while no clock is watching. */
    bool host_ends_pass = kind == GF_END_FINISH || kind == GF_END_FLUSH;
    if (recorder->marker_ends_frame ||
        (is_detailed(recorder) && (host_ends_pass || !frames->device->host->fragile_passes)))
        gf_spans_close(&frames->spans);
    else if (frames->spans.open)
        frames->spans.open->span.interrupted = true;
    if (recorder->marker_ends_frame) {
        take_picture(recorder, GF_ENDING_FRAME);
        now_ns += gf_blocks_before_end(frames, now_ns - seen_at_ns);
    }
    gf_watch_begin_call(&frames->watch);
    recorder->call_start_ns = leave_library(recorder, now_ns);
}

void gf_recorder_note_fence(struct gf_recorder *recorder, uintptr_t fence)
{
    if (recorder->frames.totals.draws > recorder->frames.current.start.draws)
        gf_watch_add_fence(&recorder->frames.watch, fence);
}

void gf_recorder_after_wait(struct gf_recorder *recorder, uintptr_t fence)
{
    bool is_own = !fence || gf_watch_has_fence(&recorder->frames.watch, fence);
    gf_recorder_after_sync(recorder, GF_END_AUTO);
    gf_recorder_add_event(recorder,
                          &(struct gf_occurrence){is_own ? GF_EVENT_WAIT : GF_EVENT_PACING});
}

void gf_recorder_after_sync(struct gf_recorder *recorder, enum gf_frame_end kind)
{
    int64_t now_ns = time_call(recorder);
    recorder->frames.totals.activity_ns[GF_ACTIVITY_SYNC] += recorder->call_time.ns;
    if (kind == GF_END_FINISH && !recorder->marker_ends_frame)
        gf_recorder_add_event(recorder, &(struct gf_occurrence){GF_EVENT_WAIT});
    if (recorder->marker_ends_frame)
        log_what_is_ready(recorder);
    if (kind != GF_END_AUTO)
        after_marker(recorder, kind, now_ns);
}

bool gf_recorder_would_store_depth(const struct gf_recorder *recorder)
{
    const struct gf_frames *frames = &recorder->frames;
    const struct gf_device *device = frames->device;
    bool is_finished = is_in_block(recorder)
                           ? gf_what_if_must_drain(frames->what_if)
                           : frames->spans.open && frames->current.detail == GF_DETAIL_PASS;
    return is_finished && device->quirks.tiler && !device->quirks.software &&
           !device->host->gl_forbidden &&
           (device->gl->has[GF_GL_INVALIDATE] || device->gl->has[GF_GL_DISCARD]) &&
           !gf_target_framebuffer(device->gl);
}

void gf_recorder_drop_depth(struct gf_recorder *recorder)
{
    static const GLenum buffers[] = {GL_DEPTH, GL_STENCIL};
    struct gf_gl *gl = recorder->frames.device->gl;
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    (gl->has[GF_GL_INVALIDATE] ? gl->InvalidateFramebuffer : gl->DiscardFramebufferEXT)(
        GL_FRAMEBUFFER, GF_COUNT(buffers), buffers);
    gf_gl_guard_end(gl, guard);
}

void gf_recorder_before_swap(struct gf_recorder *recorder)
{
    struct gf_frames *frames = &recorder->frames;
    int64_t seen_at_ns = frames->gaps.seen_at_ns, now_ns = enter_library(recorder);
    if (!frames->current.is_open && frames->is_started)
        gf_frame_open(frames, now_ns);
    gf_spans_close(&frames->spans);
    take_picture(recorder, GF_SWAPPING);
    if (is_in_block(recorder))
        gf_what_if_end_pass(frames->what_if);
    now_ns += gf_blocks_before_end(frames, now_ns - seen_at_ns);
    recorder->call_start_ns = leave_library(recorder, now_ns);
}

void gf_recorder_after_swap(struct gf_recorder *recorder, bool succeeded, uint32_t surface)
{
    struct gf_frames *frames = &recorder->frames;
    int64_t now_ns = frames->gaps.seen_at_ns = gf_now_ns();
    frames->totals.activity_ns[GF_ACTIVITY_SWAP] += now_ns - recorder->call_start_ns;
    frames->spans.gpu_is_idle = false;
    if (!succeeded || !gf_frame_ends_accept_swap(&recorder->ends))
        return;
    if (surface)
        frames->current.surface = surface;
    end_frame(recorder, GF_END_SWAP, now_ns);
    leave_library(recorder, now_ns);
}

static bool is_timed_by_cpu_clock(const struct gf_recorder *recorder)
{
    return recorder->frames.spans.open && recorder->frames.spans.open->span.isolated;
}

void gf_recorder_before_activity(struct gf_recorder *recorder)
{
    int64_t now_ns = enter_library(recorder);
    bool may_idle =
        !recorder->frames.current.is_open && now_ns - recorder->cpu_read_at_ns > LONG_CALL_NS;
    if (is_timed_by_cpu_clock(recorder) || may_idle) {
        recorder->call_start_cpu_ns = gf_cpu_clock_read(&recorder->frames.cpu_clock);
        recorder->cpu_read_at_ns = now_ns;
    }
    gf_watch_begin_call(&recorder->frames.watch);
    recorder->call_start_ns =
        recorder->frames.watch.is_on ? leave_library(recorder, now_ns) : now_ns;
}

static int64_t call_cpu_ns(struct gf_recorder *recorder, int64_t call_ns)
{
    int64_t cpu_ns = gf_cpu_clock_read(&recorder->frames.cpu_clock) - recorder->call_start_cpu_ns;
    return GF_MIN(cpu_ns, call_ns);
}

static enum gf_activity activity_of(enum gf_event_kind kind)
{
    if (kind == GF_EVENT_COMPILE)
        return GF_ACTIVITY_COMPILE;
    return kind == GF_EVENT_QUERY ? GF_ACTIVITY_SYNC : GF_ACTIVITY_UPLOAD;
}

int64_t gf_recorder_after_activity(struct gf_recorder *recorder,
                                   const struct gf_occurrence *occurrence)
{
    struct gf_frames *frames = &recorder->frames;
    enum gf_activity activity = activity_of(occurrence->kind);
    int64_t call_ns = time_call(recorder) - recorder->call_start_ns;
    frames->totals.activity_ns[activity] += call_ns;
    frames->totals.upload_bytes += occurrence->bytes;
    frames->spans.gpu_is_idle = false;
    if (!frames->current.is_open && call_ns > LONG_CALL_NS)
        frames->totals.early_activity_cpu_ns += call_cpu_ns(recorder, call_ns);
    /* A call that sleeps is waiting for the span's own work, which its finish will then miss. */
    if (activity != GF_ACTIVITY_COMPILE && is_timed_by_cpu_clock(recorder))
        frames->spans.open->span.cpu_clock_ns += call_ns - call_cpu_ns(recorder, call_ns);
    else if (activity == GF_ACTIVITY_SYNC && frames->spans.open && call_ns > LONG_CALL_NS)
        frames->spans.open->span.interrupted = true;
    gf_recorder_add_event(recorder, occurrence);
    return call_ns;
}

void gf_recorder_pause(struct gf_recorder *recorder)
{
    int64_t now_ns = gf_now_ns();
    gf_spans_close(&recorder->frames.spans);
    leave_library(recorder, now_ns);
}

void gf_recorder_bind(struct gf_recorder *recorder, uint32_t surface)
{
    struct gf_frames *frames = &recorder->frames;
    frames->surface = surface;
    frames->spans.gpu_is_idle = false;
    gf_cpu_clock_follow(&frames->cpu_clock);
}

/*
 * Most programs release a context once, to destroy it, and then its last results cannot be read.
 * Those that release it in every frame must not wait each time.
 */
static bool may_be_last_release(struct gf_recorder *recorder)
{
    return gf_recorder_frame(recorder) > 0 && recorder->releases++ == 0;
}

void gf_recorder_release(struct gf_recorder *recorder, bool for_good)
{
    struct gf_frames *frames = &recorder->frames;
    for_good |= may_be_last_release(recorder);
    gf_recorder_pause(recorder);
    gf_cpu_clock_read(&frames->cpu_clock);
    if (for_good && frames->what_if)
        gf_what_if_tidy(frames->what_if, true);
    if (for_good && frames->spans.pending && !frames->device->host->gl_forbidden)
        gf_pending_drain(frames->spans.pending, GF_WAIT_FOR_RESULTS);
    else
        log_what_is_ready(recorder);
}

void gf_recorder_yield(struct gf_recorder *recorder, struct gf_claim claim)
{
    gf_sources_yield(&recorder->frames.sources, claim);
}
