/* Draws into the lower left quarter of the target, as if that were half as wide and as high. */
#include "counters/gl/target.h"
#include "counters/what_if/changes/change.h"

struct area {
    GLfloat viewport[4];
    GLint scissor[4];
    bool has_scissor;
};

static bool applies(void *state, const struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    struct area *host = state;
    gl->GetFloatv(GL_VIEWPORT, host->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, host->scissor);
    host->has_scissor = gl->IsEnabled(GL_SCISSOR_TEST);
    return subject->call->kind == GF_CALL_DRAW || subject->call->kind == GF_CALL_BEGIN;
}

static void set(const struct gf_gl *gl, const struct area *area)
{
    gf_target_set_viewport(gl, area->viewport);
    if (area->has_scissor)
        gf_target_set_scissor(gl, true, area->scissor);
}

static const char *apply(void *state, struct gf_subject *subject)
{
    struct area half = *(struct area *)state;
    for (size_t i = 0; i < GF_COUNT(half.viewport); i++) {
        half.viewport[i] /= 2;
        half.scissor[i] /= 2;
    }
    set(subject->device->gl, &half);
    return NULL;
}

static void undo(void *state, const struct gf_subject *subject)
{
    set(subject->device->gl, state);
}

const struct gf_change gf_quarter_pixels_change = {applies, apply, undo,
                                                   .state_bytes = sizeof(struct area)};
