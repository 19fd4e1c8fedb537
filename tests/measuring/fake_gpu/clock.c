#include "tests/measuring/fake_gpu/clock.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "util/util.h"

#define UPTIME_NS (100 * GF_NS_PER_S)
/* A 32-bit kernel has a call for each size of time_t. */
#ifdef SYS_clock_gettime64
#define REAL_CLOCK_CALL (sizeof(time_t) == 8 ? SYS_clock_gettime64 : SYS_clock_gettime)
#else
#define REAL_CLOCK_CALL SYS_clock_gettime
#endif

static _Atomic int64_t now_ns = UPTIME_NS;
static _Atomic int64_t lost_ns;
static _Thread_local int64_t thread_cpu_ns;

int64_t fake_clock_now_ns(void)
{
    return now_ns;
}

void fake_clock_work(int64_t duration_ns)
{
    thread_cpu_ns += duration_ns;
    now_ns += duration_ns;
}

void fake_clock_sleep(int64_t duration_ns)
{
    now_ns += duration_ns;
}

void fake_clock_lose(int64_t duration_ns)
{
    lost_ns += duration_ns;
    now_ns += duration_ns;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
FAKE_EXPORT int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_BOOTTIME && clock != CLOCK_THREAD_CPUTIME_ID &&
        clock != CLOCK_PROCESS_CPUTIME_ID)
        return (int)syscall(REAL_CLOCK_CALL, clock, time);
    int64_t ns = clock == CLOCK_THREAD_CPUTIME_ID ? thread_cpu_ns
                 : clock == CLOCK_BOOTTIME        ? now_ns
                                                  : now_ns - lost_ns;

    *time = (struct timespec){.tv_sec = ns / GF_NS_PER_S, .tv_nsec = ns % GF_NS_PER_S};
    return 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
FAKE_EXPORT int usleep(useconds_t duration_us)
{
    fake_clock_sleep(duration_us * GF_NS_PER_US);
    return 0;
}
