#include "counters/backends/sources.h"

#include <stdatomic.h>

#include "counters/backends/hardware/stall.h"
#include "output/stall.h"
#include "preload/message.h"
#include "util/pages.h"

#define ADDRESS(name, traits) &gf_##name##_backend,
static const struct gf_backend *const backends[] = {GF_BACKENDS(ADDRESS)};

static char *copy_unless_empty(const char *text)
{
    return *text ? strdup(text) : NULL;
}

/* Once for each backend, however many contexts the host makes. */
static void say_why_not(enum gf_backend_id id, const struct gf_setup *setup)
{
    static atomic_uint said;
    if (gf_settings()->backends_named & 1U << id && !(atomic_fetch_or(&said, 1U << id) & 1U << id))
        gf_error("the %s backend is off: %s%s%s", setup->backend, setup->reason,
                 *setup->fix ? "; to turn it on: " : "", setup->fix);
}

static void destroy_source(struct gf_source *source)
{
    if (source->backend->finish)
        source->backend->finish(source);
    gf_pages_free(source, source->backend->size);
}

/* NULL if the backend is off, and `setup` then says why. */
static struct gf_source *create_source(enum gf_backend_id id, const struct gf_device *device,
                                       struct gf_setup *setup)
{
    bool is_left_out = gf_settings()->backends_left_out & 1U << id;
    struct gf_source *source = is_left_out ? NULL : gf_pages_alloc(backends[id]->size);
    if (!source) {
        gf_setup_refuse(setup, NULL,
                        is_left_out ? "left out by GPUFRAME_BACKENDS" : "out of memory");
        return NULL;
    }
    source->backend = backends[id];
    source->name = setup->backend;
    if (source->backend->init(source, device, setup))
        return source;
    destroy_source(source);
    return NULL;
}

static void try_backend(struct gf_sources *sources, enum gf_backend_id id,
                        const struct gf_device *device, struct gf_setup *setup)
{
    size_t counters_before = setup->counter_count;
    setup->backend = gf_backend_names[id];
    setup->reason[0] = setup->fix[0] = '\0';

    struct gf_source *source = create_source(id, device, setup);
    if (source) {
        sources->active[sources->active_count++] = source;
        sources->measure_plain_frames |= source->backend->begin && !source->needs_detail;
    } else {
        setup->counter_count = counters_before;
        say_why_not(id, setup);
    }
    sources->statuses[sources->status_count++] = (struct gf_backend_status){
        .name = setup->backend,
        .active = source != NULL,
        .reason = copy_unless_empty(setup->reason),
        .fix = copy_unless_empty(setup->fix),
    };
}

bool gf_sources_init(struct gf_sources *sources, const struct gf_device *device)
{
    *sources = (struct gf_sources){0};
    struct gf_setup *setup = gf_pages_alloc(sizeof(*setup));
    if (!setup)
        return false;
    for (enum gf_backend_id id = 0; id < GF_BACKEND_COUNT; id++)
        try_backend(sources, id, device, setup);

    sources->gpu = setup->gpu;
    sources->counters = calloc(setup->counter_count + 1, sizeof(*sources->counters));
    if (sources->counters) {
        sources->counter_count = setup->counter_count;
        memcpy(sources->counters, setup->counters,
               setup->counter_count * sizeof(*sources->counters));
    }
    gf_pages_free(setup, sizeof(*setup));
    return sources->counters != NULL;
}

void gf_sources_finish(struct gf_sources *sources)
{
    for (size_t i = 0; i < sources->active_count; i++)
        destroy_source(sources->active[i]);
    for (size_t i = 0; i < sources->status_count; i++) {
        free((char *)sources->statuses[i].reason);
        free((char *)sources->statuses[i].fix);
    }
    free(sources->counters);
    *sources = (struct gf_sources){0};
}

bool gf_sources_need_isolation(const struct gf_sources *sources)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        if (sources->active[i]->needs_isolation)
            return true;
    }
    return false;
}

/* The first backend in the list begins last and ends first, so it sees none of the others' work. */
void gf_sources_begin(const struct gf_sources *sources, struct gf_span *span)
{
    span->sample = (struct gf_sample){
        .gpu_ns = GF_ABSENT,
        .gpu_hz = GF_ABSENT,
        .counts = span->sample.counts,
    };
    for (size_t i = 0; i < sources->counter_count; i++)
        span->sample.counts[i] = GF_ABSENT;

    for (size_t i = sources->active_count; i-- > 0;) {
        if (sources->active[i]->backend->begin)
            sources->active[i]->backend->begin(sources->active[i], span);
    }
}

void gf_sources_end(const struct gf_sources *sources, struct gf_span *span)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        if (sources->active[i]->backend->end)
            sources->active[i]->backend->end(sources->active[i], span);
    }
}

void gf_sources_settle(const struct gf_sources *sources, struct gf_span *span)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        if (sources->active[i]->backend->settle)
            sources->active[i]->backend->settle(sources->active[i], span);
    }
}

bool gf_sources_collect(const struct gf_sources *sources, struct gf_span *span, size_t *delivered,
                        bool wait)
{
    for (; *delivered < sources->active_count; ++*delivered) {
        struct gf_source *source = sources->active[*delivered];
        if (source->backend->collect && !source->backend->collect(source, span, wait))
            return false;
    }
    return true;
}

void gf_sources_yield(const struct gf_sources *sources, struct gf_claim claim)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        if (sources->active[i]->backend->yield)
            sources->active[i]->backend->yield(sources->active[i], claim);
    }
}

struct gf_stall gf_sources_stall(const struct gf_sources *sources, const struct gf_sample *sample)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        const struct gf_source *source = sources->active[i];
        struct gf_stall stall = {.source = source->name, .error = -1, .ns = GF_ABSENT};
        if (!source->gauge || !gf_stall_gauge_read(source->gauge, sample, &stall))
            continue;
        if (sample->gpu_ns != GF_ABSENT)
            stall.ns = (int64_t)(stall.ratio * (double)sample->gpu_ns);
        return stall;
    }
    return (struct gf_stall){0};
}

bool gf_sources_count_shader_waits(const struct gf_sources *sources)
{
    for (size_t i = 0; i < sources->active_count; i++) {
        if (gf_stall_is_cores_time(sources->active[i]->stall_kind))
            return true;
    }
    return false;
}
