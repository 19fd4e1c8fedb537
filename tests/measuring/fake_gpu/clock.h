/*
 * A virtual clock. Preloaded, it stands in for CLOCK_BOOTTIME and each thread's CPU time, which
 * then move only by usleep() and by the calls below. The process is taken
 * to be busy throughout. CLOCK_MONOTONIC stays real, as timed waits
 * in the kernel go by it.
 */
#pragma once

#include <stdint.h>

#define FAKE_EXPORT __attribute__((visibility("default")))

int64_t fake_clock_now_ns(void);
/* The thread is busy for this long. */
FAKE_EXPORT void fake_clock_work(int64_t duration_ns);
/* The thread is asleep for this long. */
void fake_clock_sleep(int64_t duration_ns);
/* Other programs have the processor for this long. */
void fake_clock_lose(int64_t duration_ns);
