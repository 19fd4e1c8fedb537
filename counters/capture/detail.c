#include "counters/capture/detail.h"

#include <stdlib.h>

#include "counters/capture/collector.h"
#include "counters/capture/sites.h"
#include "counters/gl/target.h"

#define MAX_POOLED_CALLS 2048

void gf_detail_begin(struct gf_detail_frame *frame, enum gf_detail detail)
{
    frame->detail = detail;
    frame->pass_count = 0;
    frame->has_drawn_to_window = false;
    frame->spans->gpu_is_idle = false;
}

void gf_detail_end(struct gf_detail_frame *frame)
{
    if (frame->pass_is_open)
        gf_pending_add_pass(frame->spans->pending, &frame->pass);
    frame->pass_is_open = false;
}

static void follow_target(struct gf_detail_frame *frame, int64_t now_ns)
{
    const struct gf_device *device = frame->spans->device;
    GLuint framebuffer = gf_target_framebuffer(device->gl);
    if (frame->pass_is_open && frame->pass.target.framebuffer == framebuffer &&
        (!framebuffer || frame->attachment_changes == device->host->attachment_changes))
        return;

    gf_spans_close(frame->spans);
    gf_detail_end(frame);
    frame->pass_is_open = true;
    frame->attachment_changes = device->host->attachment_changes;
    frame->pass = (struct gf_pass_record){
        .context = frame->context,
        .frame = frame->spans->frame,
        .pass = frame->pass_count++,
        .measures.start_ns = now_ns,
    };
    gf_target_describe(device, &frame->pass.target);
}

/* Not for other calls: a Wayland window can still be resized until something is drawn to it. */
static void follow_window(struct gf_detail_frame *frame, const struct gf_call *call)
{
    bool writes_target = call->kind <= GF_CALL_BLIT && call->kind != GF_CALL_DISPATCH;
    if (frame->has_drawn_to_window || frame->pass.target.framebuffer || !writes_target)
        return;
    frame->has_drawn_to_window = true;
    if (gf_spans_need_isolation(frame->spans) && !frame->spans->device->host->fragile_passes)
        gf_spans_wait_for_window(frame->spans);
}

/* A call of a draw frame, with what has been found out about it. */
struct subject {
    const struct gf_call *call;
    int64_t index;
    int64_t start_ns;
    struct gf_programs programs;
    struct gf_ledger_entry *entry;
};

static void identify(struct gf_detail_frame *frame, struct subject *subject)
{
    const struct gf_device *device = frame->spans->device;
    const struct gf_call *call = subject->call;
    if (!gf_call_is_op(call))
        gf_programs_in_use(device, call->kind == GF_CALL_DISPATCH, &subject->programs);
    if (device->host->collector)
        gf_collector_add_pipeline(device->host->collector, &subject->programs);

    /* Nothing here may change with a rebuild, or with the names that the driver hands out. */
    uint64_t setting = gf_hash_number(GF_HASH_SEED, subject->programs.whole.hash);
    setting = gf_hash_number(setting, device->host->label_hash);
    setting = gf_hash_number(setting, frame->pass.target.framebuffer != 0);
    subject->entry = gf_ledger_visit(&frame->selection->ledger, call, setting);
}

static void describe(const struct gf_detail_frame *frame, const struct subject *subject,
                     struct gf_work *work)
{
    const struct gf_spans *spans = frame->spans;
    const char *label = spans->device->host->label;
    work->key = subject->entry->key;
    memcpy(work->label, label, strlen(label) + 1);
    work->record = (struct gf_work_record){
        .is_op = gf_call_is_op(subject->call),
        .context = frame->context,
        .frame = spans->frame,
        .index = subject->index,
        .id = gf_ledger_id(work->key),
        .call = subject->call->name,
        .vertices = subject->call->vertices,
        .instances = subject->call->instances,
        .program = subject->programs.whole.hash,
        .pass = frame->pass.pass,
        .method = spans->open->span.isolated ? "finish" : "query",
        .count = 1,
        .stands_for = subject->entry->unlogged,
        .first_use = subject->programs.first_use,
        .measures.start_ns = subject->start_ns,
    };
}

static struct gf_trial *run_trial(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_ledger_entry *entry = subject->entry;
    struct gf_trial *trial = malloc(sizeof(*trial));
    if (!trial)
        return NULL;

    gf_spans_close(frame->spans);
    gf_spans_wait_for_gpu(frame->spans);
    int64_t start_ns = gf_now_ns();
    gf_trial_run(frame->spans->device, subject->call, &subject->programs, entry->trials,
                 frame->geometry_only, trial);
    int64_t cost_ns = gf_now_ns() - start_ns;
    frame->trial_ns += cost_ns;
    frame->spans->gpu_is_idle = false;
    gf_selection_add_trial(frame->selection, entry, cost_ns, trial->times.as_is_ns != GF_ABSENT);
    return trial;
}

static bool samples_nothing(const struct subject *subject)
{
    const struct gf_program *program = &subject->programs.whole;
    return subject->call->kind != GF_CALL_LIST && subject->programs.count > 0 && program->linked &&
           !gf_program_lacks_fragment_stage(program) && !program->has_samplers &&
           !program->writes_memory && !program->traits.hidden_memory && !program->traits.unknown;
}

/*
 * Mesa's software vertex pipeline leaves its list of primitives unset when a geometry shader has no
 * code that emits one, and crashes on that list while a statistics query is active.
 */
static bool is_unsafe_to_count(const struct gf_device *device, const struct subject *subject)
{
    const struct gf_program *program = &subject->programs.whole;
    bool lacks_geometry = program->linked && gf_program_lacks(program, GF_STAGE_GEOMETRY);
    return device->quirks.software && subject->programs.count > 0 && !lacks_geometry;
}

static void measure_alone(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_ledger_entry *entry = subject->entry;
    struct gf_trial *trial = NULL;
    /* A trial is muted, so it must not be the first to make the compiler report on a draw. */
    bool may_mute_compiler = frame->spans->device->host->collector && !entry->samples;
    if (!may_mute_compiler && gf_selection_wants_trial(frame->selection, entry))
        trial = run_trial(frame, subject);

    bool time_only = gf_selection_is_tiny(frame->selection, entry) && entry->samples > 1;
    if (!time_only || !entry->site)
        entry->site = gf_site_capture();
    time_only |= is_unsafe_to_count(frame->spans->device, subject);
    /* If glBegin fails, the host may never call glEnd, so nothing of ours may depend on that. */
    enum gf_span_kind kind = subject->call->kind == GF_CALL_BEGIN ? GF_SPAN_GROUP : GF_SPAN_CALL;
    struct gf_pending_span *span = gf_spans_open(frame->spans, kind, time_only);
    span->has_line = true;
    span->trial = trial;
    describe(frame, subject, &span->work);
    span->work.record.site = entry->site;
    if (frame->with_trials && !frame->geometry_only && samples_nothing(subject))
        span->work.record.measures.memory_stall = gf_estimate_no_stall();
    entry->unlogged = 0;
}

static bool can_join(const struct gf_detail_frame *frame, const struct subject *subject)
{
    const struct gf_pending_span *span = frame->spans->open;
    return span && span->run >= 0 &&
           (span->work.record.is_op == gf_call_is_op(subject->call) ||
            gf_selection_is_overspent(frame->selection)) &&
           span->member_count < MAX_POOLED_CALLS &&
           !gf_selection_run_is_full(frame->selection, span->run);
}

static void begin_run(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_pending_span *span = gf_spans_open(frame->spans, GF_SPAN_GROUP, false);
    span->has_line = true;
    span->run = gf_selection_begin_run(frame->selection);
    span->run_frame = frame->selection->ledger.frame;
    describe(frame, subject, &span->work);
    if (frame->selection->coverage == GF_COVER_POOLING_TINY)
        span->members = malloc(MAX_POOLED_CALLS * sizeof(*span->members));
    else
        subject->entry->unlogged = 0; /* for now: a run of one is a call measured alone */
}

/* The run's line keeps only what is true of all its members. */
static void extend_run(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_work *run = &frame->spans->open->work;
    struct gf_work_record *record = &run->record;
    if (record->count++ == 1) {
        struct gf_ledger_entry *first = gf_map_find(&frame->selection->ledger.entries, run->key);
        if (first && !frame->spans->open->members)
            first->unlogged = record->stands_for;
        record->id = gf_ledger_id(gf_hash_text(run->key, "run"));
        record->vertices = record->instances = GF_ABSENT;
        record->stands_for = 1;
    }
    record->first_use |= subject->programs.first_use;
    if (record->program != subject->programs.whole.hash)
        record->program = 0;
    if (strcmp(run->label, frame->spans->device->host->label) != 0)
        run->label[0] = '\0';
}

static void measure_in_run(struct gf_detail_frame *frame, const struct subject *subject)
{
    if (can_join(frame, subject))
        extend_run(frame, subject);
    else
        begin_run(frame, subject);

    struct gf_pending_span *span = frame->spans->open;
    gf_selection_join_run(frame->selection, span->run, subject->entry);
    if (span->members) {
        struct gf_work *member = &span->members[span->member_count++];
        describe(frame, subject, member);
        member->record.site = subject->entry->site;
        subject->entry->unlogged = 0;
    }
}

void gf_detail_before_call(struct gf_detail_frame *frame, const struct gf_call *call, int64_t index,
                           int64_t now_ns)
{
    follow_target(frame, now_ns);
    follow_window(frame, call);
    frame->pass.draws += !gf_call_is_op(call);
    if (frame->detail == GF_DETAIL_PASS || frame->spans->device->host->fragile_passes) {
        if (!frame->spans->open)
            gf_spans_open(frame->spans, GF_SPAN_GROUP, false);
        return;
    }

    struct subject subject = {.call = call, .index = index, .start_ns = now_ns};
    identify(frame, &subject);
    if (gf_selection_wants_alone(frame->selection, subject.entry))
        measure_alone(frame, &subject);
    else
        measure_in_run(frame, &subject);
}

void gf_detail_after_call(struct gf_detail_frame *frame, const struct gf_call *call,
                          int64_t call_ns)
{
    struct gf_pending_span *span = frame->spans->open;
    /* On a real GPU a draw call only records commands, but an op may wait for them. */
    if (frame->spans->device->quirks.software || gf_call_is_op(call))
        span->span.cpu_clock_ns += call_ns;
    if (span->has_line && span->run < 0)
        gf_spans_close(frame->spans);
}
