/*
 * Tells the driver what it need not keep: depth and stencil that are always cleared before they
 * are next tested, and the old colours under a chosen draw that opens its pass and hides them.
 */
#include "counters/gl/target.h"
#include "counters/what_if/changes/change.h"

#define BOTH (GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)
/* A buffer's use is known after this many passes. */
#define LEAST_PASSES 12

/* By the name of the depth renderbuffer, modulo the size. A window's is 0. */
struct state {
    struct use {
        GLbitfield tested, kept;
        int passes;
    } uses[256];
};

/* NULL if the target has no such buffer, or a texture, which a shader may read. */
static struct use *use_of(struct state *state, const struct gf_gl *gl)
{
    GLint name = 0;
    if (gf_target_framebuffer(gl) && !gf_target_has_depth_renderbuffer(gl))
        return NULL;
    if (gf_target_framebuffer(gl))
        gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                                GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    return &state->uses[name % GF_COUNT(state->uses)];
}

static bool can_invalidate(const struct gf_gl *gl)
{
    return gl->has[GF_GL_INVALIDATE] || gl->has[GF_GL_DISCARD];
}

static void invalidate(const struct gf_gl *gl, GLenum of_window, GLenum of_framebuffer,
                       GLsizei count)
{
    bool is_window = !gf_target_framebuffer(gl);
    GLenum points[] = {is_window ? of_window : of_framebuffer,
                       is_window ? GL_STENCIL : GL_STENCIL_ATTACHMENT};
    (gl->has[GF_GL_INVALIDATE] ? gl->InvalidateFramebuffer
                               : gl->DiscardFramebufferEXT)(GL_FRAMEBUFFER, count, points);
}

static void follow(void *state, const struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    struct use *use = gf_call_is_op(subject->call) ? NULL : use_of(state, gl);
    if (!use)
        return;
    GLbitfield tested = (gl->IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
                        (gl->IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
    use->tested |= tested;
    use->kept |= (subject->call->kind == GF_CALL_LIST ? BOTH : tested) & ~subject->cleared;
}

static bool end_pass(void *state, const struct gf_device *device, bool is_changed)
{
    const struct gf_gl *gl = device->gl;
    struct use *use = use_of(state, gl);
    if (!use || !can_invalidate(gl) || device->host->reads_depth ||
        use->kept & GL_DEPTH_BUFFER_BIT || !(use->tested & GL_DEPTH_BUFFER_BIT))
        return false;
    use->passes += use->passes < LEAST_PASSES;
    if (use->passes == LEAST_PASSES && is_changed)
        invalidate(gl, GL_DEPTH, GL_DEPTH_ATTACHMENT, use->kept ? 1 : 2);
    return use->passes == LEAST_PASSES;
}

static bool applies(void *state, const struct gf_subject *subject)
{
    (void)state;
    return subject->is_chosen;
}

/* Whether it covers every pixel only a trial can tell, so that is left to whoever chose it. */
static const char *apply(void *state, struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    GLint writes[4] = {0};
    (void)state;
    gl->GetIntegerv(GL_COLOR_WRITEMASK, writes);
    if (!can_invalidate(gl))
        return "this GL cannot invalidate a target";
    if (!subject->starts_pass || gl->IsEnabled(GL_BLEND) || gl->IsEnabled(GL_SCISSOR_TEST) ||
        !(writes[0] && writes[1] && writes[2] && writes[3]))
        return "it needs the pixels that were there before it";
    invalidate(gl, GL_COLOR, GL_COLOR_ATTACHMENT0, 1);
    return NULL;
}

const struct gf_change gf_invalidate_change = {applies, apply, .state_bytes = sizeof(struct state),
                                               .follow = follow, .end_pass = end_pass};
