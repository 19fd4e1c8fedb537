/*
 * Writes the packets of a Perfetto trace, in bounded memory. Times are on CLOCK_BOOTTIME.
 *
 * Tracks, queues and stages are described when they are first used.
 */
#pragma once

#include "tools/util/json.h"

/* A track of a process, which is known by these fields. */
struct gf_perfetto_track {
    int64_t pid;
    const char *process_name;
    const char *name;
    const char *unit; /* Of a counter; may be NULL */
};

/* `path` is what -o named. It is left as it is until there is something to write. */
struct gf_perfetto *gf_perfetto_create(const char *path);
/* Exits if the trace could not be written. */
void gf_perfetto_destroy(struct gf_perfetto *trace);

/* `arguments` is an object, whose nested objects become dotted names. */
struct gf_perfetto_slice {
    const char *name;
    int64_t start_ns;
    int64_t duration_ns;
    struct json_object *arguments;
};

/* Work of the CPU. Those of one track must nest. A duration of GF_ABSENT makes an instant. */
void gf_perfetto_add_slice(struct gf_perfetto *trace, const struct gf_perfetto_track *track,
                           const struct gf_perfetto_slice *slice);

/* Work of the GPU, as a render stage on a hardware queue. */
void gf_perfetto_add_stage(struct gf_perfetto *trace, const struct gf_perfetto_track *queue,
                           const struct gf_perfetto_slice *slice);

void gf_perfetto_add_sample(struct gf_perfetto *trace, const struct gf_perfetto_track *track,
                            int64_t time_ns, double value);
