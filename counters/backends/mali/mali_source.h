/* What the `panfrost` and `kbase` backends share: whole-GPU counters, cut into a context's spans.
 */
#pragma once

#include "counters/backends/hardware/meter.h"
#include "counters/backends/hardware/stall.h"
#include "counters/backends/mali/mali_device.h"

struct gf_mali_source {
    struct gf_source source;
    struct gf_mali mali;
    struct gf_mali_device *device;
    struct gf_offer offers[GF_MALI_MAX_COUNTERS];
    struct gf_stall_gauge gauge;
    struct gf_meter meter;
};

/* What an errno value means. A list ends with a NULL reason. */
struct gf_mali_refusal {
    int error;
    const char *reason;
    const char *fix;
};

/* Returns false, for `init` to pass on. */
bool gf_mali_refuse(struct gf_setup *setup, const struct gf_mali_refusal *refusals, int error);

/* Describes the GPU and declares its counters, or refuses a model that is unknown. */
bool gf_mali_source_init(struct gf_mali_source *source, const struct gf_mali_registers *registers,
                         const struct gf_device *device, struct gf_setup *setup);

/* Turns the counters on. Returns 0 or an errno value. */
int gf_mali_source_start(struct gf_mali_source *source, const struct gf_mali_interface *kernel,
                         const char *path, struct gf_setup *setup);

/* The slots of a gf_backend. */
void gf_mali_source_begin(struct gf_source *source, struct gf_span *span);
void gf_mali_source_end(struct gf_source *source, struct gf_span *span);
void gf_mali_source_settle(struct gf_source *source, struct gf_span *span);
void gf_mali_source_finish(struct gf_source *source);
