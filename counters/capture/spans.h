/* Opens and closes one context's spans, isolating them where the driver or a source needs that. */
#pragma once

#include "counters/capture/pending.h"

struct gf_spans {
    const struct gf_device *device;
    const struct gf_sources *sources;
    struct gf_pending *pending;
    int64_t frame;
    int64_t rotation;

    struct gf_logged_span *open; /* or NULL */
    bool gpu_is_idle;            /* nothing that the hooks can see has been sent since a finish */
    /* Running totals. */
    int64_t waited_ns;
    int64_t count;
};

/* Whether spans of detail frames have to be isolated. */
bool gf_spans_need_isolation(const struct gf_spans *spans);

struct gf_logged_span *gf_spans_open(struct gf_spans *spans, enum gf_span_kind kind,
                                     bool time_only);

/* Does nothing if none is open. */
void gf_spans_close(struct gf_spans *spans);

/* Closes the open span, but leaves it to the next one to log it. */
void gf_spans_stop(struct gf_spans *spans);

void gf_spans_wait_for_gpu(struct gf_spans *spans);

/*
 * A driver fetches the window's next buffer in the first call that draws to it, and may wait for
 * the display there. This takes that wait outside any span. The window must be the target.
 */
void gf_spans_wait_for_window(struct gf_spans *spans);
