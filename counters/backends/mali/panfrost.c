/* The `panfrost` backend: Mali's counters, which cover the whole GPU, from the kernel. */
#include <unistd.h>

#include "counters/backends/hardware/drm.h"
#include "counters/backends/hardware/meter.h"
#include "counters/backends/hardware/stall.h"
#include "counters/backends/mali/panfrost_device.h"

/* A reading holds these totals, and then one for each offer. */
enum {
    TOTAL_DUMPS,
    TOTAL_OVERFLOWS,
    TOTAL_FIRST_COUNTER
};

_Static_assert(TOTAL_FIRST_COUNTER + GF_MALI_MAX_COUNTERS <= GF_MAX_COUNTERS, "a reading is short");

struct panfrost {
    struct gf_source source;
    struct gf_panfrost_device *device;
    struct gf_offer offers[GF_MALI_MAX_COUNTERS];
    size_t offer_count;
    struct gf_stall_gauge gauge;
    struct gf_meter meter;
};

static const struct {
    int error;
    const char *reason;
    const char *fix;
} refusals[] = {
    {ENOSYS, "the kernel keeps Panfrost's counters behind its unstable_ioctls switch",
     "echo Y | sudo tee /sys/module/panfrost/parameters/unstable_ioctls"},
    {EBUSY, "another program is using the GPU's counters",
     "stop the other profiler, such as pps-producer or a second gpuframe"},
    {ETIMEDOUT, "the GPU timed out when asked for its counters",
     "look in dmesg for a GPU fault or reset, then try again"},
    {EACCES, "this user may not open the GPU's device", "sudo usermod -aG render $USER"},
};

static bool refuse_for_error(struct gf_setup *setup, int error)
{
    for (size_t i = 0; i < GF_COUNT(refusals); i++) {
        if (refusals[i].error == error)
            return gf_setup_refuse(setup, refusals[i].fix, "%s", refusals[i].reason);
    }
    errno = error;
    return gf_setup_refuse(setup, "look in dmesg for the cause",
                           "the kernel refused the counters: %m");
}

static bool refuse_other_driver(const struct gf_gl *gl, const char *kernel_driver,
                                struct gf_setup *setup)
{
    if (strcmp(kernel_driver, "panthor") == 0)
        return gf_setup_refuse(setup, NULL,
                               "this Mali is driven by Panthor, which offers no counters but those "
                               "of the fdinfo backend");
    if (strcmp(kernel_driver, "lima") == 0)
        return gf_setup_refuse(setup, NULL, "this Mali is driven by Lima, which has no counters");
    if (strcmp(gl->vendor, "ARM") == 0 || access("/dev/mali0", F_OK) == 0)
        return gf_setup_refuse(setup, "use Arm Streamline, or Panfrost if it drives this GPU",
                               "this Mali runs under Arm's own kernel driver (kbase), whose "
                               "counters gpuframe cannot read yet");
    if (strstr(gl->renderer, "(Panfrost)"))
        return gf_setup_refuse(setup, "check that /proc is mounted; with several Malis, use EGL",
                               "it cannot be told which device renders this context");
    return gf_setup_refuse(setup, NULL, "the context does not render with Panfrost");
}

static bool read_totals(void *data, struct gf_meter_reading *reading)
{
    const struct panfrost *panfrost = data;
    struct gf_panfrost_totals totals;
    if (!gf_panfrost_device_read(panfrost->device, &totals))
        return false;
    reading->epoch = totals.gaps;
    reading->totals[TOTAL_DUMPS] = totals.dumps;
    reading->totals[TOTAL_OVERFLOWS] = 0;
    for (size_t i = 0; i < panfrost->offer_count; i++) {
        reading->totals[TOTAL_FIRST_COUNTER + i] = totals.counts[i];
        if (panfrost->offers[i].index >= 0)
            reading->totals[TOTAL_OVERFLOWS] += totals.overflows[i];
    }
    return true;
}

static bool start(struct panfrost *panfrost, const struct gf_mali *mali, const char *path,
                  const struct gf_device *device, struct gf_setup *setup)
{
    panfrost->offer_count = mali->counter_count;
    for (size_t i = 0; i < mali->counter_count; i++)
        panfrost->offers[i] = gf_mali_offer(mali->counters[i]);
    gf_stall_gauge_init(&panfrost->gauge, &panfrost->source, panfrost->offers, mali->counter_count,
                        &mali->info);
    gf_offers_declare(panfrost->offers, mali->counter_count, device, setup);

    int error = gf_panfrost_device_acquire(&panfrost->device, path, mali);
    if (error)
        return refuse_for_error(setup, error);
    panfrost->source.needs_isolation = true;
    panfrost->meter.read = read_totals;
    panfrost->meter.data = panfrost;
    panfrost->meter.count = TOTAL_FIRST_COUNTER + mali->counter_count;
    panfrost->meter.measures_detail = true;
    gf_setup_caveat(setup, "the counters cover the whole GPU, other programs' work included");
    return true;
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct gf_drm_node node = {0};
    if (!gf_drm_find_node(device, &node) || strcmp(node.driver, "panfrost") != 0)
        return refuse_other_driver(device->gl, node.driver, setup);

    struct gf_mali_registers registers;
    int error = gf_panfrost_read_registers(node.path, &registers);
    if (error)
        return refuse_for_error(setup, error);
    struct gf_mali mali;
    if (!gf_mali_init(&mali, &registers))
        return gf_setup_refuse(setup, "add it to counters/backends/mali/mali_models.tsv",
                               "the counters of the Mali with product id 0x%04x are unknown",
                               (unsigned)registers.product);
    setup->gpu = mali.info;
    return start((struct panfrost *)source, &mali, node.path, device, setup);
}

static void take_sample(struct gf_source *source, struct gf_span *span)
{
    struct panfrost *panfrost = (struct panfrost *)source;
    int64_t counted[GF_MAX_COUNTERS];
    if (!gf_meter_take(&panfrost->meter, span, counted))
        return;
    for (size_t i = 0; i < panfrost->offer_count; i++) {
        if (panfrost->offers[i].index >= 0)
            span->sample.counts[panfrost->offers[i].index] = counted[TOTAL_FIRST_COUNTER + i];
    }
    span->sample.overflow |= counted[TOTAL_OVERFLOWS] > 0;
    /* A dump that was not this span's own shows that another context was at work in it. */
    span->sample.unaligned |= !span->isolated || counted[TOTAL_DUMPS] > 1;
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    gf_meter_begin(&((struct panfrost *)source)->meter, span);
}

static void end(struct gf_source *source, struct gf_span *span)
{
    if (!span->isolated)
        take_sample(source, span);
}

static void finish(struct gf_source *source)
{
    gf_panfrost_device_release(((struct panfrost *)source)->device);
}

const struct gf_backend gf_panfrost_backend = {
    .size = sizeof(struct panfrost),
    .init = init,
    .begin = begin,
    .end = end,
    .settle = take_sample,
    .finish = finish,
};
