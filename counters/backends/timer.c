/* The `timer` backend: GPU time, from GL timestamps or from the CPU clock around a finish. */
#include "counters/backends/backend.h"
#include "counters/gl/queries.h"

/* A difference this large is a clock that stepped back, not a span. */
#define MAX_SPAN_NS (30 * GF_NS_PER_S)

struct stamps {
    GLuint queries[2]; /* the start and the end; made at first use */
    bool issued;
    unsigned disjoint_events;
};

struct timer {
    struct gf_source source;
    const struct gf_device *device;
    uint64_t counter_mask;
    bool has_queries;
    struct stamps stamps[GF_MAX_PENDING_SPANS];
};

static uint64_t counter_mask(const struct gf_gl *gl)
{
    GLint bits = 0;
    if (gl->has[GF_GL_TIMER])
        gl->GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

/* It picks tiles or direct rendering for each batch, by its size, its state and its history. */
static void warn_of_freedrenos_modes(const struct gf_gl *gl, struct gf_setup *setup)
{
    const char *flags = getenv("FD_MESA_DEBUG");
    bool is_pinned = flags && (strstr(flags, "gmem") || strstr(flags, "sysmem"));
    if (strcmp(gl->vendor, "freedreno") != 0 || is_pinned)
        return;
    gf_setup_caveat(setup, "a draw timed alone may not be rendered in the mode of its pass");
    snprintf(setup->fix, sizeof(setup->fix),
             "add gmem or sysmem to FD_MESA_DEBUG, so that draws and passes render in one mode");
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct timer *timer = (struct timer *)source;
    timer->device = device;
    timer->counter_mask = counter_mask(device->gl);
    timer->source.needs_isolation = !timer->counter_mask || device->quirks.tiler;
    timer->source.needs_detail = timer->source.needs_isolation || device->quirks.software;
    if (timer->source.needs_isolation) {
        snprintf(setup->reason, sizeof(setup->reason),
                 "%s, so GPU time comes from the CPU clock, in detail frames only",
                 timer->counter_mask ? "timestamps mislead on a tiler" : "no timestamp queries");
    }
    warn_of_freedrenos_modes(device->gl, setup);
    return true;
}

/* Reading the flag clears it, so what is found is kept for the host. */
static unsigned count_disjoint_events(struct gf_gl *gl)
{
    if (gl->is_es && gf_gl_integer(gl, GL_GPU_DISJOINT_EXT)) {
        gl->host_disjoint = true;
        gl->disjoint_events++;
    }
    return gl->disjoint_events;
}

/* On a software driver, the host's own time between two draws would fall between the stamps. */
static bool wants_stamps(const struct timer *timer, const struct gf_span *span)
{
    return timer->counter_mask && gf_device_trusts_timestamps(timer->device) &&
           (span->kind == GF_SPAN_CALL || !timer->device->quirks.software);
}

static void stamp(struct gf_gl *gl, GLuint *query)
{
    if (!*query)
        *query = gf_query_create(gl);
    gl->QueryCounter(*query, GL_TIMESTAMP);
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    struct timer *timer = (struct timer *)source;
    struct stamps *stamps = &timer->stamps[span->slot];
    stamps->issued = wants_stamps(timer, span);
    if (stamps->issued) {
        stamps->disjoint_events = count_disjoint_events(timer->device->gl);
        stamp(timer->device->gl, &stamps->queries[0]);
        timer->has_queries = true;
    }
}

static void end(struct gf_source *source, struct gf_span *span)
{
    struct timer *timer = (struct timer *)source;
    struct stamps *stamps = &timer->stamps[span->slot];
    stamps->issued &= gf_device_trusts_timestamps(timer->device);
    if (stamps->issued)
        stamp(timer->device->gl, &stamps->queries[1]);
    else if (span->kind == GF_SPAN_GROUP && timer->device->quirks.software && !span->isolated)
        span->sample.gpu_ns = span->cpu_clock_ns;
}

static void settle(struct gf_source *source, struct gf_span *span)
{
    if (!((struct timer *)source)->stamps[span->slot].issued)
        span->sample.gpu_ns = span->cpu_clock_ns;
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    struct timer *timer = (struct timer *)source;
    struct gf_gl *gl = timer->device->gl;
    const struct stamps *stamps = &timer->stamps[span->slot];
    if (!stamps->issued || span->interrupted)
        return true;

    uint64_t start_ns, end_ns;
    if (!gf_query_read(timer->device, stamps->queries[1], wait, &end_ns) ||
        !gf_query_read(timer->device, stamps->queries[0], wait, &start_ns))
        return !gf_query_may_arrive(timer->device, wait);
    uint64_t elapsed_ns = (end_ns - start_ns) & timer->counter_mask;
    if (elapsed_ns < GF_MIN(MAX_SPAN_NS, timer->counter_mask / 2) &&
        count_disjoint_events(gl) == stamps->disjoint_events)
        span->sample.gpu_ns = (int64_t)elapsed_ns;
    return true;
}

static void yield(struct gf_source *source, struct gf_claim claim)
{
    struct timer *timer = (struct timer *)source;
    if (claim.what != GF_CLAIM_QUERY_NAME || !timer->has_queries)
        return;
    for (size_t i = 0; i < GF_COUNT(timer->stamps); i++) {
        struct stamps *stamps = &timer->stamps[i];
        for (size_t j = 0; j < GF_COUNT(stamps->queries); j++) {
            if (gf_query_give_up(timer->device->gl, &stamps->queries[j], claim.name))
                stamps->issued = false;
        }
    }
}

const struct gf_backend gf_timer_backend = {
    .size = sizeof(struct timer),
    .init = init,
    .begin = begin,
    .end = end,
    .settle = settle,
    .collect = collect,
    .yield = yield,
};
