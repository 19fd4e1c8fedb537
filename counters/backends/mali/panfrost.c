/* The `panfrost` backend: Mali's counters from the mainline kernel driver. */
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <xf86drm.h>

#include "counters/backends/hardware/drm.h"
#include "counters/backends/mali/kbase_device.h"
#include "counters/backends/mali/mali_source.h"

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

static const struct gf_mali_refusal refusals[] = {
    {ENOSYS, "the kernel keeps Panfrost's counters behind its unstable_ioctls switch",
     "echo Y | sudo tee /sys/module/panfrost/parameters/unstable_ioctls"},
    {EBUSY, "another program is using the GPU's counters",
     "stop the other profiler, such as pps-producer or a second gpuframe"},
    {ETIMEDOUT, "the GPU timed out when asked for its counters",
     "look in dmesg for a GPU fault or reset, then try again"},
    {EACCES, "this user may not open the GPU's device", "sudo usermod -aG render $USER"},
    {0},
};

/* Needs no privilege, and leaves the counters alone. */
static int read_registers(const char *path, struct gf_mali_registers *registers)
{
    uint64_t mem_features = 0;
    const struct {
        uint32_t param;
        uint64_t *value;
    } wanted[] = {
        {PARAM_GPU_PROD_ID, &registers->product},
        {PARAM_SHADER_PRESENT, &registers->shader_present},
        {PARAM_L2_PRESENT, &registers->l2_present},
        {PARAM_L2_FEATURES, &registers->l2_features},
        {PARAM_CORE_FEATURES, &registers->core_features},
        {PARAM_MEM_FEATURES, &mem_features},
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
    registers->l2_slices = ((mem_features >> 8) & 0xf) + 1;
    return error;
}

static int start(struct gf_mali_link *link)
{
    if (!gf_descriptor_open(&link->node, link->path, O_RDWR))
        return errno;
    struct perfcnt_enable request = {.enable = 1};
    int error = -drmCommandWrite(link->node.fd, COMMAND_PERFCNT_ENABLE, &request, sizeof(request));
    return error ? error : gf_mali_link_map(link, link->mali.dump_bytes);
}

/*
 * The GPU clears its counters even if a signal cuts the wait short, so a restarted call would
 * quietly come out low. Hence the mask, and no drmIoctl(), which retries.
 */
static int sample(struct gf_mali_link *link, struct gf_mali_counts *sums)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    uint64_t buffer = (uintptr_t)link->samples;
    int result =
        ioctl(link->node.fd, DRM_IOW(DRM_COMMAND_BASE + COMMAND_PERFCNT_DUMP, uint64_t), &buffer);
    int error = result == 0 ? 0 : errno;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!error)
        gf_mali_add_dump(&link->mali, (const void *)link->samples, sums);
    return error;
}

static const struct gf_mali_interface kernel = {GF_BACKEND_panfrost, start, sample};

static bool refuse_other_driver(const struct gf_gl *gl, const char *kernel_driver,
                                struct gf_setup *setup)
{
    if (strcmp(kernel_driver, "panthor") == 0)
        return gf_setup_refuse(setup, NULL,
                               "this Mali is driven by Panthor, which offers no counters but those "
                               "of the fdinfo backend");
    if (strcmp(kernel_driver, "lima") == 0)
        return gf_setup_refuse(setup, NULL, "this Mali is driven by Lima, which has no counters");
    if (gf_kbase_is_present(gl))
        return gf_setup_refuse(setup, NULL,
                               "this Mali runs under Arm's own kernel driver, which the kbase "
                               "backend reads");
    if (strstr(gl->renderer, "(Panfrost)"))
        return gf_setup_refuse(setup, "check that /proc is mounted; with several Malis, use EGL",
                               "it cannot be told which device renders this context");
    return gf_setup_refuse(setup, NULL, "the context does not render with Panfrost");
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct gf_mali_source *mali = (struct gf_mali_source *)source;
    struct gf_drm_node node = {0};
    if (!gf_drm_find_node(device, &node) || strcmp(node.driver, "panfrost") != 0)
        return refuse_other_driver(device->gl, node.driver, setup);

    struct gf_mali_registers registers = {0};
    int error = read_registers(node.path, &registers);
    if (error)
        return gf_mali_refuse(setup, refusals, error);
    if (!gf_mali_source_init(mali, &registers, device, setup))
        return false;
    error = gf_mali_source_start(mali, &kernel, node.path, setup);
    return !error || gf_mali_refuse(setup, refusals, error);
}

const struct gf_backend gf_panfrost_backend = {
    .size = sizeof(struct gf_mali_source),
    .init = init,
    .begin = gf_mali_source_begin,
    .end = gf_mali_source_end,
    .settle = gf_mali_source_settle,
    .finish = gf_mali_source_finish,
};
