/* The `perfmon` backend: a GL_AMD_performance_monitor monitor for each span. */
#include <stdatomic.h>

#include "counters/backends/hardware/claim.h"
#include "counters/backends/hardware/stall.h"
#include "counters/backends/perfmon/perfmon_plan.h"

struct perfmon {
    struct gf_source source;
    struct gf_perfmon_driver driver;
    struct gf_perfmon_plan plan;
    struct gf_stall_gauge gauge;
    GLuint monitors[GF_MAX_PENDING_SPANS]; /* by slot; 0 where there is none */
    GLuint counting;                       /* the monitor of the open span, or 0 */
    bool has_yielded;
};

/* Where contexts share the hardware's slots, the one that is using them. */
static struct perfmon *_Atomic slot_holder;

static bool take_slots(struct perfmon *perfmon)
{
    struct perfmon *nobody = NULL;
    return !perfmon->driver.habits->shares_slots ||
           atomic_compare_exchange_strong(&slot_holder, &nobody, perfmon);
}

static void release_slots(struct perfmon *perfmon)
{
    atomic_compare_exchange_strong(&slot_holder, &perfmon, NULL);
}

static void finish(struct gf_source *source)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    release_slots(perfmon);
    gf_perfmon_plan_finish(&perfmon->plan);
    gf_perfmon_driver_finish(&perfmon->driver);
}

static bool plan_counters(struct perfmon *perfmon, const struct gf_device *device,
                          struct gf_setup *setup)
{
    struct gf_perfmon_driver *driver = &perfmon->driver;
    if (!gf_perfmon_driver_init(driver, device->gl))
        return gf_setup_refuse(setup, NULL, "out of memory");
    if (!driver->count)
        return gf_setup_refuse(setup, driver->habits->fix, "the driver lists no counters");
    gf_stall_gauge_init(&perfmon->gauge, &perfmon->source, driver->offers, driver->count,
                        &setup->gpu);
    if (!gf_offers_declare(driver->offers, driver->count, device, setup))
        return gf_setup_refuse(setup,
                               "name counters from `gpuframe counters --list` in GPUFRAME_COUNTERS",
                               "this GPU has no default memory set");
    if (!gf_perfmon_plan_init(&perfmon->plan, driver))
        return gf_setup_refuse(setup, NULL, "out of memory");
    if (!perfmon->plan.set_count)
        return gf_setup_refuse(setup, "stop any other profiler",
                               "the driver refuses to start a monitor");
    return true;
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    struct gf_gl *gl = device->gl;
    if (!gl->has[GF_GL_AMD_PERFORMANCE_MONITOR])
        return gf_setup_refuse(setup, gf_perfmon_habits_of(gl->renderer)->fix,
                               "the driver has no GL_AMD_performance_monitor");
    if (gl->has[GF_GL_INTEL_PERFORMANCE_QUERY])
        return gf_setup_refuse(setup, NULL, "the intel backend reads the same counters");
    if (gf_host_has_claimed_counters())
        return gf_setup_refuse(setup, NULL, "the program uses the counters itself");

    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    bool is_ready = plan_counters(perfmon, device, setup);
    gf_gl_guard_end(gl, guard);
    if (!is_ready)
        return false;
    if (perfmon->plan.set_count > 1)
        gf_setup_caveat(setup, "the counters take turns in %zu sets", perfmon->plan.set_count);
    if (perfmon->plan.refused_count)
        gf_setup_caveat(setup, "the driver refuses %zu counters", perfmon->plan.refused_count);
    return true;
}

static const struct gf_perfmon_set *set_of(const struct perfmon *perfmon,
                                           const struct gf_span *span)
{
    return &perfmon->plan.sets[span->rotation % (int64_t)perfmon->plan.set_count];
}

static void delete_monitor(struct perfmon *perfmon, size_t slot)
{
    if (perfmon->monitors[slot])
        perfmon->driver.gl->DeletePerfMonitorsAMD(1, &perfmon->monitors[slot]);
    perfmon->monitors[slot] = 0;
}

static void stop_counting(struct perfmon *perfmon)
{
    if (perfmon->counting) {
        struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
        perfmon->driver.gl->EndPerfMonitorAMD(perfmon->counting);
        gf_gl_guard_end(perfmon->driver.gl, guard);
    }
    perfmon->counting = 0;
    release_slots(perfmon);
}

/* Monitors cannot nest and slots are few, so the host gets them all, and its names from 1. */
static void let_go_if_claimed(struct perfmon *perfmon)
{
    if (perfmon->has_yielded || !gf_host_has_claimed_counters())
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
    stop_counting(perfmon);
    for (size_t slot = 0; slot < GF_MAX_PENDING_SPANS; slot++)
        delete_monitor(perfmon, slot);
    gf_gl_guard_end(perfmon->driver.gl, guard);
    perfmon->has_yielded = true;
    gf_claim_announce(gf_backend_names[GF_BACKEND_perfmon]);
}

/* Even a span that wants only time is counted, or its pass would have no sum. */
static void begin(struct gf_source *source, struct gf_span *span)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    let_go_if_claimed(perfmon);
    if (perfmon->has_yielded || !take_slots(perfmon))
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
    perfmon->counting = gf_perfmon_driver_start(&perfmon->driver, set_of(perfmon, span));
    perfmon->monitors[span->slot] = perfmon->counting;
    gf_gl_guard_end(perfmon->driver.gl, guard);
}

static void end(struct gf_source *source, struct gf_span *span)
{
    (void)span;
    stop_counting((struct perfmon *)source);
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    GLuint monitor = perfmon->monitors[span->slot];
    if (!monitor)
        return true;

    struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
    const struct gf_perfmon_set *set = set_of(perfmon, span);
    bool is_read = gf_perfmon_driver_read(&perfmon->driver, monitor, set, span->sample.counts);
    if (!is_read && wait) {
        perfmon->driver.gl->Finish();
        gf_perfmon_driver_read(&perfmon->driver, monitor, set, span->sample.counts);
    }
    if (is_read || wait)
        delete_monitor(perfmon, span->slot);
    gf_gl_guard_end(perfmon->driver.gl, guard);
    return is_read || wait;
}

static void yield(struct gf_source *source, struct gf_claim claim)
{
    if (claim.what == GF_CLAIM_PERFORMANCE_COUNTERS)
        let_go_if_claimed((struct perfmon *)source);
}

const struct gf_backend gf_perfmon_backend = {
    .size = sizeof(struct perfmon),
    .init = init,
    .begin = begin,
    .end = end,
    .collect = collect,
    .yield = yield,
    .finish = finish,
};
