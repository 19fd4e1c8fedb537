/*
 * Panfrost's ioctls. The counters belong to an open file until it is closed, which is just how
 * flock() behaves. The file offset, shared in the same way, marks the owner.
 */
#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/hardware/fake/fake.h"

#define GET_PARAM 0xC0106444
#define PERFCNT_ENABLE 0x40086446
#define PERFCNT_DUMP 0x40086447
#define OWNER_OFFSET 1

static struct fake_work counted; /* when the counters were last cleared */
static uint64_t dumps;
static bool was_reset; /* the GPU forgets its counter set-up, and stays silent */

static int get_param(uint32_t *request)
{
    FAKE_FOR_EACH(fact, "param")
    {
        if (fake_field(fact, 0) == request[0] && request[1] == 0) {
            memcpy(&request[2], &(uint64_t){fake_field(fact, 1)}, sizeof(uint64_t));
            return 0;
        }
    }
    return EINVAL;
}

static bool is_owner(int fd)
{
    return lseek(fd, 0, SEEK_CUR) == OWNER_OFFSET;
}

static int enable(int fd, const uint32_t *request)
{
    if (request[1] != 0 || (!request[0] && !is_owner(fd)))
        return EINVAL;
    if (!request[0]) {
        lseek(fd, 0, SEEK_SET);
        return flock(fd, LOCK_UN);
    }
    if (is_owner(fd))
        return 0;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0)
        return EBUSY;
    fake_event("enable");
    lseek(fd, OWNER_OFFSET, SEEK_SET);
    counted = fake_finished();
    was_reset = false;
    return 0;
}

/* A `word` fact is a place in the dump and weights. Other programs add `background` draws. */
static void write_dump(uint32_t *words, struct fake_work from, struct fake_work to)
{
    memset(words, 0, fake_number("dump_bytes"));
    to.of[FAKE_HEAVY_DRAW] += fake_number("background");
    FAKE_FOR_EACH(fact, "word")
    {
        uint64_t count = fake_weigh(fact, 1, from, to);
        words[fake_field(fact, 0)] = count < UINT32_MAX ? count : UINT32_MAX;
    }
}

/* A `fault` fact is the first and last dump that it strikes, and an errno value. */
static int dump(int fd, const uint64_t *address)
{
    if (!is_owner(fd))
        return EINVAL;
    fake_event("dump");
    dumps++;
    struct fake_work from = counted;
    counted = fake_finished();
    FAKE_FOR_EACH(fact, "fault")
    {
        if (dumps >= fake_field(fact, 0) && dumps <= fake_field(fact, 1)) {
            was_reset = fake_field(fact, 2) == ETIMEDOUT;
            return (int)fake_field(fact, 2);
        }
    }
    if (was_reset)
        return ETIMEDOUT;
    write_dump((uint32_t *)(uintptr_t)*address, from, counted); // NOLINT(performance-no-int-to-ptr)
    return 0;
}

int fake_panfrost_ioctl(int fd, unsigned long request, void *argument)
{
    if ((uint32_t)request == GET_PARAM)
        return get_param(argument);
    if ((uint32_t)request != PERFCNT_ENABLE && (uint32_t)request != PERFCNT_DUMP)
        return EINVAL;
    if (!fake_number("unstable_ioctls"))
        return ENOSYS;
    return (uint32_t)request == PERFCNT_ENABLE ? enable(fd, argument) : dump(fd, argument);
}
