/* A context's running totals of time. A frame's figures are the difference between two readings. */
#pragma once

#include <pthread.h>

#include "output/record.h"

/* Where a frame's time can go on the CPU side. */
enum gf_activity {
    GF_ACTIVITY_SWAP,
    GF_ACTIVITY_SYNC,
    GF_ACTIVITY_UPLOAD,
    GF_ACTIVITY_COMPILE,
    GF_ACTIVITY_COUNT,
};

struct gf_reading {
    int64_t now_ns;
    int64_t cpu_ns;
    int64_t activity_ns[GF_ACTIVITY_COUNT];
    int64_t early_activity_cpu_ns; /* in both that and `cpu_ns`, before a frame's first work */
    int64_t upload_bytes;
    int64_t draws;
    uint32_t signature;
    int64_t library_ns; /* includes the next two */
    int64_t waited_ns;
    int64_t trial_ns;
    int64_t spans;
};

/* The CPU time of whichever thread has the context. */
struct gf_cpu_clock {
    pthread_t thread;
    int64_t offset_ns;
    int64_t latest_ns;
};

int64_t gf_cpu_clock_read(struct gf_cpu_clock *clock);

/* On the thread that now has the context. The last one must have read the clock as it let go. */
void gf_cpu_clock_follow(struct gf_cpu_clock *clock);

/* Fills in the frame's times, apart from `idle_ns` and `overhead_ns`. */
void gf_reading_fill_frame(const struct gf_reading *start, const struct gf_reading *end,
                           struct gf_frame_record *frame);

/* How long the thread slept between two readings, other than in GL. */
int64_t gf_reading_idle_ns(const struct gf_reading *start, const struct gf_reading *end);
