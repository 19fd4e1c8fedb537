#include "counters/backends/mali/panfrost_device.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <xf86drm.h>

#include "preload/descriptor.h"
#include "preload/message.h"
#include "util/intern.h"

/* A silent GPU holds the host up for a second at each try. */
#define MAX_FAILURES_IN_A_ROW 3

/* The kernel's interface. libdrm does not install panfrost_drm.h. */
struct get_param {
    uint32_t param;
    uint32_t pad;
    uint64_t value;
};

struct perfcnt_enable {
    uint32_t enable;
    uint32_t counter_set;
};

enum {
    COMMAND_GET_PARAM = 4,
    COMMAND_PERFCNT_ENABLE = 6,
    COMMAND_PERFCNT_DUMP = 7
};

enum {
    PARAM_GPU_PROD_ID = 0,
    PARAM_SHADER_PRESENT = 2,
    PARAM_L2_PRESENT = 4,
    PARAM_L2_FEATURES = 8,
    PARAM_CORE_FEATURES = 9,
    PARAM_MEM_FEATURES = 11,
    PARAM_THREAD_FEATURES = 13,
};

struct gf_panfrost_device {
    struct gf_panfrost_device *next;
    const char *path; /* interned; NULL in a forked child, where the counters are the parent's */
    int users;
    int failures_in_a_row;
    struct gf_descriptor file;
    struct gf_mali mali;
    struct gf_panfrost_totals totals;
    uint32_t dump[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gf_panfrost_device *devices;

int gf_panfrost_read_registers(const char *path, struct gf_mali_registers *registers)
{
    const struct {
        uint32_t param;
        uint64_t *value;
    } wanted[] = {
        {PARAM_GPU_PROD_ID, &registers->product},
        {PARAM_SHADER_PRESENT, &registers->shader_present},
        {PARAM_L2_PRESENT, &registers->l2_present},
        {PARAM_L2_FEATURES, &registers->l2_features},
        {PARAM_CORE_FEATURES, &registers->core_features},
        {PARAM_MEM_FEATURES, &registers->mem_features},
        {PARAM_THREAD_FEATURES, &registers->thread_features},
    };
    struct gf_descriptor file;
    if (!gf_descriptor_open(&file, path, O_RDWR))
        return errno;
    int error = 0;
    for (size_t i = 0; i < GF_COUNT(wanted) && !error; i++) {
        struct get_param request = {.param = wanted[i].param};
        error = -drmCommandWriteRead(file.fd, COMMAND_GET_PARAM, &request, sizeof(request));
        *wanted[i].value = request.value;
    }
    gf_descriptor_close(&file);
    return error;
}

/*
 * The GPU clears its counters even if a signal cuts the wait short, so a restarted call would
 * quietly come out low. Hence the mask, and no drmIoctl(), which retries.
 */
static int dump(struct gf_panfrost_device *device)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    uint64_t buffer = (uintptr_t)device->dump;
    int result =
        ioctl(device->file.fd, DRM_IOW(DRM_COMMAND_BASE + COMMAND_PERFCNT_DUMP, uint64_t), &buffer);
    int error = result == 0 ? 0 : errno;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error;
}

/* Starts from a new file. That also sets the counters up again after a GPU reset. */
static int turn_on(struct gf_panfrost_device *device)
{
    gf_descriptor_close(&device->file);
    device->totals.gaps++;
    if (!gf_descriptor_open(&device->file, device->path, O_RDWR))
        return errno;
    struct perfcnt_enable request = {.enable = 1};
    int error =
        -drmCommandWrite(device->file.fd, COMMAND_PERFCNT_ENABLE, &request, sizeof(request));
    if (error)
        gf_descriptor_close(&device->file);
    return error;
}

static void lock_devices(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_devices(void)
{
    pthread_mutex_unlock(&lock);
}

/* A child's dumps would steal counts, and its copy of the file would outlast the parent. */
static void disown_in_child(void)
{
    for (struct gf_panfrost_device *device = devices; device; device = device->next) {
        gf_descriptor_close(&device->file);
        device->path = NULL;
    }
    unlock_devices();
}

static void watch_for_forks(void)
{
    pthread_atfork(lock_devices, unlock_devices, disown_in_child);
}

static int create_device(struct gf_panfrost_device **created, const char *path,
                         const struct gf_mali *mali)
{
    struct gf_panfrost_device *device = calloc(1, sizeof(*device) + mali->dump_bytes);
    if (!device)
        return ENOMEM;
    *device = (struct gf_panfrost_device){devices, path, .file.fd = -1, .mali = *mali};
    int error = turn_on(device);
    if (!error)
        error = dump(device);
    if (error && error != EINTR) {
        gf_descriptor_close(&device->file);
        free(device);
        return error;
    }
    *created = devices = device;
    return 0;
}

int gf_panfrost_device_acquire(struct gf_panfrost_device **device, const char *path,
                               const struct gf_mali *mali)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    path = gf_intern(path);
    if (!path)
        return ENOMEM;

    lock_devices();
    *device = devices;
    while (*device && (*device)->path != path)
        *device = (*device)->next;
    int error = *device ? 0 : create_device(device, path, mali);
    if (*device)
        (*device)->users++;
    unlock_devices();
    return error;
}

void gf_panfrost_device_release(struct gf_panfrost_device *device)
{
    if (!device)
        return;
    lock_devices();
    if (--device->users == 0) {
        struct gf_panfrost_device **link = &devices;
        while (*link != device)
            link = &(*link)->next;
        *link = device->next;
        gf_descriptor_close(&device->file);
        free(device);
    }
    unlock_devices();
}

static void add_dump_to_totals(struct gf_panfrost_device *device)
{
    for (size_t i = 0; i < device->mali.counter_count; i++) {
        bool overflow = false;
        device->totals.counts[i] +=
            gf_mali_sum(&device->mali, device->mali.counters[i], device->dump, &overflow);
        device->totals.overflows[i] += overflow;
    }
    device->totals.dumps++;
    device->failures_in_a_row = 0;
}

static void note_failure(struct gf_panfrost_device *device, int error)
{
    device->totals.gaps++;
    if (error == EINTR)
        return;
    gf_descriptor_close(&device->file);
    if (++device->failures_in_a_row == MAX_FAILURES_IN_A_ROW)
        gf_error("panfrost: no more counters, as %s",
                 error == ETIMEDOUT ? "the GPU has stopped answering requests for them"
                 : error == EBUSY   ? "another program has taken them"
                                    : "the kernel refuses to read them");
}

static bool update(struct gf_panfrost_device *device)
{
    if (!device->path || device->failures_in_a_row == MAX_FAILURES_IN_A_ROW)
        return false;
    int error = gf_descriptor_is_ours(&device->file) ? 0 : turn_on(device);
    if (!error)
        error = dump(device);
    if (error)
        note_failure(device, error);
    else
        add_dump_to_totals(device);
    return !error;
}

bool gf_panfrost_device_read(struct gf_panfrost_device *device, struct gf_panfrost_totals *totals)
{
    lock_devices();
    bool is_updated = update(device);
    *totals = device->totals;
    unlock_devices();
    return is_updated;
}

bool gf_panfrost_owns_descriptor(int fd)
{
    lock_devices();
    const struct gf_panfrost_device *device = devices;
    while (device && device->file.fd != fd)
        device = device->next;
    unlock_devices();
    return device != NULL;
}
