/* Judges each frame by those around it: whether it froze, or was spared its wait for the GPU. */
#include "tools/analysis/profile/steps.h"
#include "util/median.h"

/* A frame is judged by this many on each side. */
#define REACH 16
#define WINDOW_FRAMES (2 * REACH + 1)
#define LEAST_NEIGHBOURS 4
/* Surfaces whose frames can interleave without cutting each other's windows short. */
#define WINDOWS 251
/* One neighbour in this many may have frozen too. */
#define NEIGHBOURS_PER_FREEZE 8
/* A program that keeps drawing sleeps under the first of these, or at a steady pace the second. */
#define UNEVEN_SLEEP_NS (20.0 * GF_NS_PER_MS)
#define STEADY_SLEEP_NS (110.0 * GF_NS_PER_MS)
#define STEADY_FACTOR 1.25
/* A freeze passes the longer sleeps by this many times their spread. */
#define FREEZE_SPREADS 4
/* The program was paused if it slept this long at once, or the next amount in pauses nearby. */
#define PAUSE_NS (10.0 * GF_NS_PER_S)
#define NEARBY_PAUSES_NS (1.0 * GF_NS_PER_S)
/* This many frames after a detail frame, those in flight are back to their usual number. */
#define REFILL_FRAMES 4
/* A spared frame takes under this part of the GPU's time, and waits for under the next. */
#define SPARED_FRACTION 0.75
#define SPARED_WAIT_FRACTION 0.25
/* Watching a frame disturbs it like any other detail, if it takes more than this part of it. */
#define DISTURBING_OVERHEAD 0.1

struct window {
    uint64_t key; /* Context and surface */
    struct gf_timed_frame ring[WINDOW_FRAMES];
    int64_t seen;
    int64_t judged;
    double pass_gpu_ns;  /* Of the latest pass frame that was judged */
    bool finds_gpu_idle; /* The next to be judged may. */
};

struct gf_windows {
    struct window *of[WINDOWS];
    gf_judged_handler *handle;
    void *data;
};

/* Of the frames around one. Both lists are sorted. */
struct neighbours {
    size_t count;
    double sleeps_ns[WINDOW_FRAMES];
    double periods_ns[WINDOW_FRAMES];
    double least_gpu_ns;
    double settled_period_ns; /* The median of those far from a detail frame; NAN without any */
};

static double period_ns(const struct gf_timed_frame *frame)
{
    const struct gf_slow_frame *figures = &frame->figures;
    return figures->time_ns + figures->parts[GF_PART_IDLE_NS] - frame->overhead_ns;
}

static struct neighbours neighbours_of(const struct window *window, int64_t place)
{
    struct neighbours near = {.least_gpu_ns = window->pass_gpu_ns};
    double settled_ns[WINDOW_FRAMES];
    size_t settled = 0, since_detail = 0;
    for (int64_t i = GF_MAX(place - REACH, 0); i < window->seen; i++) {
        const struct gf_timed_frame *frame = &window->ring[i % WINDOW_FRAMES];
        since_detail = frame->detail == GF_DETAIL_NONE ? since_detail + 1 : 0;
        if (i == place || frame->figures.frame == 0)
            continue;
        near.sleeps_ns[near.count] = frame->figures.parts[GF_PART_IDLE_NS];
        near.periods_ns[near.count++] = period_ns(frame);
        near.least_gpu_ns = fmin(near.least_gpu_ns, frame->figures.gpu_ns);
        if (since_detail > REFILL_FRAMES)
            settled_ns[settled++] = period_ns(frame);
    }
    qsort(near.sleeps_ns, near.count, sizeof(double), gf_compare_doubles);
    qsort(near.periods_ns, near.count, sizeof(double), gf_compare_doubles);
    near.settled_period_ns = settled ? gf_median(settled_ns, settled) : NAN;
    return near;
}

/* By how much a sleep passes the usual one, or 0 if it is one of those that the program means. */
static double freeze_ns(double sleep_ns, struct neighbours near)
{
    if (near.count < LEAST_NEIGHBOURS || sleep_ns > PAUSE_NS)
        return 0;
    size_t longer = near.count - 1 - near.count / NEIGHBOURS_PER_FREEZE;
    double usual_ns = near.sleeps_ns[near.count / 2], longer_ns = near.sleeps_ns[longer];
    double steady_ns = fmin(STEADY_FACTOR * near.periods_ns[near.count / 4], STEADY_SLEEP_NS);
    double margin_ns = fmax(fmax(near.periods_ns[near.count / 2], GF_SLOW_MARGIN_NS),
                            FREEZE_SPREADS * (longer_ns - usual_ns));
    double pauses_ns = 0;
    for (size_t i = longer + 1; i < near.count; i++)
        pauses_ns += near.sleeps_ns[i] - longer_ns;
    bool keeps_drawing =
        longer_ns <= fmax(UNEVEN_SLEEP_NS, steady_ns) && pauses_ns < NEARBY_PAUSES_NS;
    return keeps_drawing && sleep_ns > longer_ns + margin_ns ? sleep_ns - usual_ns : 0;
}

/* No program keeps up a pace faster than its GPU's. */
static bool is_spared(const struct gf_timed_frame *frame, struct neighbours near)
{
    const double *parts = frame->figures.parts;
    double waits_ns = fmax(parts[GF_PART_SYNC_NS], 0) + fmax(parts[GF_PART_SWAP_NS], 0);
    return waits_ns < SPARED_WAIT_FRACTION * near.least_gpu_ns &&
           period_ns(frame) < SPARED_FRACTION * fmin(near.least_gpu_ns, near.settled_period_ns);
}

static void judge_next(const struct gf_windows *windows, struct window *window)
{
    int64_t place = window->judged++;
    struct gf_timed_frame frame = window->ring[place % WINDOW_FRAMES];
    struct gf_slow_frame *figures = &frame.figures;
    if (figures->frame && figures->parts[GF_PART_IDLE_NS] > GF_SLOW_MARGIN_NS) {
        figures->freeze_ns =
            freeze_ns(figures->parts[GF_PART_IDLE_NS], neighbours_of(window, place));
        figures->time_ns += figures->freeze_ns;
        figures->parts[GF_PART_IDLE_NS] -= figures->freeze_ns;
    }
    if (window->finds_gpu_idle && frame.detail == GF_DETAIL_NONE)
        frame.is_spared = is_spared(&frame, neighbours_of(window, place));
    window->finds_gpu_idle = frame.is_spared || frame.detail != GF_DETAIL_NONE;
    if (frame.detail == GF_DETAIL_PASS && figures->frame)
        window->pass_gpu_ns = figures->gpu_ns;
    if (frame.section)
        windows->handle(&frame, windows->data);
}

static void close_window(const struct gf_windows *windows, struct window **window)
{
    while (*window && (*window)->judged < (*window)->seen)
        judge_next(windows, *window);
    free(*window);
    *window = NULL;
}

static bool is_disturbed_otherwise(const struct gf_frame_record *frame)
{
    const struct gf_block *block = &frame->block;
    if (block->test && (block->timed_frames <= 0 || block->drain_ns > 0))
        return true;
    return (frame->watched || block->test) &&
           (double)frame->overhead_ns > DISTURBING_OVERHEAD * (double)frame->wall_ns;
}

void gf_windows_add(struct gf_windows *windows, struct gf_section *section,
                    const struct gf_frame_record *frame)
{
    if (!gf_frame_is_timed(frame))
        return;
    uint64_t key = (uint64_t)frame->context << 32 | frame->surface;
    struct window **slot = &windows->of[key % WINDOWS];
    if (!*slot || (*slot)->key != key) {
        close_window(windows, slot);
        *slot = gf_new(1, sizeof(**slot));
        (*slot)->key = key;
        (*slot)->pass_gpu_ns = NAN;
    }
    struct window *window = *slot;
    struct gf_timed_frame timed = {section, gf_frame_figures(frame), frame->detail,
                                   (double)GF_MAX(frame->overhead_ns, 0)};
    if (is_disturbed_otherwise(frame))
        timed.detail = GF_DETAIL_DRAW;
    window->ring[window->seen++ % WINDOW_FRAMES] = timed;
    if (window->seen - window->judged > REACH)
        judge_next(windows, window);
}

struct gf_windows *gf_windows_create(gf_judged_handler *handle, void *data)
{
    struct gf_windows *windows = gf_new(1, sizeof(*windows));
    windows->handle = handle;
    windows->data = data;
    return windows;
}

void gf_windows_flush(struct gf_windows *windows)
{
    for (size_t i = 0; i < WINDOWS; i++)
        close_window(windows, &windows->of[i]);
}
