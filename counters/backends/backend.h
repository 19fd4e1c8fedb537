/*
 * The interface between the recorder and the things that count.
 *
 * A backend is a kind of counter; a source is one backend at work in one context. The recorder
 * cuts a context's work into spans that never nest or overlap, and adds spans up to passes and
 * frames itself. For each span it calls, on the thread where the context is current:
 *
 *     [glFinish]  begin  ...the work...  end  [glFinish  settle]  ...later...  collect
 *
 * The steps in brackets happen only for an isolated span. Spans are collected in order.
 */
#pragma once

#include "counters/gl/device.h"
#include "preload/backend_list.h"

#define GF_MAX_COUNTERS 256
/* No more spans than this are ever begun and not yet collected. */
#define GF_MAX_PENDING_SPANS 256

enum gf_span_kind {
    GF_SPAN_FRAME, /* an undetailed frame: nothing may wait for the GPU */
    GF_SPAN_GROUP, /* a pass or a run of draws: the host calls GL while it is open */
    GF_SPAN_CALL,  /* one draw or op: begun and ended within one hook */
};

/* What the sources found. Every number starts as GF_ABSENT. */
struct gf_sample {
    int64_t gpu_ns;
    int64_t gpu_hz;
    bool overflow;
    bool unaligned;  /* it covers a stretch of time, not just the span's own work */
    int64_t *counts; /* indexed by what gf_setup_add_counter() returned */
};

struct gf_span {
    enum gf_span_kind kind;
    size_t slot; /* below GF_MAX_PENDING_SPANS and unique until collected: index for own state */
    int64_t frame;
    /* Counts the context's frames of this one's detail. Rotate counter sets by it. */
    int64_t rotation;
    bool isolated;
    /* The span holds too little to count, or what is unsafe to: only time is wanted. */
    bool time_only;
    /* CPU-clock time for which the span's work has held the host up, any closing glFinish too. */
    int64_t cpu_clock_ns;
    /* The host flushed or waited during the span, so the GPU may have idled in it. */
    bool interrupted;
    struct gf_sample sample; /* a source may write to it at any step */
};

/* What `init` says of its backend. */
struct gf_setup {
    const char *backend;
    char reason[256]; /* why the backend is off, or a caveat while it is on */
    char fix[256];    /* what would turn it on */
    struct gf_gpu_info gpu;
    struct gf_counter_info counters[GF_MAX_COUNTERS];
    size_t counter_count;
};

/* Declares a counter and returns its index, or -1 if there is no room. The name is copied. */
int gf_setup_add_counter(struct gf_setup *setup, struct gf_counter_info counter);

/* Adds to what `reason` says of a backend that is on. */
void gf_setup_caveat(struct gf_setup *setup, const char *caveat, ...) GF_PRINTF(2);

/* Fills in the reason and, unless it is NULL, the fix. Returns false for `init` to pass on. */
bool gf_setup_refuse(struct gf_setup *setup, const char *fix, const char *reason, ...) GF_PRINTF(3);

/* What the host is about to use. A source that holds the same thing lets go of it. */
struct gf_claim {
    enum {
        GF_CLAIM_QUERY_NAME,
        GF_CLAIM_PERFORMANCE_COUNTERS, /* the AMD or the INTEL extension */
    } what;
    GLuint name;
};

/* Embedded first in each backend's own state. */
struct gf_source {
    const struct gf_backend *backend;
    const char *name;
    /* Its counts are right only if the GPU is idle at both ends of a span. */
    bool needs_isolation;
    /* It finds nothing in a span of kind GF_SPAN_FRAME. */
    bool needs_detail;
    /* How its counts give a memory stall, and of which kind. NULL if they give none. */
    const struct gf_stall_gauge *gauge;
    const char *stall_kind;
};

/* Slots other than `size` and `init` are optional. */
struct gf_backend {
    size_t size; /* of its state, which starts zeroed */
    /* Returns false, through gf_setup_refuse(), when it cannot serve this context. */
    bool (*init)(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup);
    void (*begin)(struct gf_source *source, struct gf_span *span);
    void (*end)(struct gf_source *source, struct gf_span *span);
    /* The GPU has finished the span's work and has been given no more. */
    void (*settle)(struct gf_source *source, struct gf_span *span);
    /*
     * Returns false, to be asked again, if the result is not ready. With `wait` it must return
     * true: it may block, and leaves out what never arrives.
     */
    bool (*collect)(struct gf_source *source, struct gf_span *span, bool wait);
    void (*yield)(struct gf_source *source, struct gf_claim claim);
    /* Also follows an `init` that refused. It makes no GL call: the context may be gone. */
    void (*finish)(struct gf_source *source);
};

#define GF_DECLARE_BACKEND(name, traits) extern const struct gf_backend gf_##name##_backend;
GF_BACKENDS(GF_DECLARE_BACKEND)
#undef GF_DECLARE_BACKEND
