#include "counters/what_if/what_if.h"

#include <unistd.h>

#include "counters/experiment/hazards.h"
#include "counters/gl/target.h"
#include "counters/what_if/changes/change.h"
#include "counters/what_if/schedule.h"
#include "preload/exit_gate.h"
#include "util/intern.h"
#include "util/map.h"

#define PLAN_INTERVAL_NS (50 * GF_NS_PER_MS)
#define MAX_SIGHTINGS 12000
/* A frame with this part to spare may be paced by something else, and can afford to wait. */
#define SPARE_SHARE 0.1

#define ADDRESS(name, text, takes_draws) &gf_##name##_change,
static const struct gf_change *const changes[] = {GF_CHANGES(ADDRESS)};

struct gf_what_if {
    const struct gf_device *device;
    uint32_t context;
    struct gf_schedule schedule;
    int64_t plan_due_ns;
    void *states[GF_CHANGE_COUNT];
    bool has_time_to_spare;

    int64_t frames;          /* in blocks, from 1 */
    struct gf_map sightings; /* by an offscreen draw's id: the last of those that had it */
    struct gf_block block;   /* of the frame in hand */
    bool pass_is_open;
    GLuint framebuffer; /* of that pass, like the next */
    uint32_t attachment_changes;

    struct gf_subject subject;
    bool must_undo, holds_gate;
};

atomic_bool gf_has_what_if;

struct gf_what_if *gf_what_if_create(const struct gf_device *device, uint32_t context)
{
    struct gf_what_if *what_if = gf_settings()->what_if ? calloc(1, sizeof(*what_if)) : NULL;
    if (!what_if)
        return NULL;
    what_if->device = what_if->subject.device = device;
    gf_has_what_if = true;
    what_if->context = context;
    what_if->schedule.dice = gf_hash_number(gf_hash_number(GF_HASH_SEED, getpid()), context);
    what_if->frames = 1;
    what_if->sightings = (struct gf_map)GF_MAP_OF(int64_t);
    return what_if;
}

static void release(struct gf_what_if *what_if, enum gf_change_id id, const struct gf_gl *gl)
{
    if (what_if->states[id] && changes[id]->release)
        changes[id]->release(what_if->states[id], gl);
    free(what_if->states[id]);
    what_if->states[id] = NULL;
}

void gf_what_if_destroy(struct gf_what_if *what_if)
{
    if (!what_if)
        return;
    for (enum gf_change_id id = 0; id < GF_CHANGE_COUNT; id++)
        release(what_if, id, NULL);
    gf_map_clear(&what_if->sightings);
    free(what_if);
}

void gf_what_if_tidy(struct gf_what_if *what_if, bool all)
{
    const struct gf_plan *plan = &what_if->schedule.plan;
    unsigned needed = 0;
    if (all)
        gf_what_if_interrupt(what_if);
    for (size_t i = 0; !all && i < plan->count; i++)
        needed |= 1U << plan->tests[i].change;
    for (enum gf_change_id id = 0; !what_if->device->host->gl_forbidden && id < GF_CHANGE_COUNT;
         id++) {
        if (!(needed >> id & 1))
            release(what_if, id, what_if->device->gl);
    }
}

void gf_what_if_yield_texture(struct gf_what_if *what_if, GLuint name)
{
    for (enum gf_change_id id = 0; id < GF_CHANGE_COUNT; id++) {
        if (what_if->states[id] && changes[id]->yield_texture)
            changes[id]->yield_texture(what_if->states[id], what_if->device->gl, name);
    }
}

bool gf_what_if_is_in_block(const struct gf_what_if *what_if)
{
    return what_if && what_if->schedule.test;
}

void gf_what_if_interrupt(struct gf_what_if *what_if)
{
    gf_schedule_interrupt(&what_if->schedule);
}

static const struct gf_change *change_of(const struct gf_what_if *what_if)
{
    return changes[what_if->schedule.test->change];
}

static void *state_of(const struct gf_what_if *what_if)
{
    return what_if->states[what_if->schedule.test->change];
}

static void describe(struct gf_what_if *what_if, struct gf_frame_record *frame)
{
    const struct gf_schedule *schedule = &what_if->schedule;
    frame->what_if = schedule->is_changed ? gf_change_names[schedule->test->change] : NULL;
    frame->block = what_if->block;
    frame->block.test = gf_intern(gf_test_text(schedule->test).text);
    frame->block.pair = schedule->pair;
    frame->block.timed_frames = schedule->place < 0 ? 0 : schedule->timed_frames;
    int64_t spare_ns =
        GF_MAX(frame->idle_ns, 0) + GF_MAX(frame->swap_ns, 0) + frame->block.asleep_ns;
    if (frame->block.drain_ns)
        what_if->has_time_to_spare = (double)spare_ns > SPARE_SHARE * (double)frame->wall_ns;
    what_if->frames++;
}

/* No write outside the block was seen. */
static void begin_block(struct gf_what_if *what_if)
{
    void **state = &what_if->states[what_if->schedule.test->change];
    if (!*state && !(*state = calloc(1, change_of(what_if)->state_bytes + 1)))
        gf_what_if_interrupt(what_if);
    else
        gf_what_if_note_write(what_if, NULL);
    if (what_if->sightings.count == MAX_SIGHTINGS)
        gf_map_clear(&what_if->sightings);
}

void gf_what_if_end_frame(struct gf_what_if *what_if, struct gf_frame_record *frame)
{
    struct gf_schedule *schedule = &what_if->schedule;
    int64_t now_ns = frame->measures.start_ns + frame->wall_ns;
    if (schedule->test)
        describe(what_if, frame);
    if (gf_schedule_wants_plan(schedule) && now_ns >= what_if->plan_due_ns) {
        gf_plan_read(gf_settings()->what_if, what_if->context, &schedule->plan);
        what_if->plan_due_ns = now_ns + PLAN_INTERVAL_NS;
    }
    what_if->block = (struct gf_block){0};
    what_if->pass_is_open = false;
    if (gf_schedule_step(schedule, frame->wall_ns))
        begin_block(what_if);
}

bool gf_what_if_must_drain(const struct gf_what_if *what_if)
{
    return !what_if->device->host->gl_forbidden &&
           (what_if->has_time_to_spare || gf_schedule_must_drain(&what_if->schedule));
}

void gf_what_if_drain(struct gf_what_if *what_if, int64_t asleep_ns)
{
    int64_t start_ns = gf_now_ns();
    what_if->device->gl->Finish();
    what_if->block.drain_ns += GF_MAX(gf_now_ns() - start_ns, 1);
    what_if->block.asleep_ns += asleep_ns;
}

static void refuse(struct gf_what_if *what_if, const char *reason)
{
    what_if->block.refused++;
    what_if->block.refusal = reason;
}

static GLbitfield buffers_cleared_by(const struct gf_gl *gl, const struct gf_call *call)
{
    static const GLenum named[][2] = {
        {GL_COLOR, GL_COLOR_BUFFER_BIT},
        {GL_DEPTH, GL_DEPTH_BUFFER_BIT},
        {GL_STENCIL, GL_STENCIL_BUFFER_BIT},
        {GL_DEPTH_STENCIL, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT},
    };
    GLbitfield buffers = strcmp(call->name, "glClear") == 0 ? (GLbitfield)call->shape : 0;
    for (size_t i = 0; i < GF_COUNT(named); i++)
        buffers |= call->shape == named[i][0] && !strstr(call->name, "Named") ? named[i][1] : 0;
    if (!gf_gl_integer(gl, GL_DEPTH_WRITEMASK))
        buffers &= ~GL_DEPTH_BUFFER_BIT;
    return gl->IsEnabled(GL_SCISSOR_TEST) ? 0 : buffers;
}

static void follow_pass(struct gf_what_if *what_if)
{
    const struct gf_device *device = what_if->device;
    struct gf_subject *subject = &what_if->subject;
    GLuint framebuffer = gf_target_framebuffer(device->gl);
    subject->starts_pass =
        !what_if->pass_is_open || framebuffer != what_if->framebuffer ||
        (framebuffer && what_if->attachment_changes != device->host->attachment_changes);
    what_if->pass_is_open = true;
    what_if->framebuffer = framebuffer;
    what_if->attachment_changes = device->host->attachment_changes;
    subject->cleared = subject->starts_pass ? 0 : subject->cleared;
    if (subject->call->kind == GF_CALL_CLEAR)
        subject->cleared |= buffers_cleared_by(device->gl, subject->call);
}

/* Whether an offscreen draw was in the frame before too. Asking counts as seeing it. */
static bool is_habit(struct gf_what_if *what_if, uint32_t id)
{
    int64_t *seen_in = gf_map_insert_within(&what_if->sightings, id, MAX_SIGHTINGS);
    bool was_seen = seen_in && *seen_in && *seen_in + 1 == what_if->frames;
    if (seen_in)
        *seen_in = what_if->frames;
    return was_seen;
}

/* Why a change to the draw would outlast the block, or NULL. */
static const char *hazard_of(struct gf_what_if *what_if, uint32_t id)
{
    const struct gf_subject *subject = &what_if->subject;
    const struct gf_program *program = &subject->programs.whole;
    if (subject->call->kind == GF_CALL_LIST)
        return gf_hazard_of_call(subject->call);
    if (subject->call->kind == GF_CALL_DISPATCH ||
        (program->writes_memory && (program->memory.written || program->traits.unknown)))
        return "its shader writes memory that the program may read or keep";
    if (what_if->framebuffer && !is_habit(what_if, id))
        return "it draws off screen and not in every frame, so the program may keep the result";
    return gf_hazard_of_state(what_if->device, &subject->programs);
}

static bool counts_samples(const struct gf_host *host)
{
    for (size_t i = 0; i < host->query_target_count; i++) {
        if (host->query_targets[i] != GL_TIME_ELAPSED)
            return true;
    }
    return false;
}

static void alter(struct gf_what_if *what_if, uint32_t id)
{
    const struct gf_change *change = change_of(what_if);
    struct gf_subject *subject = &what_if->subject;
    if (change->needs_textures)
        gf_textures_survey(what_if->device, &subject->programs, &subject->textures);
    if (change->applies && !change->applies(state_of(what_if), subject))
        return;
    bool blends_over_old = !(subject->cleared & GL_COLOR_BUFFER_BIT) && subject->starts_pass &&
                           what_if->device->gl->IsEnabled(GL_BLEND);
    const char *refusal = hazard_of(what_if, id);
    if (!refusal && what_if->schedule.is_changed) {
        /* The driver may compile for the change, in the host's call. */
        what_if->must_undo = what_if->holds_gate = gf_exit_gate_enter();
        refusal = what_if->holds_gate ? change->apply(state_of(what_if), subject)
                                      : "another thread was being measured";
    }
    if (refusal)
        refuse(what_if, refusal);
    what_if->block.calls += !refusal;
    what_if->block.may_keep |= !refusal && (what_if->framebuffer || blends_over_old);
    what_if->block.reads_back |= !refusal && counts_samples(what_if->device->host);
}

/* What the survey of textures and the changes to them may disturb. */
struct visit {
    struct gf_gl_guard guard;
    GLint active_unit;
};

static struct visit begin_visit(struct gf_what_if *what_if)
{
    struct gf_gl *gl = what_if->device->gl;
    struct visit visit = {gf_gl_guard_begin(gl)};
    visit.active_unit =
        change_of(what_if)->needs_textures ? gf_gl_integer(gl, GL_ACTIVE_TEXTURE) : 0;
    return visit;
}

static void end_visit(struct gf_what_if *what_if, struct visit visit)
{
    if (visit.active_unit)
        what_if->device->gl->ActiveTexture(visit.active_unit);
    gf_gl_guard_end(what_if->device->gl, visit.guard);
}

static void leave_gate(struct gf_what_if *what_if)
{
    if (what_if->holds_gate)
        gf_exit_gate_leave();
    what_if->holds_gate = false;
}

bool gf_what_if_before_call(struct gf_what_if *what_if, const struct gf_call *call,
                            const struct gf_programs *programs, uint32_t id)
{
    const struct gf_test *test = what_if->schedule.test;
    const struct gf_change *change = change_of(what_if);
    struct gf_subject *subject = &what_if->subject;
    subject->call = call;
    subject->programs = *programs;
    subject->is_skipped = false;
    subject->is_chosen = !gf_call_is_op(call) && gf_test_has_draw(test, id);
    what_if->block.chosen += subject->is_chosen;
    what_if->block.reads_back |= call->kind == GF_CALL_READBACK && change->apply;
    if (call->kind == GF_CALL_LIST)
        gf_what_if_note_write(what_if, NULL);
    if (!change->apply || (change->needs_textures && !what_if->device->gl->has[GF_GL_MULTITEXTURE]))
        return false;

    struct visit visit = begin_visit(what_if);
    follow_pass(what_if);
    if (change->follow)
        change->follow(state_of(what_if), subject);
    if (!gf_call_is_op(call) && (subject->is_chosen || !test->id_count))
        alter(what_if, id);
    end_visit(what_if, visit);
    /* The host may never call glEnd. */
    if (call->kind == GF_CALL_BEGIN)
        leave_gate(what_if);
    return subject->is_skipped;
}

void gf_what_if_after_call(struct gf_what_if *what_if)
{
    if (what_if->must_undo && change_of(what_if)->undo) {
        struct visit visit = begin_visit(what_if);
        change_of(what_if)->undo(state_of(what_if), &what_if->subject);
        end_visit(what_if, visit);
    }
    what_if->must_undo = false;
    leave_gate(what_if);
}

void gf_what_if_end_pass(struct gf_what_if *what_if)
{
    const struct gf_change *change = change_of(what_if);
    if (!change->end_pass || !what_if->pass_is_open || what_if->device->host->gl_forbidden)
        return;
    struct visit visit = begin_visit(what_if);
    bool applies =
        change->end_pass(state_of(what_if), what_if->device, what_if->schedule.is_changed);
    end_visit(what_if, visit);
    what_if->block.calls += applies;
    what_if->block.may_keep |= applies;
    what_if->pass_is_open = false;
}

bool gf_what_if_skips(struct gf_what_if *what_if, const struct gf_occurrence *occurrence)
{
    const struct gf_change *change = change_of(what_if);
    if (!change->repeats || !what_if->schedule.is_changed || what_if->device->host->gl_forbidden)
        return false;
    struct visit visit = begin_visit(what_if);
    bool repeats = change->repeats(state_of(what_if), what_if->device, occurrence);
    end_visit(what_if, visit);
    if (repeats && gf_objects_are_shared(what_if->device->host->objects)) {
        refuse(what_if, "another context shares its object, and may have written to it");
        return false;
    }
    what_if->block.calls += repeats;
    return repeats;
}

void gf_what_if_note_write(struct gf_what_if *what_if, const struct gf_occurrence *occurrence)
{
    const struct gf_change *change = change_of(what_if);
    const struct gf_device *device = what_if->device;
    if (!change->note)
        return;
    if (!occurrence || !occurrence->write.kind || device->host->gl_forbidden ||
        gf_gl_host_has_failed(device->gl)) {
        change->note(state_of(what_if), device, NULL);
        return;
    }
    struct visit visit = begin_visit(what_if);
    change->note(state_of(what_if), device, occurrence);
    end_visit(what_if, visit);
}
