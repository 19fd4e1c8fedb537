/* Every backend that serves one context, driven as one. */
#pragma once

#include "counters/backends/backend.h"

struct gf_sources {
    struct gf_source *active[GF_BACKEND_COUNT];
    size_t active_count;
    bool measure_plain_frames; /* or else a frame without detail needs no span */
    struct gf_backend_status statuses[GF_BACKEND_COUNT];
    size_t status_count;
    struct gf_counter_info *counters;
    size_t counter_count;
    struct gf_gpu_info gpu;
};

/* Tries each backend that GPUFRAME_BACKENDS allows. False when out of memory. */
bool gf_sources_init(struct gf_sources *sources, const struct gf_device *device);

/* Makes no GL call. */
void gf_sources_finish(struct gf_sources *sources);

bool gf_sources_need_isolation(const struct gf_sources *sources);

/* Resets the span's sample, whose `counts` must have room for every counter. */
void gf_sources_begin(const struct gf_sources *sources, struct gf_span *span);
void gf_sources_end(const struct gf_sources *sources, struct gf_span *span);
void gf_sources_settle(const struct gf_sources *sources, struct gf_span *span);

/* True once every source has delivered. `*delivered`, from 0, keeps the place between calls. */
bool gf_sources_collect(const struct gf_sources *sources, struct gf_span *span, size_t *delivered,
                        bool wait);

void gf_sources_yield(const struct gf_sources *sources, struct gf_claim claim);

/* The first stall that the hardware counters give; its `kind` is NULL if they give none. */
struct gf_stall gf_sources_stall(const struct gf_sources *sources, const struct gf_sample *sample);

/* Whether hardware counters say how long shaders waited for memory. */
bool gf_sources_count_shader_waits(const struct gf_sources *sources);
