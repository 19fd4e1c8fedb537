#include "counters/capture/frame.h"

#include "output/log.h"
#include "preload/control.h"
#include "preload/host_state.h"

/* A shorter gap between frames is not worth a system call to see whether it was spent asleep. */
#define LEAST_IDLE_NS (500 * GF_NS_PER_US)

static struct gf_budget process_budget;

struct gf_reading gf_frame_reading(struct gf_frames *frames, int64_t now_ns, bool with_cpu)
{
    struct gf_reading reading = frames->totals;
    reading.now_ns = now_ns;
    reading.cpu_ns = with_cpu ? gf_cpu_clock_read(&frames->cpu_clock) : GF_ABSENT;
    reading.waited_ns = frames->spans.waited_ns;
    reading.spans = frames->spans.count;
    reading.trial_ns = frames->detail.trial_ns;
    return reading;
}

static void log_context(const struct gf_frames *frames)
{
    const struct gf_device *device = frames->device;
    const struct gf_sources *sources = &frames->sources;
    gf_log_context(&(struct gf_context_record){
        .context = frames->context,
        .api = device->gl->is_es ? "gles" : "gl",
        .winsys = frames->winsys,
        .renderer = device->gl->renderer,
        .gl_version = device->gl->version_text,
        .tiler = device->quirks.tiler,
        .software = device->quirks.software,
        .backends = sources->statuses,
        .backend_count = sources->status_count,
        .counters = sources->counters,
        .counter_count = sources->counter_count,
        .gpu = sources->gpu,
    });
}

static bool start_measuring(struct gf_frames *frames)
{
    const struct gf_device *device = frames->device;
    struct gf_sources *sources = &frames->sources;
    struct gf_detail_frame *detail = &frames->detail;
    *detail = (struct gf_detail_frame){.spans = &frames->spans, .context = frames->context};
    gf_detail_init(detail);
    if (sources->statuses[GF_BACKEND_experiment].active)
        detail->experiment = gf_experiment_create(device, gf_sources_count_shader_waits(sources));
    detail->pictures = gf_pictures_create(device, frames->context);

    process_budget.fraction = gf_settings()->budget_fraction;
    detail->sampler = gf_sampler_create((struct gf_sampler_options){
        .budget = &process_budget,
        .detail = gf_settings()->detail,
        .with_trials = detail->experiment != NULL,
        /* A trial is muted, so it must not be the first to make the compiler report on a draw. */
        .measures_before_trying = device->host->collector != NULL,
    });
    frames->spans = (struct gf_spans){
        .device = device,
        .sources = sources,
        .pending = detail->sampler ? gf_pending_create(sources, detail->sampler) : NULL,
    };
    return frames->spans.pending != NULL;
}

static void start(struct gf_frames *frames)
{
    frames->is_started = true;
    struct gf_host_state host = gf_host_state_save();
    bool has_sources = gf_sources_init(&frames->sources, frames->device);
    gf_host_state_restore(host);
    if (has_sources && start_measuring(frames))
        log_context(frames);
    frames->what_if = gf_what_if_create(frames->device, frames->context);
}

void gf_frames_finish(struct gf_frames *frames)
{
    gf_pictures_destroy(frames->detail.pictures);
    gf_pending_destroy(frames->spans.pending);
    gf_sampler_destroy(frames->detail.sampler);
    gf_experiment_destroy(frames->detail.experiment);
    gf_what_if_destroy(frames->what_if);
    gf_detail_finish(&frames->detail);
    gf_watch_finish(&frames->watch);
    gf_sources_finish(&frames->sources);
    if (frames->is_started)
        gf_log_context_gone(frames->context);
}

static void decide_whether_to_record(struct gf_frames *frames, int64_t now_ns)
{
    const struct gf_settings *settings = gf_settings();
    struct gf_control_state control = gf_control_poll(now_ns);
    struct gf_frame *frame = &frames->current;
    bool in_range = frames->index >= settings->first_frame && frames->index <= settings->last_frame;

    /* A context does not answer requests from before its time. */
    frame->is_captured = control.captures != frames->captures_seen && frames->index > 0;
    frames->captures_seen = control.captures;
    frame->is_recorded = frames->spans.pending && gf_log_is_usable() &&
                         (frame->is_captured || (in_range && !control.stopped));
}

static enum gf_detail safe_detail(const struct gf_host *host)
{
    if (host->gl_forbidden)
        return GF_DETAIL_NONE;
    return host->fragile_passes ? GF_DETAIL_PASS : GF_DETAIL_DRAW;
}

void gf_frame_open(struct gf_frames *frames, int64_t now_ns)
{
    struct gf_frame *frame = &frames->current;
    bool may_have_idled = now_ns - frame->start.now_ns > LEAST_IDLE_NS;
    frame->is_open = true;
    frame->surface = frames->surface;
    frame->first_work = gf_frame_reading(frames, now_ns, may_have_idled);
    frame->idle_ns =
        may_have_idled ? gf_reading_idle_ns(&frame->start, &frame->first_work) : GF_ABSENT;
    if (!frames->is_started)
        start(frames);
    decide_whether_to_record(frames, now_ns);
    if (frames->what_if && (!frame->is_recorded || frame->is_captured))
        gf_what_if_interrupt(frames->what_if);
    if (!frame->is_recorded)
        return;
    frames->spans.frame = frames->index;
    frame->is_in_block = gf_what_if_is_in_block(frames->what_if);
    if (frame->is_in_block) {
        gf_draw_keys_begin_frame(&frames->detail.keys);
        return;
    }

    gf_budget_spend_upkeep(&process_budget, gf_log_take_cost_ns());
    struct gf_frame_outlook outlook = {
        .now_ns = now_ns,
        .at_most = safe_detail(frames->device->host),
        .isolates = gf_spans_need_isolation(&frames->spans),
        .capture = frame->is_captured,
        .log_is_behind = gf_settings()->detail == GF_DETAIL_SETTING_ALL && gf_log_is_behind(),
    };
    frame->detail = gf_sampler_begin_frame(frames->detail.sampler, outlook);
    frames->spans.rotation = frames->count_by_detail[frame->detail]++;
    gf_detail_begin(&frames->detail, frame->detail);
    if (frame->detail == GF_DETAIL_DRAW)
        gf_pictures_begin_frame(frames->detail.pictures, frames->index, frame->is_captured);
}

static int64_t pay_for_frame(struct gf_frames *frames, const struct gf_reading *end, bool is_swap)
{
    const struct gf_reading *start = &frames->current.start;
    const struct gf_reading *first = &frames->current.first_work;
    struct gf_frame_costs costs = {
        .now_ns = end->now_ns,
        .active_ns = end->now_ns - first->now_ns,
        .trial_ns = end->trial_ns - first->trial_ns,
        .waited_ns = end->waited_ns - first->waited_ns,
        .spans = (int)(end->spans - first->spans),
        .wall_ns = end->now_ns - start->now_ns,
        .cpu_ns = end->cpu_ns == GF_ABSENT ? GF_ABSENT : end->cpu_ns - start->cpu_ns,
        .draws = end->draws - start->draws,
        .signature = end->signature - start->signature,
        .ends_start_up = is_swap && !frames->has_swapped && frames->index > 0,
    };
    costs.own_ns = end->library_ns - start->library_ns - costs.trial_ns - costs.waited_ns;
    costs.own_ns = GF_MAX(costs.own_ns, 0);
    return frames->current.is_in_block ? costs.own_ns
                                       : gf_sampler_end_frame(frames->detail.sampler, costs);
}

static void queue_frame(struct gf_frames *frames, enum gf_frame_end end,
                        const struct gf_reading *reading)
{
    const struct gf_frame *frame = &frames->current;
    struct gf_frame_record record = {
        .context = frames->context,
        .surface = frame->surface,
        .frame = frames->index,
        .end = end,
        .detail = frame->detail,
        .captured = frame->is_captured,
        .idle_ns = frame->idle_ns,
        .overhead_ns = pay_for_frame(frames, reading, end == GF_END_SWAP),
        .watched = frames->watch.is_on,
        .events = gf_watch_copy_events(&frames->watch),
        .gap = frames->gaps.unusual,
    };
    record.event_count = record.events ? frames->watch.count : 0;
    gf_reading_fill_frame(&frame->start, reading, &record);
    if (end != GF_END_SWAP && record.swap_ns == 0)
        record.swap_ns = GF_ABSENT;
    if (frames->what_if)
        gf_what_if_end_frame(frames->what_if, &record);
    gf_detail_end(&frames->detail);
    gf_pictures_end_frame(frames->detail.pictures);
    gf_pending_add_frame(frames->spans.pending, &record);
}

void gf_frame_close(struct gf_frames *frames, enum gf_frame_end end,
                    const struct gf_reading *reading)
{
    struct gf_reading next_start = *reading;
    if (frames->current.is_recorded)
        queue_frame(frames, end, reading);
    gf_gaps_end_frame(&frames->gaps);
    gf_watch_begin_frame(&frames->watch, frames->current.is_recorded &&
                                             !gf_what_if_is_in_block(frames->what_if) &&
                                             gf_sampler_watches_next(frames->detail.sampler));
    frames->has_swapped |= end == GF_END_SWAP;
    frames->index++;
    frames->current = (struct gf_frame){.start = next_start};
}
