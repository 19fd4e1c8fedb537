/* A recorder's state, and the opening and closing of its frames. Private to this folder. */
#pragma once

#include "counters/capture/detail.h"
#include "counters/capture/frame_end.h"
#include "counters/capture/stopwatch.h"
#include "counters/sampling/planner.h"

struct gf_frame {
    bool is_open; /* it has had work, and so has a plan */
    bool is_recorded;
    bool is_captured;
    bool has_drawing; /* a draw, dispatch or clear */
    enum gf_detail detail;
    uint32_t surface;
    int64_t ops;
    int64_t idle_ns;
    struct gf_reading start;
    struct gf_reading first_work;
    /* The end that holds unless a swap comes first; GF_END_AUTO if there is none. */
    enum gf_frame_end tentative_end;
    struct gf_reading tentative_reading;
};

struct gf_recorder {
    const struct gf_device *device;
    const char *winsys;
    uint32_t context;
    uint32_t surface;
    bool is_started;
    int64_t releases; /* since its first frame ended */

    struct gf_sources sources;
    struct gf_spans spans; /* `pending` is NULL if it could not start */
    struct gf_planner planner;
    struct gf_detail_frame detail;
    struct gf_frame_ends ends;
    uint32_t captures_seen;

    int64_t frame_index;
    struct gf_frame frame;
    struct gf_reading totals;
    struct gf_cpu_clock cpu_clock;
    /* Carried from before the host's call to after it. */
    bool marker_ends_frame;
    int64_t call_start_ns;
    int64_t call_start_cpu_ns; /* may be a little stale */
    int64_t cpu_read_at_ns;
};

/* The totals as they stand. `with_cpu` needs the thread that has the context. */
struct gf_reading gf_frame_reading(struct gf_recorder *recorder, int64_t now_ns, bool with_cpu);

/* At the frame's first work. The first time, it starts the sources and logs the context. */
void gf_frame_open(struct gf_recorder *recorder, int64_t now_ns);

/* Makes no GL call, so no span may be open. */
void gf_frame_close(struct gf_recorder *recorder, enum gf_frame_end end,
                    const struct gf_reading *reading);
