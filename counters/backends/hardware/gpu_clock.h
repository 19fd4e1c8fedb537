/* The GPU's clock, from sysfs. */
#pragma once

#include "counters/backends/hardware/drm.h"

struct gf_gpu_clock {
    char path[512]; /* empty if the clock cannot be read */
    int64_t unit_hz;
};

bool gf_gpu_clock_init(struct gf_gpu_clock *clock, const struct gf_drm_node *node);

/* For a GPU with no DRM node, by its device's folder in sysfs. */
bool gf_gpu_clock_init_in(struct gf_gpu_clock *clock, const char *folder_glob);

/* GF_ABSENT if it cannot be read, or if the GPU is asleep. */
int64_t gf_gpu_clock_hz(const struct gf_gpu_clock *clock);
