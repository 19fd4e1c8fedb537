#include "counters/backends.h"

#include "counters/sources.h"

const struct gf_backend *const gf_backends[] = {
    &gf_timer_backend,   &gf_pipeline_backend, &gf_experiment_backend, &gf_panfrost_backend,
    &gf_perfmon_backend, &gf_intel_backend,    &gf_fdinfo_backend,     NULL,
};

_Static_assert(GF_COUNT(gf_backends) - 1 <= GF_MAX_BACKENDS, "raise GF_MAX_BACKENDS");
