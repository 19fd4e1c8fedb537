#include "counters/backends/mali/mali_source.h"

/* A reading holds these totals, and then one for each offer. */
enum {
    TOTAL_READINGS,
    TOTAL_OVERFLOWS,
    TOTAL_FIRST_COUNTER
};

_Static_assert(TOTAL_FIRST_COUNTER + GF_MALI_MAX_COUNTERS <= GF_MAX_COUNTERS, "a reading is short");

bool gf_mali_refuse(struct gf_setup *setup, const struct gf_mali_refusal *refusals, int error)
{
    for (const struct gf_mali_refusal *refusal = refusals; refusal->reason; refusal++) {
        if (refusal->error == error)
            return gf_setup_refuse(setup, refusal->fix, "%s", refusal->reason);
    }
    errno = error;
    return gf_setup_refuse(setup, "look in dmesg for the cause",
                           "the kernel refused the counters: %m");
}

bool gf_mali_source_init(struct gf_mali_source *source, const struct gf_mali_registers *registers,
                         const struct gf_device *device, struct gf_setup *setup)
{
    struct gf_mali *mali = &source->mali;
    if (!gf_mali_init(mali, registers))
        return gf_setup_refuse(setup, "add it to counters/backends/mali/mali_models.tsv",
                               "the counters of the Mali with product id 0x%04x are unknown",
                               (unsigned)registers->product);
    setup->gpu = mali->info;
    for (size_t i = 0; i < mali->counter_count; i++)
        source->offers[i] = gf_mali_offer(mali->counters[i]);
    gf_stall_gauge_init(&source->gauge, &source->source, source->offers, mali->counter_count,
                        &mali->info);
    gf_offers_declare(source->offers, mali->counter_count, device, setup);
    return true;
}

static bool read_totals(void *data, struct gf_meter_reading *reading)
{
    const struct gf_mali_source *source = data;
    struct gf_mali_totals totals;
    if (!gf_mali_device_read(source->device, &totals))
        return false;
    reading->epoch = totals.gaps;
    reading->totals[TOTAL_READINGS] = totals.readings;
    reading->totals[TOTAL_OVERFLOWS] = 0;
    for (size_t i = 0; i < source->mali.counter_count; i++) {
        reading->totals[TOTAL_FIRST_COUNTER + i] = totals.sums.counts[i];
        if (source->offers[i].index >= 0)
            reading->totals[TOTAL_OVERFLOWS] += totals.sums.overflows[i];
    }
    return true;
}

int gf_mali_source_start(struct gf_mali_source *source, const struct gf_mali_interface *kernel,
                         const char *path, struct gf_setup *setup)
{
    int error = gf_mali_device_acquire(&source->device, kernel, path, &source->mali);
    if (error)
        return error;
    source->source.needs_isolation = true;
    source->meter.read = read_totals;
    source->meter.data = source;
    source->meter.count = TOTAL_FIRST_COUNTER + source->mali.counter_count;
    source->meter.measures_detail = true;
    gf_setup_caveat(setup, "the counters cover the whole GPU, other programs' work included");
    return 0;
}

static void take_sample(struct gf_mali_source *source, struct gf_span *span)
{
    int64_t counted[GF_MAX_COUNTERS];
    if (!gf_meter_take(&source->meter, span, counted))
        return;
    for (size_t i = 0; i < source->mali.counter_count; i++) {
        if (source->offers[i].index >= 0)
            span->sample.counts[source->offers[i].index] = counted[TOTAL_FIRST_COUNTER + i];
    }
    span->sample.overflow |= counted[TOTAL_OVERFLOWS] > 0;
    /* A reading that was not this span's own shows that another context was at work in it. */
    span->sample.unaligned |= !span->isolated || counted[TOTAL_READINGS] > 1;
}

void gf_mali_source_begin(struct gf_source *source, struct gf_span *span)
{
    gf_meter_begin(&((struct gf_mali_source *)source)->meter, span);
}

void gf_mali_source_end(struct gf_source *source, struct gf_span *span)
{
    if (!span->isolated)
        take_sample((struct gf_mali_source *)source, span);
}

void gf_mali_source_settle(struct gf_source *source, struct gf_span *span)
{
    take_sample((struct gf_mali_source *)source, span);
}

void gf_mali_source_finish(struct gf_source *source)
{
    gf_mali_device_release(((struct gf_mali_source *)source)->device);
}
