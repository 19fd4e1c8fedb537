#include "counters/capture/frame.h"

#include "counters/backends/backend.h"
#include "output/log.h"
#include "preload/control.h"
#include "preload/host_state.h"

/* A shorter gap between frames is not worth a system call to see whether it was spent asleep. */
#define LEAST_IDLE_NS (500 * GF_NS_PER_US)

struct gf_reading gf_frame_reading(struct gf_recorder *recorder, int64_t now_ns, bool with_cpu)
{
    struct gf_reading reading = recorder->totals;
    reading.now_ns = now_ns;
    reading.cpu_ns = with_cpu ? gf_cpu_clock_read(&recorder->cpu_clock) : GF_ABSENT;
    reading.waited_ns = recorder->spans.waited_ns;
    reading.spans = recorder->spans.count;
    reading.trial_ns = recorder->detail.trial_ns;
    return reading;
}

static void log_context(const struct gf_recorder *recorder)
{
    const struct gf_device *device = recorder->device;
    const struct gf_sources *sources = &recorder->sources;
    gf_log_context(&(struct gf_context_record){
        .context = recorder->context,
        .api = device->gl->is_es ? "gles" : "gl",
        .winsys = recorder->winsys,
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

static void start(struct gf_recorder *recorder)
{
    struct gf_sources *sources = &recorder->sources;
    struct gf_selection *selection = &recorder->planner.selection;
    recorder->is_started = true;
    struct gf_host_state host = gf_host_state_save();
    bool has_sources = gf_sources_init(sources, recorder->device);
    gf_host_state_restore(host);
    if (!has_sources)
        return;
    recorder->spans = (struct gf_spans){
        .device = recorder->device,
        .sources = sources,
        .pending = gf_pending_create(sources, selection),
    };
    recorder->detail = (struct gf_detail_frame){
        .spans = &recorder->spans,
        .selection = selection,
        .context = recorder->context,
        .with_trials = sources->statuses[GF_BACKEND_experiment].active,
        .geometry_only = gf_sources_count_shader_waits(sources),
    };
    gf_planner_init(&recorder->planner, recorder->detail.with_trials,
                    gf_spans_need_isolation(&recorder->spans));
    log_context(recorder);
}

static void decide_whether_to_record(struct gf_recorder *recorder, int64_t now_ns)
{
    const struct gf_settings *settings = gf_settings();
    struct gf_control_state control = gf_control_poll(now_ns);
    struct gf_frame *frame = &recorder->frame;
    bool in_range = recorder->frame_index >= settings->first_frame &&
                    recorder->frame_index <= settings->last_frame;

    /* A context does not answer requests from before its time. */
    frame->is_captured = control.captures != recorder->captures_seen && recorder->frame_index > 0;
    recorder->captures_seen = control.captures;
    frame->is_recorded = recorder->spans.pending && gf_log_is_usable() &&
                         (frame->is_captured || (in_range && !control.stopped));
}

static enum gf_detail safe_detail(const struct gf_host *host)
{
    if (host->gl_forbidden)
        return GF_DETAIL_NONE;
    return host->fragile_passes ? GF_DETAIL_PASS : GF_DETAIL_DRAW;
}

void gf_frame_open(struct gf_recorder *recorder, int64_t now_ns)
{
    struct gf_frame *frame = &recorder->frame;
    bool may_have_idled = now_ns - frame->start.now_ns > LEAST_IDLE_NS;
    frame->is_open = true;
    frame->surface = recorder->surface;
    frame->first_work = gf_frame_reading(recorder, now_ns, may_have_idled);
    frame->idle_ns =
        may_have_idled ? gf_reading_idle_ns(&frame->start, &frame->first_work) : GF_ABSENT;
    if (!recorder->is_started)
        start(recorder);
    decide_whether_to_record(recorder, now_ns);
    if (!frame->is_recorded)
        return;

    frame->detail = gf_planner_begin_frame(&recorder->planner, now_ns,
                                           safe_detail(recorder->device->host), frame->is_captured);
    recorder->spans.frame = recorder->frame_index;
    recorder->spans.rotation = recorder->planner.frames_by_detail[frame->detail] - 1;
    gf_detail_begin(&recorder->detail, frame->detail);
}

static int64_t pay_for_frame(struct gf_recorder *recorder, const struct gf_reading *end)
{
    const struct gf_reading *start = &recorder->frame.start;
    const struct gf_reading *first = &recorder->frame.first_work;
    struct gf_frame_costs costs = {
        .active_ns = end->now_ns - first->now_ns,
        .trial_ns = end->trial_ns - first->trial_ns,
        .waited_ns = end->waited_ns - first->waited_ns,
        .spans = (int)(end->spans - first->spans),
    };
    costs.own_ns = end->library_ns - start->library_ns - costs.trial_ns - costs.waited_ns;
    costs.own_ns = GF_MAX(costs.own_ns, 0);
    return gf_planner_end_frame(&recorder->planner, end->now_ns, &costs);
}

static void queue_frame(struct gf_recorder *recorder, enum gf_frame_end end,
                        const struct gf_reading *reading)
{
    const struct gf_frame *frame = &recorder->frame;
    struct gf_frame_record record = {
        .context = recorder->context,
        .surface = frame->surface,
        .frame = recorder->frame_index,
        .end = end,
        .detail = frame->detail,
        .captured = frame->is_captured,
        .idle_ns = frame->idle_ns,
        .overhead_ns = pay_for_frame(recorder, reading),
    };
    gf_reading_fill_frame(&frame->start, reading, &record);
    if (end != GF_END_SWAP && record.swap_ns == 0)
        record.swap_ns = GF_ABSENT;
    gf_detail_end(&recorder->detail);
    gf_pending_add_frame(recorder->spans.pending, &record);
}

void gf_frame_close(struct gf_recorder *recorder, enum gf_frame_end end,
                    const struct gf_reading *reading)
{
    struct gf_reading next_start = *reading;
    if (recorder->frame.is_recorded)
        queue_frame(recorder, end, reading);
    recorder->frame_index++;
    recorder->frame = (struct gf_frame){.start = next_start};
}
