/* The kernel's side of any GPU. A plain file stands for each device node. */
#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/hardware/fake/fake.h"

#define KBASE_NODE "/dev/mali0"
#define FDINFO_FOLDER "/proc/self/fdinfo/"
/* The library's own descriptors are numbered far above the GL driver's. */
#define FIRST_HIGH_FD 100

/* The fact that gives the descriptor's node and driver, if it is a device's. */
static const struct fake_fact *find_device(int fd)
{
    struct stat file;
    struct stat node;
    if (fstat(fd, &file) != 0)
        return NULL;
    FAKE_FOR_EACH(fact, "device")
    {
        if (stat(fake_path(fact->fields[0]), &node) == 0 && node.st_ino == file.st_ino &&
            node.st_dev == file.st_dev)
            return fact;
    }
    return NULL;
}

static void copy_field(char *buffer, __kernel_size_t *length, const char *text)
{
    for (size_t i = 0; buffer && i < *length && text[i]; i++)
        buffer[i] = text[i];
    *length = strlen(text);
}

/* Returns 0 or an errno value. */
static int drm_ioctl(int fd, const char *driver, uint32_t request, void *argument)
{
    if (request == DRM_IOCTL_VERSION) {
        struct drm_version *version = argument;
        copy_field(version->name, &version->name_len, driver);
        copy_field(version->date, &version->date_len, "20180908");
        copy_field(version->desc, &version->desc_len, "fake");
        return 0;
    }
    if (strcmp(driver, "panfrost") == 0)
        return fake_panfrost_ioctl(fd, request, argument);
    if (strcmp(driver, "i915") == 0)
        return fake_i915_ioctl(request, argument);
    fake_event("foreign ioctl");
    return EINVAL;
}

static int as_system_call(int result)
{
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : result;
}

FAKE_EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    unsigned type = _IOC_TYPE(request);
    if (type == FAKE_VINSTR_IOCTL || type == FAKE_PRFCNT_IOCTL)
        return as_system_call(fake_kbase_reader_ioctl(fd, request, argument));
    const struct fake_fact *device =
        type == DRM_IOCTL_BASE || type == FAKE_KBASE_IOCTL ? find_device(fd) : NULL;
    if (!device)
        return ((int (*)(int, unsigned long, ...))fake_real("ioctl"))(fd, request, argument);
    return as_system_call(type == FAKE_KBASE_IOCTL
                              ? fake_kbase_ioctl(fd, request, argument)
                              : -drm_ioctl(fd, device->fields[1], request, argument));
}

/*
 * A fact is a key, a unit, a start value and weights, and then where it wraps, if it does.
 * Descriptors of the driver share a client.
 */
static int open_fdinfo(int fd)
{
    int text = memfd_create("fdinfo", MFD_CLOEXEC);
    dprintf(text, "pos:\t0\nflags:\t02100002\n");
    if (fake_next("fdinfo", NULL))
        dprintf(text, "drm-driver:\t%s\ndrm-client-id:\t%d\n", find_device(fd)->fields[1],
                fd < FIRST_HIGH_FD ? 7 : fd);
    FAKE_FOR_EACH(fact, "fdinfo")
    {
        uint64_t value =
            fake_field(fact, 2) + fake_weigh(fact, 3, (struct fake_work){0}, fake_finished());
        uint64_t limit = fake_field(fact, 3 + FAKE_WORK_KINDS);
        dprintf(text, "%s: \t%" PRIu64 "%s%s\n", fact->fields[0], limit ? value % limit : value,
                *fact->fields[1] ? " " : "", fact->fields[1]);
    }
    lseek(text, 0, SEEK_SET);
    return text;
}

FAKE_EXPORT int access(const char *name, int type)
{
    bool is_kbase = strcmp(name, KBASE_NODE) == 0;
    return ((__typeof__(&access))fake_real("access"))(is_kbase ? fake_path(name) : name, type);
}

/* With 64-bit file offsets, this and the next are the C library's open64() and glob64(). */
FAKE_EXPORT int open(const char *file, int oflag, ...)
{
    va_list arguments;
    va_start(arguments, oflag);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);

    if (strcmp(file, KBASE_NODE) == 0) {
        if (fake_kbase_denial("open"))
            return as_system_call(-fake_kbase_denial("open"));
        file = fake_path(file);
    } else if (strncmp(file, FDINFO_FOLDER, strlen(FDINFO_FOLDER)) == 0) {
        int fd = (int)strtol(file + strlen(FDINFO_FOLDER), NULL, 10);
        if (find_device(fd))
            return open_fdinfo(fd);
    }
    return ((int (*)(const char *, int, ...))fake_real("open64"))(file, oflag, mode);
}

FAKE_EXPORT int glob(const char *pattern, int flags, int (*errfunc)(const char *, int),
                     glob_t *pglob)
{
    bool is_sysfs = strncmp(pattern, "/sys/", strlen("/sys/")) == 0;
    return ((__typeof__(&glob))fake_real("glob64"))(is_sysfs ? fake_path(pattern) : pattern, flags,
                                                    errfunc, pglob);
}
