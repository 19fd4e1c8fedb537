#include "counters/capture/stopwatch.h"

int64_t gf_cpu_clock_read(struct gf_cpu_clock *clock)
{
    return clock->latest_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID) + clock->offset_ns;
}

void gf_cpu_clock_follow(struct gf_cpu_clock *clock)
{
    int64_t thread_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    /* A new thread can have the id of a dead one, but then its clock is behind. */
    if (!pthread_equal(clock->thread, pthread_self()) ||
        thread_ns + clock->offset_ns < clock->latest_ns)
        clock->offset_ns = clock->latest_ns - thread_ns;
    clock->thread = pthread_self();
}

static int64_t spent_ns(const struct gf_reading *start, const struct gf_reading *end,
                        enum gf_activity activity)
{
    return end->activity_ns[activity] - start->activity_ns[activity];
}

void gf_reading_fill_frame(const struct gf_reading *start, const struct gf_reading *end,
                           struct gf_frame_record *frame)
{
    frame->measures.start_ns = start->now_ns;
    frame->draws = end->draws - start->draws;
    frame->wall_ns = end->now_ns - start->now_ns;
    frame->cpu_ns = end->cpu_ns == GF_ABSENT ? GF_ABSENT : end->cpu_ns - start->cpu_ns;
    frame->swap_ns = spent_ns(start, end, GF_ACTIVITY_SWAP);
    frame->sync_ns = spent_ns(start, end, GF_ACTIVITY_SYNC);
    frame->upload_ns = spent_ns(start, end, GF_ACTIVITY_UPLOAD);
    frame->upload_bytes = end->upload_bytes - start->upload_bytes;
    frame->compile_ns = spent_ns(start, end, GF_ACTIVITY_COMPILE);
}

int64_t gf_reading_idle_ns(const struct gf_reading *start, const struct gf_reading *end)
{
    int64_t idle_ns = (end->now_ns - start->now_ns) - (end->cpu_ns - start->cpu_ns);
    for (int activity = 0; activity < GF_ACTIVITY_COUNT; activity++)
        idle_ns -= spent_ns(start, end, activity);
    idle_ns += end->early_activity_cpu_ns - start->early_activity_cpu_ns;
    return GF_MAX(idle_ns, 0);
}
