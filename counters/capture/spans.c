#include "counters/capture/spans.h"

bool gf_spans_need_isolation(const struct gf_spans *spans)
{
    return !gf_device_trusts_timestamps(spans->device) || gf_sources_need_isolation(spans->sources);
}

/* Returns how long it took. */
static int64_t finish(struct gf_spans *spans)
{
    int64_t start_ns = gf_now_ns();
    spans->device->gl->Finish();
    int64_t waited_ns = gf_now_ns() - start_ns;
    spans->waited_ns += waited_ns;
    spans->gpu_is_idle = true;
    return waited_ns;
}

void gf_spans_wait_for_gpu(struct gf_spans *spans)
{
    if (!spans->gpu_is_idle)
        finish(spans);
}

void gf_spans_wait_for_window(struct gf_spans *spans)
{
    struct gf_gl *gl = spans->device->gl;
    /* A context with no surface has no window. */
    if (gl->has[GF_GL_FRAMEBUFFERS] &&
        gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return;
    gf_spans_close(spans);
    int64_t start_ns = gf_now_ns();
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    gl->Clear(0);
    gf_gl_guard_end(gl, guard);
    spans->waited_ns += gf_now_ns() - start_ns;
    spans->gpu_is_idle = false;
}

struct gf_logged_span *gf_spans_open(struct gf_spans *spans, enum gf_span_kind kind, bool time_only)
{
    gf_spans_close(spans);
    spans->open = gf_pending_open_span(spans->pending);
    struct gf_span *span = &spans->open->span;
    span->kind = kind;
    span->frame = spans->frame;
    span->rotation = spans->rotation;
    span->isolated = kind != GF_SPAN_FRAME && gf_spans_need_isolation(spans);
    span->time_only = time_only;

    if (span->isolated)
        gf_spans_wait_for_gpu(spans);
    spans->gpu_is_idle = false;
    spans->count++;
    gf_sources_begin(spans->sources, span);
    return spans->open;
}

void gf_spans_stop(struct gf_spans *spans)
{
    struct gf_span *span = &spans->open->span;
    spans->open = NULL;
    gf_sources_end(spans->sources, span);
    if (span->isolated) {
        span->cpu_clock_ns += finish(spans);
        gf_sources_settle(spans->sources, span);
    }
    gf_pending_close_span(spans->pending);
}

void gf_spans_close(struct gf_spans *spans)
{
    if (!spans->open)
        return;
    bool is_isolated = spans->open->span.isolated;
    gf_spans_stop(spans);
    if (is_isolated)
        gf_pending_drain(spans->pending, GF_TAKE_WHAT_IS_READY);
}
