/* Draws it opaque. */
#include "counters/gl/target.h"
#include "counters/what_if/changes/change.h"

static bool applies(void *state, const struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    unsigned *blended = state;
    *blended = gl->IsEnabled(GL_BLEND);
    for (int i = gl->has[GF_GL_INDEXED_ENABLE] ? gf_target_draw_buffer_count(gl) : 1; --i > 0;)
        *blended |= (unsigned)gl->IsEnabledi(GL_BLEND, i) << i;
    return *blended && subject->call->kind != GF_CALL_DISPATCH;
}

/* The plain calls would set every draw buffer alike. */
static void set(const struct gf_gl *gl, unsigned buffers, bool is_on)
{
    if (!gl->has[GF_GL_INDEXED_ENABLE])
        gf_gl_set_enabled(gl, GL_BLEND, is_on);
    for (GLuint i = 0; gl->has[GF_GL_INDEXED_ENABLE] && i < GF_MAX_DRAW_BUFFERS; i++) {
        if (buffers >> i & 1)
            (is_on ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
    }
}

static const char *apply(void *state, struct gf_subject *subject)
{
    set(subject->device->gl, *(unsigned *)state, false);
    return NULL;
}

static void undo(void *state, const struct gf_subject *subject)
{
    set(subject->device->gl, *(unsigned *)state, true);
}

const struct gf_change gf_no_blend_change = {applies, apply, undo, .state_bytes = sizeof(unsigned)};
