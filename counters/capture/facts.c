#include "counters/capture/facts.h"

#include "counters/capture/sites.h"
#include "counters/gl/target.h"

/* A call of no more vertices than this costs more than its work does. */
#define SMALL_VERTICES 48
#define LEAST_STREAK 16
/* The first call after a finish does more than the others, and a preemption is nobody's doing. */
#define LONGEST_SMALL_CALL_NS (100 * GF_NS_PER_US)

static const char *primitive_of(const struct gf_call *call)
{
    GLenum mode = (GLenum)call->shape;
    if (call->kind != GF_CALL_DRAW && call->kind != GF_CALL_BEGIN)
        return NULL;
    if (mode == GL_POINTS || mode == GL_PATCHES)
        return mode == GL_POINTS ? "points" : "patches";
    bool has_lines =
        mode <= GL_LINE_STRIP || mode == GL_LINES_ADJACENCY || mode == GL_LINE_STRIP_ADJACENCY;
    return has_lines ? "lines" : "triangles";
}

void gf_facts_describe_state(const struct gf_gl *gl, const struct gf_call *call,
                             struct gf_draw_state *state)
{
    GLint viewport[4] = {0}, writes_colour[4] = {0};
    if (gf_call_is_op(call) || call->kind == GF_CALL_DISPATCH || call->kind == GF_CALL_LIST)
        return;
    gl->GetIntegerv(GL_VIEWPORT, viewport);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, writes_colour);
    bool tests_depth = gl->IsEnabled(GL_DEPTH_TEST);
    *state = (struct gf_draw_state){
        .primitive = primitive_of(call),
        .viewport_pixels = (int64_t)viewport[2] * viewport[3],
        .blend = gl->IsEnabled(GL_BLEND),
        .masked = !(writes_colour[0] && writes_colour[1] && writes_colour[2] && writes_colour[3]),
        .depth_test = tests_depth,
        .depth_write = tests_depth && gf_gl_integer(gl, GL_DEPTH_WRITEMASK),
        .cull = gl->IsEnabled(GL_CULL_FACE),
        .inset = viewport[0] || viewport[1],
    };
}

static enum gf_attachments buffers_of(GLbitfield mask)
{
    return (mask & GL_COLOR_BUFFER_BIT ? GF_ATTACHED_COLOR : 0) |
           (mask & GL_DEPTH_BUFFER_BIT ? GF_ATTACHED_DEPTH : 0);
}

void gf_facts_begin_pass(const struct gf_device *device, struct gf_pass_record *pass)
{
    const struct gf_host *host = device->host;
    pass->invalidated =
        buffers_of(host->invalidated[pass->target.framebuffer % GF_COUNT(host->invalidated)]);
    pass->private_depth = pass->target.framebuffer && gf_target_has_depth_renderbuffer(device->gl);
}

void gf_facts_follow_pass(struct gf_pass_record *pass, const struct gf_call *call)
{
    GLbitfield mask = (GLbitfield)call->shape;
    if (call->kind == GF_CALL_CLEAR && strcmp(call->name, "glClear") != 0)
        mask = mask == GL_COLOR ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT;
    if (call->kind == GF_CALL_CLEAR && !pass->draws)
        pass->cleared |= buffers_of(mask);
    pass->draws += !gf_call_is_op(call);
}

static void end_streak(struct gf_streak *streak, struct gf_batch *batch)
{
    if (streak->length >= LEAST_STREAK) {
        batch->draws += streak->length;
        batch->streaks++;
        batch->call_ns += streak->call_ns;
        batch->site = streak->length > streak->longest ? streak->site : batch->site;
        streak->longest = GF_MAX(streak->longest, streak->length);
    }
    *streak = (struct gf_streak){.longest = streak->longest};
}

static bool is_small(const struct gf_call *call)
{
    if (call->kind == GF_CALL_DRAW)
        return call->vertices > 0 && call->vertices * call->instances <= SMALL_VERTICES;
    return call->kind == GF_CALL_BEGIN;
}

static uint64_t hash_state(const struct gf_gl *gl, const struct gf_call *call,
                           const struct gf_programs *programs)
{
    const uint64_t parts[] = {
        programs->count ? programs->names[0] : 0,
        call->shape,
        gf_gl_integer(gl, GL_TEXTURE_BINDING_2D),
        gl->IsEnabled(GL_BLEND),
        gl->IsEnabled(GL_DEPTH_TEST),
    };
    uint64_t hash = GF_HASH_SEED;
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        hash = gf_hash_number(hash, parts[i]);
    return hash;
}

void gf_streak_follow(struct gf_streak *streak, struct gf_batch *batch, const struct gf_gl *gl,
                      const struct gf_call *call, const struct gf_programs *programs)
{
    uint64_t state = is_small(call) ? hash_state(gl, call, programs) : 0;
    if (state != streak->state)
        end_streak(streak, batch);
    streak->state = state;
    streak->length += state != 0;
    if (streak->length == LEAST_STREAK)
        streak->site = gf_site_capture();
}

void gf_streak_add_time(struct gf_streak *streak, int64_t call_ns)
{
    if (streak->length && call_ns < LONGEST_SMALL_CALL_NS)
        streak->call_ns += call_ns;
}

void gf_streak_end_pass(struct gf_streak *streak, struct gf_batch *batch)
{
    end_streak(streak, batch);
    streak->longest = 0;
}
