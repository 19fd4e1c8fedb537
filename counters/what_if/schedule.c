#include "counters/what_if/schedule.h"

/* The first round waits for the program's own first uses, and for the first watched frames. */
#define OPENING_FRAMES 16
#define FREE_FRAMES 4
/* A change learns what is usual in the first, and has its compiles and copies in the next. */
#define SETTLING_FRAMES 3
/* A multiple of this holds whole turns of work that comes in every second or third frame. */
#define FRAME_STEP 6
#define MOST_STEPS 10
#define BLOCK_NS (40 * GF_NS_PER_MS)

static void begin_block(struct gf_schedule *schedule, bool is_second, bool is_changed)
{
    schedule->is_second = is_second;
    schedule->is_changed = is_changed;
    schedule->place = -SETTLING_FRAMES;
    schedule->timed_ns = 0;
}

static void begin_pair(struct gf_schedule *schedule, size_t turn)
{
    if (turn == schedule->plan.count) {
        gf_schedule_interrupt(schedule);
        return;
    }
    int64_t steps = 1;
    if (schedule->timed_ns > 0)
        steps += BLOCK_NS * schedule->timed_frames / schedule->timed_ns / FRAME_STEP;
    schedule->timed_frames = FRAME_STEP * GF_MIN(steps, MOST_STEPS);
    schedule->test = &schedule->plan.tests[turn];
    schedule->dice = gf_hash_number(schedule->dice, ++schedule->pair);
    begin_block(schedule, false, schedule->dice >> 63);
}

bool gf_schedule_wants_plan(const struct gf_schedule *schedule)
{
    return !schedule->test &&
           schedule->free_frames + 1 >= (schedule->pair ? FREE_FRAMES : OPENING_FRAMES);
}

static void step(struct gf_schedule *schedule, int64_t wall_ns)
{
    if (!schedule->test) {
        if (gf_schedule_wants_plan(schedule) && schedule->plan.count)
            begin_pair(schedule, 0);
        else
            schedule->free_frames++;
        return;
    }
    schedule->timed_ns += schedule->place >= 0 ? wall_ns : 0;
    if (++schedule->place < schedule->timed_frames)
        return;
    if (schedule->is_second)
        begin_pair(schedule, schedule->test - schedule->plan.tests + 1);
    else
        begin_block(schedule, true, !schedule->is_changed);
}

bool gf_schedule_step(struct gf_schedule *schedule, int64_t wall_ns)
{
    step(schedule, wall_ns);
    return schedule->test && schedule->place == -SETTLING_FRAMES;
}

void gf_schedule_interrupt(struct gf_schedule *schedule)
{
    schedule->test = NULL;
    schedule->free_frames = 0;
}

bool gf_schedule_must_drain(const struct gf_schedule *schedule)
{
    return schedule->test &&
           (schedule->place == -1 || schedule->place == schedule->timed_frames - 1);
}
