/*
 * Writes the packets of a Perfetto trace, in bounded memory. Times are on CLOCK_BOOTTIME.
 *
 * Tracks, queues and stages are described when they are first used.
 */
#pragma once

#include "tools/render/export/protobuf.h"
#include "tools/util/json.h"
#include "util/map.h"

/* A track of a process, which is known by these fields. */
struct gf_perfetto_track {
    int64_t pid;
    const char *process_name;
    const char *name;
    const char *unit; /* Of a counter; may be NULL */
};

/* Set `path` to what -o named, and leave the rest 0. */
struct gf_perfetto {
    const char *path;
    FILE *out; /* NULL until there is something to write, and then the caller's to close */
    struct gf_protobuf packet;
    size_t packet_start;
    struct gf_map known; /* The serial number of each thing that was described, by key */
    int64_t last_serial;
    int64_t last_event_id;
};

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
