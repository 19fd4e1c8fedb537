#include "tests/measuring/fake_gpu/timeline.h"

#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/costs.h"
#include "util/util.h"

#define REMEMBERED_BATCHES 65536

static int64_t batch_starts_ns[REMEMBERED_BATCHES];
static struct timeline_mark next;
static int64_t idle_from_ns;

void timeline_add(int64_t work_ns)
{
    next.offset_ns += work_ns;
}

struct timeline_mark timeline_mark(void)
{
    return next;
}

void timeline_flush(void)
{
    int64_t start_ns = GF_MAX(fake_clock_now_ns(), idle_from_ns);

    batch_starts_ns[next.batch % REMEMBERED_BATCHES] = start_ns;
    idle_from_ns = start_ns + next.offset_ns;
    next = (struct timeline_mark){.batch = next.batch + 1};
}

int64_t timeline_time_ns(struct timeline_mark mark)
{
    if (mark.batch == next.batch)
        timeline_flush();
    return batch_starts_ns[mark.batch % REMEMBERED_BATCHES] + mark.offset_ns;
}

bool timeline_has_reached(struct timeline_mark mark)
{
    return timeline_time_ns(mark) <= fake_clock_now_ns();
}

static void sleep_until(struct timeline_mark mark)
{
    fake_clock_sleep(timeline_time_ns(mark) - fake_clock_now_ns() + COST_WAKE_NS);
}

void timeline_wait_for(struct timeline_mark mark)
{
    if (!timeline_has_reached(mark))
        sleep_until(mark);
}

void timeline_finish(void)
{
    sleep_until(next);
}
