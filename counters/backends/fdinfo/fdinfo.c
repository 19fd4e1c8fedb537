/*
 * The `fdinfo` backend: engine time, cycles and memory from the kernel's account of the GL
 * driver's own files, and the GPU's clock. The account is rough, so it serves only whole frames.
 */
#include <fnmatch.h>

#include "counters/backends/fdinfo/fdinfo_text.h"
#include "counters/backends/hardware/gpu_clock.h"
#include "counters/backends/hardware/meter.h"
#include "counters/backends/mali/mali_device.h"
#include "preload/kernel_text.h"
#include "util/intern.h"

#define MAX_FIGURES 32
#define MAX_TEXT_BYTES 4096

/*
 * The kernel allows a running total to dip for a moment. One that drops by more nanoseconds or
 * cycles than this has wrapped, as Panthor's time does after some minutes.
 */
#define DEEPEST_DIP 1000000000

/*
 * For each reading the kernel walks every buffer of the file. Readings are paid from an allowance
 * that refills at this share of the time, so fast frames are sampled in bursts.
 */
#define TIME_PER_ALLOWANCE 200
#define FULL_ALLOWANCE_NS (20 * GF_NS_PER_MS)
#define BURST_ALLOWANCE_NS GF_NS_PER_MS

static const struct kernel_driver {
    const char *name;
    const char *profiling_value; /* what turns its engine figures on */
    const char *late_key;        /* listed only once the engine has been used */
    const char *caveat;
} kernel_drivers[] = {
    {"panfrost", .profiling_value = "1"},
    {"panthor", .profiling_value = "3", .caveat = "Panthor has no counters of stalls or traffic"},
    {"amdgpu", .late_key = "drm-engine-gfx"},
};

/* Their time is not that of rendering. */
static const char *const other_engine_globs[] = {"*-video*", "*-dec", "*-enc*",
                                                 "*-jpeg",   "*-vpe", "*-cpu"};

struct figure {
    const char *name;
    enum gf_fdinfo_kind kind;
    bool is_rendering_time;
    int index;
    int64_t value; /* over all clients; for a running total, the highest seen */
};

/* An open file of the GL driver's. Descriptors that were duplicated share one. */
struct client {
    int fd;
    int64_t id;
};

struct fdinfo {
    struct gf_source source;
    struct client clients[GF_MAX_DRM_FILES];
    size_t client_count;
    struct figure figures[MAX_FIGURES];
    size_t figure_count;
    unsigned wraps;
    struct gf_gpu_clock clock;
    int64_t clock_hz;
    int64_t clock_frame; /* in which it was read */
    struct gf_meter meter;
    int64_t allowance_ns;
    int64_t refilled_ns;
    int64_t frame; /* the last that a span began in */
    bool is_sampling;
    int64_t busy_ns[GF_MAX_PENDING_SPANS];
};

static bool read_text(int fd, char *text)
{
    char path[sizeof("/proc/self/fdinfo/-2147483648")];
    snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
    return gf_read_kernel_text(path, text, MAX_TEXT_BYTES);
}

static struct figure *find_figure(struct fdinfo *fdinfo, const char *key)
{
    return GF_FIND_NAMED(fdinfo->figures, fdinfo->figure_count, key);
}

/* False if the host has closed the file. */
static bool add_client_values(struct fdinfo *fdinfo, struct client client, int64_t *sums)
{
    char text[MAX_TEXT_BYTES];
    if (!read_text(client.fd, text))
        return false;
    bool is_same_client = false;
    struct gf_fdinfo_entry entry;
    for (char *rest = text; gf_fdinfo_next(&rest, &entry);) {
        const struct figure *figure = find_figure(fdinfo, entry.key);
        if (figure)
            sums[figure - fdinfo->figures] += entry.value;
        else if (entry.kind == GF_FDINFO_CLOCK_HZ && entry.value > 0)
            fdinfo->clock_hz = entry.value;
        else if (entry.kind == GF_FDINFO_CLIENT_ID)
            is_same_client = entry.value == client.id;
    }
    return is_same_client;
}

static int64_t follow_figure(struct fdinfo *fdinfo, struct figure *figure, int64_t value)
{
    bool is_level = figure->kind == GF_FDINFO_MEMORY_BYTES;
    bool has_wrapped = !is_level && figure->value - value > DEEPEST_DIP;
    fdinfo->wraps += has_wrapped;
    figure->value = is_level || has_wrapped ? value : GF_MAX(value, figure->value);
    return figure->value;
}

static bool read_clients(struct fdinfo *fdinfo, struct gf_meter_reading *reading)
{
    int64_t sums[MAX_FIGURES] = {0};
    for (size_t i = 0; i < fdinfo->client_count; i++) {
        if (add_client_values(fdinfo, fdinfo->clients[i], sums))
            continue;
        fdinfo->clients[i] = fdinfo->clients[--fdinfo->client_count];
        for (size_t j = 0; j < fdinfo->figure_count; j++)
            fdinfo->figures[j].value = 0;
        return false;
    }
    for (size_t i = 0; i < fdinfo->figure_count; i++)
        reading->totals[i] = follow_figure(fdinfo, &fdinfo->figures[i], sums[i]);
    reading->epoch = fdinfo->wraps;
    return fdinfo->client_count > 0 || fdinfo->figure_count == 0;
}

static bool read_totals(void *data, struct gf_meter_reading *reading)
{
    struct fdinfo *fdinfo = data;
    int64_t start_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    fdinfo->clock_hz = GF_ABSENT;
    bool is_read = read_clients(fdinfo, reading);
    if (fdinfo->clock_hz == GF_ABSENT)
        fdinfo->clock_hz = gf_gpu_clock_hz(&fdinfo->clock);
    fdinfo->clock_frame = fdinfo->frame;
    fdinfo->allowance_ns -= gf_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    return is_read;
}

static void add_figure(struct fdinfo *fdinfo, const char *key, enum gf_fdinfo_kind kind,
                       struct gf_setup *setup)
{
    if (fdinfo->figure_count == MAX_FIGURES || find_figure(fdinfo, key))
        return;
    struct figure figure = {gf_intern(key), kind, .is_rendering_time = kind == GF_FDINFO_BUSY_NS};
    if (!figure.name)
        return;
    for (size_t i = 0; i < GF_COUNT(other_engine_globs); i++)
        figure.is_rendering_time &= fnmatch(other_engine_globs[i], key, 0) != 0;
    bool is_level = kind == GF_FDINFO_MEMORY_BYTES;
    const char *unit = is_level ? "bytes" : kind == GF_FDINFO_CYCLES ? "cycles" : "ns";
    figure.index = gf_setup_add_counter(
        setup, (struct gf_counter_info){key, unit, .scope = "gpu", .level = is_level});
    fdinfo->figures[fdinfo->figure_count++] = figure;
}

static void add_client(struct fdinfo *fdinfo, int fd, struct gf_setup *setup)
{
    char text[MAX_TEXT_BYTES];
    if (!read_text(fd, text))
        return;
    struct client client = {fd, GF_ABSENT};
    struct gf_fdinfo_entry entry;
    for (char *rest = text; gf_fdinfo_next(&rest, &entry);) {
        if (entry.kind == GF_FDINFO_CLIENT_ID)
            client.id = entry.value;
        else if (entry.kind != GF_FDINFO_CLOCK_HZ)
            add_figure(fdinfo, entry.key, entry.kind, setup);
    }
    bool is_new = client.id != GF_ABSENT;
    for (size_t i = 0; i < fdinfo->client_count; i++)
        is_new &= fdinfo->clients[i].id != client.id;
    if (is_new)
        fdinfo->clients[fdinfo->client_count++] = client;
}

static void add_clients(struct fdinfo *fdinfo, const struct gf_drm_node *node,
                        struct gf_setup *setup)
{
    struct gf_drm_file files[GF_MAX_DRM_FILES];
    size_t count = gf_drm_list_files(files);
    for (size_t i = 0; i < count; i++) {
        if (gf_drm_is_same_gpu(&files[i].node, node) && !gf_mali_owns_descriptor(files[i].fd))
            add_client(fdinfo, files[i].fd, setup);
    }
}

static void explain_what_is_missing(const struct fdinfo *fdinfo, struct kernel_driver driver,
                                    struct gf_setup *setup)
{
    if (driver.caveat)
        gf_setup_caveat(setup, "%s", driver.caveat);
    for (size_t i = 0; i < fdinfo->figure_count; i++) {
        if (fdinfo->figures[i].kind != GF_FDINFO_MEMORY_BYTES)
            return;
    }
    if (fdinfo->figure_count && driver.profiling_value) {
        gf_setup_caveat(setup, "no engine time, as the %s driver's profiling is off", driver.name);
        snprintf(setup->fix, sizeof(setup->fix),
                 "echo %s | sudo tee /sys/bus/platform/drivers/%s/*/profiling",
                 driver.profiling_value, driver.name);
    } else {
        gf_setup_caveat(setup, "this kernel's %s driver reports no engine time", driver.name);
        if (driver.profiling_value)
            snprintf(setup->fix, sizeof(setup->fix), "use a newer kernel");
    }
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct fdinfo *fdinfo = (struct fdinfo *)source;
    struct gf_drm_node node;
    if (!gf_drm_find_node(device, &node))
        return gf_setup_refuse(setup, NULL, "no DRM device is known to render this context");

    const struct kernel_driver *known =
        GF_FIND_NAMED(kernel_drivers, GF_COUNT(kernel_drivers), node.driver);
    struct kernel_driver driver = known ? *known : (struct kernel_driver){node.driver};
    add_clients(fdinfo, &node, setup);
    if (fdinfo->client_count && driver.late_key)
        add_figure(fdinfo, driver.late_key, GF_FDINFO_BUSY_NS, setup);
    explain_what_is_missing(fdinfo, driver, setup);
    if (!gf_gpu_clock_init(&fdinfo->clock, &node) && !fdinfo->figure_count)
        return false;
    fdinfo->meter.read = read_totals;
    fdinfo->meter.data = fdinfo;
    fdinfo->meter.count = fdinfo->figure_count;
    fdinfo->allowance_ns = FULL_ALLOWANCE_NS;
    fdinfo->refilled_ns = gf_now_ns();
    fdinfo->frame = GF_ABSENT;
    return true;
}

static void start_frame(struct fdinfo *fdinfo, int64_t frame)
{
    int64_t now_ns = gf_now_ns();
    int64_t earned_ns = (now_ns - fdinfo->refilled_ns) / TIME_PER_ALLOWANCE;
    fdinfo->allowance_ns = GF_MIN(fdinfo->allowance_ns + earned_ns, FULL_ALLOWANCE_NS);
    fdinfo->refilled_ns = now_ns;

    fdinfo->is_sampling = fdinfo->allowance_ns > (fdinfo->is_sampling ? 0 : BURST_ALLOWANCE_NS);
    fdinfo->frame = frame;
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    struct fdinfo *fdinfo = (struct fdinfo *)source;
    fdinfo->busy_ns[span->slot] = GF_ABSENT;
    if (span->frame != fdinfo->frame)
        start_frame(fdinfo, span->frame);
    if (fdinfo->is_sampling)
        gf_meter_begin(&fdinfo->meter, span);
}

/* Engines overlap by an unknown amount, so the busiest one stands for the GPU. */
static void fill_sample(struct fdinfo *fdinfo, struct gf_span *span, const int64_t *counted)
{
    for (size_t i = 0; i < fdinfo->figure_count; i++) {
        const struct figure *figure = &fdinfo->figures[i];
        bool is_level = figure->kind == GF_FDINFO_MEMORY_BYTES;
        if (!is_level && fdinfo->meter.frames_taken == 1)
            continue;
        if (figure->index >= 0)
            span->sample.counts[figure->index] = is_level ? figure->value : counted[i];
        if (figure->is_rendering_time)
            fdinfo->busy_ns[span->slot] = GF_MAX(fdinfo->busy_ns[span->slot], counted[i]);
        span->sample.unaligned |= !is_level;
    }
}

static void end(struct gf_source *source, struct gf_span *span)
{
    struct fdinfo *fdinfo = (struct fdinfo *)source;
    if (!fdinfo->is_sampling)
        return;
    int64_t counted[MAX_FIGURES];
    if (span->kind == GF_SPAN_FRAME && gf_meter_take(&fdinfo->meter, span, counted))
        fill_sample(fdinfo, span, counted);
    if (fdinfo->clock_frame != span->frame)
        read_totals(fdinfo, &(struct gf_meter_reading){0});
    span->sample.gpu_hz = fdinfo->clock_hz;
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    (void)wait;
    if (span->sample.gpu_ns == GF_ABSENT)
        span->sample.gpu_ns = ((struct fdinfo *)source)->busy_ns[span->slot];
    return true;
}

const struct gf_backend gf_fdinfo_backend = {
    .size = sizeof(struct fdinfo),
    .init = init,
    .begin = begin,
    .end = end,
    .collect = collect,
};
