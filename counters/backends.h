#pragma once

#include "counters/backend.h"

extern const struct gf_backend gf_timer_backend;
extern const struct gf_backend gf_pipeline_backend;
extern const struct gf_backend gf_experiment_backend;
extern const struct gf_backend gf_panfrost_backend;
extern const struct gf_backend gf_perfmon_backend;
extern const struct gf_backend gf_intel_backend;
extern const struct gf_backend gf_fdinfo_backend;

/* Every backend, then NULL. Where two can give the same figure, the earlier one's stands. */
extern const struct gf_backend *const gf_backends[];
