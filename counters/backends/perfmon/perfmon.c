/* The `perfmon` backend: a GL_AMD_performance_monitor monitor for each span. */
#include <stdatomic.h>

#include "counters/backends/hardware/claim.h"
#include "counters/backends/hardware/stall.h"
#include "counters/backends/perfmon/amd_sums.h"
#include "counters/backends/perfmon/perfmon_plan.h"
#include "preload/message.h"

/* Counters that may never clear are checked by this one, against a clock that no V3D reaches. */
#define CYCLES_NAME "cycle-count"
#define TOP_CYCLES_PER_NS 1.5

struct perfmon {
    struct gf_source source;
    struct gf_perfmon_driver driver;
    struct gf_perfmon_plan plan;
    struct gf_stall_gauge gauge;
    GLuint monitors[GF_MAX_PENDING_SPANS]; /* by slot; 0 where there is none */
    GLuint counting;                       /* the monitor of the open span, or 0 */
    int64_t begun_ns[GF_MAX_PENDING_SPANS];
    const struct gf_offer *cycles; /* NULL unless they are checked */
    bool counts_whole_frames;
    bool has_stopped;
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

/* As an input of the stall, the count is in every set. */
static void watch_cycles(struct perfmon *perfmon)
{
    const struct gf_perfmon_driver *driver = &perfmon->driver;
    struct gf_offer *cycles = driver->habits->may_never_clear
                                  ? gf_offers_find(driver->offers, driver->count, CYCLES_NAME)
                                  : NULL;
    if (cycles)
        cycles->is_stall_input = true;
    perfmon->cycles = cycles;
}

static bool plan_counters(struct perfmon *perfmon, const struct gf_device *device,
                          struct gf_setup *setup)
{
    struct gf_perfmon_driver *driver = &perfmon->driver;
    if (!gf_perfmon_driver_init(driver, device->gl) || !gf_amd_sums_add(driver))
        return gf_setup_refuse(setup, NULL, "out of memory");
    if (!driver->count)
        return gf_setup_refuse(setup, driver->habits->fix, "the driver lists no counters");
    gf_stall_gauge_init(&perfmon->gauge, &perfmon->source, driver->offers, driver->count,
                        &setup->gpu);
    watch_cycles(perfmon);
    if (!gf_offers_declare(driver->offers, driver->count, device, setup))
        return gf_setup_refuse(setup,
                               "name counters from `gpuframe counters --list` in GPUFRAME_COUNTERS",
                               "this GPU has no default memory set");
    if (!gf_perfmon_plan_init(&perfmon->plan, driver))
        return gf_setup_refuse(setup, NULL, "out of memory");
    if (!perfmon->plan.set_count && driver->habits->needs_fix_to_start)
        return gf_setup_refuse(setup, driver->habits->fix, "the kernel has no monitors to start");
    if (!perfmon->plan.set_count)
        return gf_setup_refuse(setup, "stop any other profiler",
                               "the driver refuses to start a monitor");
    return true;
}

static bool is_mesa_before(const struct gf_gl *gl, int major)
{
    const char *version = strstr(gl->version_text, "Mesa ");
    return version && strtol(version + strlen("Mesa "), NULL, 10) < major;
}

/* Naming counters with no detail frames to count them in asks for them at any price. */
static void choose_frames(struct perfmon *perfmon, struct gf_setup *setup)
{
    bool disturbs = perfmon->driver.habits->disturbs_frames;
    bool is_asked_for = gf_settings()->detail == GF_DETAIL_SETTING_OFF && gf_settings()->counters;
    perfmon->counts_whole_frames = !disturbs || is_asked_for;
    if (disturbs)
        gf_setup_caveat(setup, "counting holds this GPU up, so %s",
                        is_asked_for ? "frames take longer than they would"
                                     : "it is done only in the frames that are timed in detail");
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    struct gf_gl *gl = device->gl;
    const struct gf_perfmon_habits *habits = gf_perfmon_habits_of(gl->renderer);
    if (!gl->has[GF_GL_AMD_PERFORMANCE_MONITOR])
        return gf_setup_refuse(setup, habits->fix, "the driver has no GL_AMD_performance_monitor");
    if (is_mesa_before(gl, habits->least_mesa))
        return gf_setup_refuse(
            setup, "use a newer Mesa",
            "before Mesa %d, this driver may wait for each count and read it as 0",
            habits->least_mesa);
    if (gl->has[GF_GL_INTEL_PERFORMANCE_QUERY])
        return gf_setup_refuse(setup, NULL, "the intel backend reads the same counters");
    if (gf_host_has_claimed_counters())
        return gf_setup_refuse(setup, NULL, "the program uses the counters itself");

    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    bool is_ready = plan_counters(perfmon, device, setup);
    gf_gl_guard_end(gl, guard);
    if (!is_ready)
        return false;
    choose_frames(perfmon, setup);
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

static void stop_for_good(struct perfmon *perfmon)
{
    struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
    stop_counting(perfmon);
    for (size_t slot = 0; slot < GF_MAX_PENDING_SPANS; slot++)
        delete_monitor(perfmon, slot);
    gf_gl_guard_end(perfmon->driver.gl, guard);
    perfmon->has_stopped = true;
}

/* Monitors cannot nest and slots are few, so the host gets them all, and its names from 1. */
static void let_go_if_claimed(struct perfmon *perfmon)
{
    if (perfmon->has_stopped || !gf_host_has_claimed_counters())
        return;
    stop_for_good(perfmon);
    gf_claim_announce(gf_backend_names[GF_BACKEND_perfmon]);
}

/* Even a span that wants only time is counted, or its pass would have no sum. */
static void begin(struct gf_source *source, struct gf_span *span)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    let_go_if_claimed(perfmon);
    bool is_wanted = span->kind != GF_SPAN_FRAME || perfmon->counts_whole_frames;
    if (perfmon->has_stopped || !is_wanted || !take_slots(perfmon))
        return;
    perfmon->begun_ns[span->slot] = gf_now_ns();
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

static bool has_counts_of_earlier_spans(const struct perfmon *perfmon, const struct gf_span *span,
                                        const int64_t *values)
{
    const struct gf_perfmon_set *set = set_of(perfmon, span);
    double most_cycles = TOP_CYCLES_PER_NS * (double)(gf_now_ns() - perfmon->begun_ns[span->slot]);
    for (size_t i = 0; i < set->count; i++) {
        if (&perfmon->driver.offers[set->members[i]] == perfmon->cycles)
            return (double)values[i] > most_cycles;
    }
    return false;
}

static void fill_sample(struct perfmon *perfmon, struct gf_span *span, const int64_t *values)
{
    if (has_counts_of_earlier_spans(perfmon, span, values)) {
        stop_for_good(perfmon);
        gf_error("perfmon: no more counters, as this kernel never clears them; use one from 2025 "
                 "or later, or GPUFRAME_BACKENDS=-perfmon to find stalls by trials");
        return;
    }
    const struct gf_perfmon_set *set = set_of(perfmon, span);
    for (size_t i = 0; i < set->count; i++)
        span->sample.counts[perfmon->driver.offers[set->members[i]].index] = values[i];
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    struct perfmon *perfmon = (struct perfmon *)source;
    GLuint monitor = perfmon->monitors[span->slot];
    if (!monitor)
        return true;

    struct gf_gl_guard guard = gf_gl_guard_begin(perfmon->driver.gl);
    const struct gf_perfmon_set *set = set_of(perfmon, span);
    int64_t values[GF_MAX_COUNTERS];
    bool is_read = gf_perfmon_driver_read(&perfmon->driver, monitor, set, values);
    if (!is_read && wait) {
        perfmon->driver.gl->Finish();
        is_read = gf_perfmon_driver_read(&perfmon->driver, monitor, set, values);
    }
    if (is_read)
        fill_sample(perfmon, span, values);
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
