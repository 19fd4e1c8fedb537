/*
 * What drm-shim leaves out of the kernel, to be preloaded just before it: a device that /proc
 * names, and performance counters. $TEST_KERNEL is the kernel driver's name. Every job that Mesa
 * submits is announced on stderr, and counts as a fixed amount of work.
 */
#include <dlfcn.h>
#include <drm.h>
#include <errno.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <vc4_drm.h>

#include "util/util.h"

#define EXPORT __attribute__((visibility("default")))
#define DRM_MAJOR 226
#define LEFT_TO_SHIM (-1)

static void *to_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static int announce(void *argument)
{
    (void)argument;
    fputs("kernel: job\n", stderr);
    return LEFT_TO_SHIM;
}

static int accept_request(void *argument)
{
    (void)argument;
    return 0;
}

/* GBM makes no window for a device that cannot export buffers. */
static int get_capability(struct drm_get_cap *request)
{
    request->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
    return request->capability == DRM_CAP_PRIME ? 0 : LEFT_TO_SHIM;
}

/* V3D's swap crashes without a fence. This one has always been signalled. */
static int export_fence(struct drm_syncobj_handle *request)
{
    request->fd = eventfd(1, EFD_CLOEXEC);
    return 0;
}

/* Panfrost. The shim's GPU has four cores and one L2 slice. libdrm installs no header for it. */

enum {
    PARAM_L2_PRESENT = 4,
    PARAM_L2_FEATURES = 8,
    PARAM_CORE_FEATURES = 9,
    NEEDS_FRAGMENT_SLOT = 1,
    BLOCK_WORDS = 64,
    FIRST_CORE_BLOCK = 3,
    CORES = 4,
    /* Words of the job manager's block, and one of a Bifrost core's. */
    GPU_ACTIVE = 6,
    JS0_JOBS = 8,
    JS1_JOBS = 16,
    EXEC_INSTR_STARVING = 30,
    CYCLES_PER_JOB = 1000,
    STARVING_PER_FRAGMENT_JOB = 500,
};

struct panfrost_param {
    uint32_t param, pad;
    uint64_t value;
};

struct panfrost_submit {
    uint64_t chain, in_syncs;
    uint32_t in_sync_count, out_sync;
    uint64_t buffers;
    uint32_t buffer_count, requirements;
};

static atomic_uint fragment_jobs, other_jobs; /* since the last dump */

static int panfrost_get_param(void *argument)
{
    static const uint64_t values[] = {
        [PARAM_L2_PRESENT] = 1, [PARAM_L2_FEATURES] = 0x07120206, [PARAM_CORE_FEATURES] = 2};
    struct panfrost_param *request = argument;
    if (request->param >= GF_COUNT(values) || !values[request->param])
        return LEFT_TO_SHIM;
    request->value = values[request->param];
    return 0;
}

static int panfrost_submit(void *argument)
{
    const struct panfrost_submit *submit = argument;
    ++*(submit->requirements & NEEDS_FRAGMENT_SLOT ? &fragment_jobs : &other_jobs);
    return announce(argument);
}

static int panfrost_dump(void *argument)
{
    uint32_t(*blocks)[BLOCK_WORDS] = to_pointer(*(const uint64_t *)argument);
    memset(blocks, 0, (FIRST_CORE_BLOCK + CORES) * sizeof(*blocks));
    blocks[0][JS0_JOBS] = atomic_exchange(&fragment_jobs, 0);
    blocks[0][JS1_JOBS] = atomic_exchange(&other_jobs, 0);
    blocks[0][GPU_ACTIVE] = CYCLES_PER_JOB * (blocks[0][JS0_JOBS] + blocks[0][JS1_JOBS]);
    for (int core = 0; core < CORES; core++)
        blocks[FIRST_CORE_BLOCK + core][EXEC_INSTR_STARVING] =
            STARVING_PER_FRAGMENT_JOB * blocks[0][JS0_JOBS];
    return 0;
}

/* V3D and VC4, whose monitors have one layout. Nothing is executed, so they count nothing. */

enum {
    V3D_PARAM_CORE0_IDENT0 = 4,
    V3D_PARAM_CORE0_IDENT1 = 5,
    MAX_MONITORS = 1024,
};

static uint32_t monitor_sizes[MAX_MONITORS], last_monitor;

static int v3d_get_param(void *argument)
{
    struct drm_vc4_get_param *request = argument;
    bool is_version =
        request->param == V3D_PARAM_CORE0_IDENT0 || request->param == V3D_PARAM_CORE0_IDENT1;
    if (!is_version || !getenv("TEST_V3D_71"))
        return LEFT_TO_SHIM;
    request->value = request->param == V3D_PARAM_CORE0_IDENT0 ? 0x07443356 : 0x81001441;
    return 0;
}

static int vc4_get_param(void *argument)
{
    struct drm_vc4_get_param *request = argument;
    request->value = 1;
    return request->param == DRM_VC4_PARAM_SUPPORTS_PERFMON ? 0 : LEFT_TO_SHIM;
}

static int vc4_submit(void *argument)
{
    static uint64_t last_job;
    announce(argument);
    ((struct drm_vc4_submit_cl *)argument)->seqno = ++last_job;
    return 0;
}

static int create_monitor(void *argument)
{
    struct drm_vc4_perfmon_create *request = argument;
    request->id = ++last_monitor;
    monitor_sizes[request->id % MAX_MONITORS] = request->ncounters;
    return request->ncounters ? 0 : EINVAL;
}

static int read_monitor(void *argument)
{
    const struct drm_vc4_perfmon_get_values *request = argument;
    memset(to_pointer(request->values_ptr), 0,
           monitor_sizes[request->id % MAX_MONITORS] * sizeof(uint64_t));
    return 0;
}

/* A handler returns 0, an errno value or LEFT_TO_SHIM. */
static const struct {
    const char *driver;
    unsigned command;
    int (*handle)(void *argument);
} handlers[] = {
    {"panfrost", 0x00, panfrost_submit},
    {"panfrost", 0x04, panfrost_get_param},
    {"panfrost", 0x07, panfrost_dump},
    {"panthor", 0x09, announce},
    {"msm", 0x06, announce},
    {"v3d", 0x00, announce},
    {"v3d", 0x04, v3d_get_param},
    {"v3d", 0x07, accept_request},
    {"v3d", 0x08, create_monitor},
    {"v3d", 0x09, accept_request},
    {"v3d", 0x0a, read_monitor},
    {"vc4", DRM_VC4_SUBMIT_CL, vc4_submit},
    {"vc4", DRM_VC4_WAIT_SEQNO, accept_request},
    {"vc4", DRM_VC4_WAIT_BO, accept_request},
    {"vc4", DRM_VC4_GET_PARAM, vc4_get_param},
    {"vc4", DRM_VC4_PERFMON_CREATE, create_monitor},
    {"vc4", DRM_VC4_PERFMON_DESTROY, accept_request},
    {"vc4", DRM_VC4_PERFMON_GET_VALUES, read_monitor},
    {"nouveau", 0x41, announce},
    {"amdgpu", 0x04, announce},
};

static int handle(unsigned long request, void *argument)
{
    const char *driver = getenv("TEST_KERNEL");
    if ((uint32_t)request == DRM_IOCTL_GET_CAP)
        return get_capability(argument);
    if (_IOC_TYPE(request) == DRM_IOCTL_BASE &&
        _IOC_NR(request) == _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD))
        return export_fence(argument);
    for (size_t i = 0; driver && i < GF_COUNT(handlers); i++) {
        if (_IOC_TYPE(request) == DRM_IOCTL_BASE && strcmp(handlers[i].driver, driver) == 0 &&
            _IOC_NR(request) == DRM_COMMAND_BASE + handlers[i].command)
            return handlers[i].handle(argument);
    }
    return LEFT_TO_SHIM;
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    int error = handle(request, argument);
    if (error == LEFT_TO_SHIM)
        return ((__typeof__(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

/* The shim's descriptors are really /dev/null's, and only its fstat() says otherwise. */
EXPORT ssize_t readlinkat(int fd, const char *path, char *buf, size_t len)
{
    struct stat file;
    char *rest = NULL;
    long number = strtol(path, &rest, 10);
    if (!*rest && fstat((int)number, &file) == 0 && S_ISCHR(file.st_mode) &&
        major(file.st_rdev) == DRM_MAJOR)
        return snprintf(buf, len, "/dev/dri/renderD%u", minor(file.st_rdev));
    return ((__typeof__(&readlinkat))dlsym(RTLD_NEXT, "readlinkat"))(fd, path, buf, len);
}
