/* Opens and closes one context's frames: asks the sampler what each gets, and pays for it. */
#pragma once

#include "counters/capture/detail.h"
#include "counters/capture/gaps.h"
#include "counters/capture/stopwatch.h"
#include "counters/capture/watch.h"
#include "counters/what_if/what_if.h"

struct gf_frame {
    bool is_open; /* it has had work, and so has a plan */
    bool is_recorded;
    bool is_captured;
    bool is_in_block; /* of a what-if, so the sampler and the budget know nothing of it */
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

struct gf_frames {
    const struct gf_device *device;
    const char *winsys;
    uint32_t context;
    uint32_t surface;
    bool is_started;
    bool has_swapped;

    struct gf_sources sources;
    struct gf_spans spans; /* `pending` is NULL if it could not start */
    struct gf_detail_frame detail;
    struct gf_watch watch;
    struct gf_gaps gaps;
    struct gf_what_if *what_if; /* NULL unless it is asked for */
    uint32_t captures_seen;

    int64_t index;
    int64_t count_by_detail[GF_DETAIL_DRAW + 1];
    struct gf_frame current;
    struct gf_reading totals;
    struct gf_cpu_clock cpu_clock;
};

/* Logs what is pending, without any GL call. */
void gf_frames_finish(struct gf_frames *frames);

/* The totals as they stand. `with_cpu` needs the thread that has the context. */
struct gf_reading gf_frame_reading(struct gf_frames *frames, int64_t now_ns, bool with_cpu);

/* At the frame's first work. The first time, it starts the sources and logs the context. */
void gf_frame_open(struct gf_frames *frames, int64_t now_ns);

/* Makes no GL call, so no span may be open. */
void gf_frame_close(struct gf_frames *frames, enum gf_frame_end end,
                    const struct gf_reading *reading);
