/* Draws it opaque. */
#include "counters/gl/target.h"
#include "counters/what_if/changes/change.h"

/* All NULL where every draw buffer blends alike. */
struct indexed {
    PFNGLISENABLEDIPROC is_enabled;
    PFNGLENABLEIPROC enable, disable;
};

static struct indexed indexed_of(const struct gf_gl *gl)
{
    if (gl->has[GF_GL_INDEXED_ENABLE])
        return (struct indexed){gl->IsEnabledi, gl->Enablei, gl->Disablei};
    if (gl->has[GF_GL_OLD_INDEXED_ENABLE])
        return (struct indexed){gl->IsEnabledIndexedEXT, gl->EnableIndexedEXT,
                                gl->DisableIndexedEXT};
    return (struct indexed){0};
}

static bool applies(void *state, const struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    struct indexed indexed = indexed_of(gl);
    unsigned *blended = state;
    *blended = gl->IsEnabled(GL_BLEND);
    for (int i = 1; indexed.is_enabled && i < gf_target_draw_buffer_count(gl); i++)
        *blended |= (unsigned)indexed.is_enabled(GL_BLEND, i) << i;
    return *blended && subject->call->kind != GF_CALL_DISPATCH;
}

/* The plain calls would set every draw buffer alike. */
static void set(const struct gf_gl *gl, unsigned buffers, bool is_on)
{
    struct indexed indexed = indexed_of(gl);
    if (!indexed.enable)
        gf_gl_set_enabled(gl, GL_BLEND, is_on);
    for (GLuint i = 0; indexed.enable && i < GF_MAX_DRAW_BUFFERS; i++) {
        if (buffers >> i & 1)
            (is_on ? indexed.enable : indexed.disable)(GL_BLEND, i);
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
