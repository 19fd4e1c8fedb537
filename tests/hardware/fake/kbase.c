/*
 * Arm's kernel driver: the handshake, the GPU's properties, and which counter interface a version
 * has. The file offset is how far an open file has been set up.
 *
 * `kbase` is the major and minor version, and a `property` is an id, a size and a value. `denied`
 * is "open" or "setup", and an errno value.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tests/hardware/fake/kbase.h"

#define VERSION_CHECK_JOB_MANAGER 0xC0048000
#define VERSION_CHECK_CSF 0xC0048034
#define SET_FLAGS 0x40048001
#define GET_GPUPROPS 0x40108003
#define VINSTR_SETUP 0x40148008
#define PRFCNT_ENUM_INFO 0xC0108038
#define PRFCNT_SETUP 0xC0108039
#define SUBMIT_DISABLED 2

enum {
    OPENED,
    GREETED,
    SET_UP
};

static uint64_t version(int field)
{
    return fake_field(fake_next("kbase", NULL), field);
}

bool fake_kbase_is_csf(void)
{
    return version(0) == 1;
}

bool fake_kbase_is_from(uint64_t job_manager_minor, uint64_t csf_minor)
{
    return version(1) >= (fake_kbase_is_csf() ? csf_minor : job_manager_minor);
}

int fake_kbase_denial(const char *step)
{
    const struct fake_fact *fact = fake_next("denied", NULL);
    return fact && strcmp(fact->fields[0], step) == 0 ? (int)fake_field(fact, 1) : 0;
}

/* A caller with the driver's own major number gets the lower of the two minor ones. */
static int greet(int fd, uint32_t request, uint16_t *offered)
{
    if (request != (fake_kbase_is_csf() ? VERSION_CHECK_CSF : VERSION_CHECK_JOB_MANAGER) ||
        lseek(fd, 0, SEEK_CUR) != OPENED)
        return -EPERM;
    if (offered[0] != version(0) || offered[1] > version(1))
        offered[1] = version(1);
    offered[0] = version(0);
    lseek(fd, GREETED, SEEK_SET);
    return 0;
}

static int set_flags(int fd, const uint32_t *flags)
{
    if (*flags != SUBMIT_DISABLED)
        return -EINVAL;
    if (lseek(fd, 0, SEEK_CUR) != GREETED)
        return -EPERM;
    lseek(fd, SET_UP, SEEK_SET);
    return 0;
}

static int get_properties(const unsigned char *request)
{
    unsigned char records[1024];
    size_t bytes = 0;
    FAKE_FOR_EACH(fact, "property")
    {
        size_t size = fake_field(fact, 1);
        fake_put(records + bytes, 4, fake_field(fact, 0) << 2 | __builtin_ctzll(size));
        fake_put(records + bytes + 4, size, fake_field(fact, 2));
        bytes += 4 + size;
    }
    size_t room = fake_get(request + 8, 4);
    if (fake_get(request + 12, 4) || (room && room < bytes))
        return -EINVAL;
    if (room)
        memcpy(fake_pointer(request), records, bytes);
    return (int)bytes;
}

int fake_kbase_ioctl(int fd, uint32_t request, void *argument)
{
    if (request == VERSION_CHECK_JOB_MANAGER || request == VERSION_CHECK_CSF)
        return greet(fd, request, argument);
    if (request == SET_FLAGS)
        return set_flags(fd, argument);
    if (lseek(fd, 0, SEEK_CUR) != SET_UP)
        return -EPERM;
    if (request == GET_GPUPROPS)
        return get_properties(argument);
    if (fake_kbase_denial("setup"))
        return -fake_kbase_denial("setup");

    bool has_prfcnt = fake_kbase_is_from(34, 10);
    if (request == VINSTR_SETUP && !fake_kbase_is_from(40, 21))
        return fake_vinstr_setup(argument);
    if (request == PRFCNT_ENUM_INFO && has_prfcnt)
        return fake_prfcnt_enumerate(argument);
    if (request == PRFCNT_SETUP && has_prfcnt)
        return fake_prfcnt_setup(argument);
    return -ENOTTY;
}
