#include "counters/capture/detail.h"

#include <stdlib.h>

#include "counters/capture/collector.h"
#include "counters/capture/sites.h"
#include "counters/gl/target.h"

#define MAX_POOLED_CALLS 2048
#define MAX_REMEMBERED_SITES 12000

void gf_detail_init(struct gf_detail_frame *frame)
{
    gf_draw_keys_init(&frame->keys);
    frame->sites = (struct gf_map)GF_MAP_OF(uint32_t);
}

void gf_detail_finish(struct gf_detail_frame *frame)
{
    gf_draw_keys_finish(&frame->keys);
    gf_map_clear(&frame->sites);
}

void gf_detail_begin(struct gf_detail_frame *frame, enum gf_detail detail)
{
    frame->detail = detail;
    frame->pass_count = 0;
    frame->has_drawn_to_window = false;
    frame->spans->gpu_is_idle = false;
    if (detail == GF_DETAIL_DRAW)
        gf_draw_keys_begin_frame(&frame->keys);
}

void gf_detail_end(struct gf_detail_frame *frame)
{
    gf_streak_end_pass(&frame->streak, &frame->pass.batch);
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
    gf_facts_begin_pass(device, &frame->pass);
    gf_pictures_note_pass(frame->pictures, frame->pass.pass, framebuffer);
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
    uint64_t key;
    struct gf_decision decision;
};

static void identify(struct gf_detail_frame *frame, struct subject *subject)
{
    const struct gf_device *device = frame->spans->device;
    const struct gf_call *call = subject->call;
    if (!gf_call_is_op(call))
        gf_programs_in_use(device, call->kind == GF_CALL_DISPATCH, &subject->programs);
    if (device->host->collector)
        gf_collector_add_pipeline(device->host->collector, &subject->programs);

    uint64_t setting =
        gf_draw_setting(device->host, subject->programs.whole.hash, frame->pass.target.framebuffer);
    subject->key = gf_draw_keys_next(&frame->keys, call, setting);
}

static void describe(const struct gf_detail_frame *frame, const struct subject *subject,
                     struct gf_work *work)
{
    const struct gf_spans *spans = frame->spans;
    const char *label = spans->device->host->label;
    memcpy(work->label, label, strlen(label) + 1);
    work->record = (struct gf_work_record){
        .is_op = gf_call_is_op(subject->call),
        .context = frame->context,
        .frame = spans->frame,
        .index = subject->index,
        .id = gf_draw_id(subject->key),
        .call = subject->call->name,
        .vertices = subject->call->vertices,
        .instances = subject->call->instances,
        .program = subject->programs.whole.hash,
        .pass = frame->pass.pass,
        .method = spans->open->span.isolated ? "finish" : "query",
        .count = 1,
        .stands_for = subject->decision.stands_for,
        .first_use = subject->programs.first_use,
        .measures.start_ns = subject->start_ns,
    };
}

static void pay_for_trial(struct gf_detail_frame *frame, int64_t start_ns)
{
    frame->trial_ns += gf_now_ns() - start_ns;
    frame->spans->gpu_is_idle = false;
}

/* The host's work so far is neither a span's nor a trial's to pay for. Returns the time now. */
static int64_t step_aside(struct gf_detail_frame *frame)
{
    gf_spans_close(frame->spans);
    gf_spans_wait_for_gpu(frame->spans);
    return gf_now_ns();
}

static void take_footprint(struct gf_detail_frame *frame, const struct subject *subject)
{
    int64_t start_ns = step_aside(frame);
    gf_pictures_take_footprint(frame->pictures, subject->call, &subject->programs,
                               gf_draw_id(subject->key));
    pay_for_trial(frame, start_ns);
}

void gf_detail_take_target(struct gf_detail_frame *frame, enum gf_picture_moment moment)
{
    int64_t start_ns = step_aside(frame);
    gf_pictures_take_target(frame->pictures, moment);
    pay_for_trial(frame, start_ns);
}

static struct gf_trial *begin_trial(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_trial_request request = {
        .call = subject->call,
        .programs = &subject->programs,
        .key = subject->key,
        .real_ns = subject->decision.usual_ns,
        .allowance_ns = subject->decision.trial_ns,
        .is_afresh = subject->decision.is_untried,
        .keeps_pace = subject->decision.keeps_pace,
        .spare_ns = subject->decision.spare_ns,
    };
    int64_t start_ns = step_aside(frame);
    frame->trial_began_at_ns = frame->trial_ns;
    struct gf_trial *trial = gf_trial_begin(frame->experiment, request);
    pay_for_trial(frame, start_ns);
    return trial;
}

/* The span is not logged before the trial has had its say. */
static void end_trial(struct gf_detail_frame *frame, struct gf_logged_span *span)
{
    gf_spans_stop(frame->spans);
    gf_spans_wait_for_gpu(frame->spans);
    int64_t start_ns = gf_now_ns();
    double doubt = gf_trial_end(span->trial, &span->work.record);
    pay_for_trial(frame, start_ns);
    gf_sampler_add_trial(frame->sampler, span->ticket.key,
                         frame->trial_ns - frame->trial_began_at_ns, doubt);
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

static uint32_t site_of(struct gf_detail_frame *frame, const struct subject *subject)
{
    if (frame->sites.count == MAX_REMEMBERED_SITES)
        gf_map_clear(&frame->sites);
    uint32_t unkept = 0, *site = gf_map_insert(&frame->sites, subject->key);
    if (!site)
        site = &unkept;
    if (!*site || !subject->decision.is_tiny)
        *site = gf_site_capture();
    return *site;
}

/* A first draw may also shade its vertices in the call. */
static void price_trial(struct gf_detail_frame *frame, const struct subject *subject)
{
    const struct gf_program *program = &subject->programs.whole;
    bool is_paid = gf_experiment_has_tried(frame->experiment, program);
    gf_sampler_set_compile_ns(frame->sampler, subject->key,
                              is_paid ? 0 : program->built_ns - subject->decision.usual_ns);
}

static void measure_alone(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_trial *trial = subject->decision.trial_ns ? begin_trial(frame, subject) : NULL;
    uint32_t site = site_of(frame, subject);
    struct gf_draw_state state = {0};
    if (!subject->decision.is_tiny)
        gf_facts_describe_state(frame->spans->device->gl, subject->call, &state);
    bool time_only = subject->decision.is_tiny || is_unsafe_to_count(frame->spans->device, subject);
    /* If glBegin fails, the host may never call glEnd, so nothing of ours may depend on that. */
    enum gf_span_kind kind = subject->call->kind == GF_CALL_BEGIN ? GF_SPAN_GROUP : GF_SPAN_CALL;
    struct gf_logged_span *span = gf_spans_open(frame->spans, kind, time_only);
    span->has_line = true;
    span->trial = trial;
    describe(frame, subject, &span->work);
    span->work.record.site = site;
    span->work.record.state = state;
    if (frame->experiment)
        price_trial(frame, subject);
    if (frame->experiment && !trial && subject->decision.is_too_dear)
        span->work.record.measures.memory_stall.skipped =
            "its shaders compile so slowly that a trial would freeze the program; --detail all "
            "tries it";
    if (trial && kind == GF_SPAN_GROUP)
        gf_sampler_add_trial(frame->sampler, subject->key, 0,
                             gf_trial_end(trial, &span->work.record));
}

static void begin_run(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_logged_span *span = gf_spans_open(frame->spans, GF_SPAN_GROUP, false);
    span->has_line = true;
    describe(frame, subject, &span->work);
    frame->run_id = gf_draw_id(gf_hash_text(subject->key, "run"));
    if (subject->decision.is_pooled)
        span->members = malloc(MAX_POOLED_CALLS * sizeof(*span->members));
}

/* The run's line keeps only what is true of all its members. */
static void extend_run(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_work *run = &frame->spans->open->work;
    struct gf_work_record *record = &run->record;
    record->count++;
    record->id = frame->run_id;
    record->vertices = record->instances = GF_ABSENT;
    record->stands_for = 1;
    record->first_use |= subject->programs.first_use;
    if (record->program != subject->programs.whole.hash)
        record->program = 0;
    if (strcmp(run->label, frame->spans->device->host->label) != 0)
        run->label[0] = '\0';
}

static void add_pooled_member(struct gf_detail_frame *frame, const struct subject *subject)
{
    struct gf_logged_span *span = frame->spans->open;
    struct gf_work *member = &span->members[span->member_count++];
    const uint32_t *site = gf_map_find(&frame->sites, subject->key);
    describe(frame, subject, member);
    member->record.site = site ? *site : 0;
}

static void measure(struct gf_detail_frame *frame, struct subject *subject)
{
    const struct gf_logged_span *open = frame->spans->open;
    bool can_join = open && open->ticket.run && open->member_count < MAX_POOLED_CALLS;
    subject->decision =
        gf_sampler_decide(frame->sampler, subject->key, gf_call_is_op(subject->call), can_join);

    if (subject->decision.treatment == GF_MEASURE_ALONE)
        measure_alone(frame, subject);
    else if (subject->decision.treatment == GF_BEGIN_RUN || !open)
        begin_run(frame, subject);
    else
        extend_run(frame, subject);
    frame->spans->open->ticket = subject->decision.ticket;
    if (frame->spans->open->members)
        add_pooled_member(frame, subject);
}

void gf_detail_before_call(struct gf_detail_frame *frame, const struct gf_call *call, int64_t index,
                           int64_t now_ns)
{
    follow_target(frame, now_ns);
    follow_window(frame, call);
    gf_facts_follow_pass(&frame->pass, call);
    if (frame->detail == GF_DETAIL_PASS || frame->spans->device->host->fragile_passes) {
        if (!frame->spans->open)
            gf_spans_open(frame->spans, GF_SPAN_GROUP, false);
        return;
    }

    struct subject subject = {.call = call, .index = index, .start_ns = now_ns};
    identify(frame, &subject);
    gf_streak_follow(&frame->streak, &frame->pass.batch, frame->spans->device->gl, call,
                     &subject.programs);
    if (gf_pictures_want_footprint(frame->pictures, call, subject.key))
        take_footprint(frame, &subject);
    measure(frame, &subject);
    gf_pictures_note_call(frame->pictures, call, subject.key, subject.programs.whole.hash,
                          subject.decision.usual_ns);
}

void gf_detail_after_call(struct gf_detail_frame *frame, const struct gf_call *call,
                          int64_t call_ns)
{
    struct gf_logged_span *span = frame->spans->open;
    gf_streak_add_time(&frame->streak, call_ns);
    /* On a real GPU a draw call only records commands, but an op may wait for them. */
    if (frame->spans->device->quirks.software || gf_call_is_op(call))
        span->span.cpu_clock_ns += call_ns;
    if (span->trial && span->span.kind == GF_SPAN_CALL)
        end_trial(frame, span);
    else if (span->has_line && !span->ticket.run)
        gf_spans_close(frame->spans);
}
