/* The `kbase` backend: Mali's counters from Arm's own kernel driver. */
#include <unistd.h>

#include "counters/backends/hardware/gpu_clock.h"
#include "counters/backends/mali/kbase_device.h"
#include "counters/backends/mali/mali_source.h"
#include "preload/host_state.h"

#define SYSFS_DEVICE "/sys/class/misc/mali0/device"

/* The first minor versions without vinstr. It also cuts longer blocks down to this many words. */
#define JOB_MANAGER_WITHOUT_VINSTR 40
#define CSF_WITHOUT_VINSTR 21
#define VINSTR_BLOCK_WORDS 64

/* Before that release, a sample of a CSF GPU that has just gone idle races with its power-down. */
#define RELEASE_WITHOUT_PAUSE 54
#define PAUSE_NS (3 * GF_NS_PER_MS)
/* No work can be submitted and finished in less. */
#define SHORTEST_JOB_NS (100 * GF_NS_PER_US)

struct kbase {
    struct gf_mali_source mali;
    bool needs_pause;
    int64_t settled_ns;
    struct gf_gpu_clock clock;
    int64_t clock_hz;
    int64_t clock_frame; /* in which it was read */
};

static const struct gf_mali_refusal refusals[] = {
    {ENOENT, "there is no " GF_KBASE_NODE,
     "in a container, pass that device in; a Mali-400 or 450 has none"},
    {EACCES, "this user may not use " GF_KBASE_NODE,
     "join the group that owns it, or have the security policy allow it"},
    {EPERM, "the kernel does not let this program read the counters",
     "look in dmesg for a denial by the security policy"},
    {EPROTONOSUPPORT, "this version of Arm's kernel driver is unknown",
     "use release r21 of the driver, or a later one"},
    {ENOTTY, "this build of Arm's kernel driver lacks the counter interface of its version",
     "use a kernel that has Arm's counter interfaces built in"},
    {ENODATA, "the kernel was built for another set of counters",
     "use a kernel without CONFIG_MALI_PRFCNT_SET_SECONDARY or _TERTIARY"},
    {EPROTO, "the kernel does not describe the GPU or lay out its counters as Arm's driver does",
     "report it, with the output of `gpuframe doctor` and `uname -a`"},
    {0},
};

static bool renders_with_mali(const struct gf_gl *gl)
{
    return strstr(gl->renderer, "Mali") || strstr(gl->renderer, "Immortalis");
}

static int examine(struct gf_kbase_version *version, struct gf_mali_registers *registers)
{
    struct gf_descriptor node;
    int error = gf_kbase_open(&node, version);
    if (!error)
        error = gf_kbase_read_registers(&node, registers);
    gf_descriptor_close(&node);
    return error;
}

/* Where there are both, Arm's own tools use the older. */
static const struct gf_mali_interface *interface_for(struct gf_kbase_version version,
                                                     const struct gf_mali_model *model)
{
    int without_vinstr =
        version.major == GF_KBASE_MAJOR_CSF ? CSF_WITHOUT_VINSTR : JOB_MANAGER_WITHOUT_VINSTR;
    return version.minor < without_vinstr && model->block_words == VINSTR_BLOCK_WORDS
               ? &gf_kbase_vinstr
               : &gf_kbase_prfcnt;
}

/* From a GL version such as "OpenGL ES 3.2 v1.r38p1-01eac0". 0 if it does not say. */
static long driver_release(const struct gf_gl *gl)
{
    const char *release = strstr(gl->version_text, " v1.r");
    return release ? strtol(release + strlen(" v1.r"), NULL, 10) : 0;
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct kbase *kbase = (struct kbase *)source;
    if (!gf_kbase_is_present(device->gl))
        return gf_setup_refuse(setup, NULL, "there is no Mali under Arm's own kernel driver");
    if (!renders_with_mali(device->gl))
        return gf_setup_refuse(setup, "run the program with the board's libmali",
                               "the context does not render with the Mali at " GF_KBASE_NODE);

    struct gf_kbase_version version;
    struct gf_mali_registers registers = {0};
    int error = examine(&version, &registers);
    if (error)
        return gf_mali_refuse(setup, refusals, error);
    if (!gf_mali_source_init(&kbase->mali, &registers, device, setup))
        return false;
    const struct gf_mali_model *model = kbase->mali.mali.model;
    error = gf_mali_source_start(&kbase->mali, interface_for(version, model), GF_KBASE_NODE, setup);
    if (error)
        return gf_mali_refuse(setup, refusals, error);

    kbase->needs_pause =
        gf_mali_is_csf(model) && driver_release(device->gl) < RELEASE_WITHOUT_PAUSE;
    if (kbase->needs_pause)
        gf_setup_caveat(setup, "this driver needs a pause of 3 ms for each draw that is measured");
    gf_gpu_clock_init_in(&kbase->clock, SYSFS_DEVICE);
    kbase->clock_frame = GF_ABSENT;
    return true;
}

static void pause_for_power_down(void)
{
    struct gf_host_state host = gf_host_state_save();
    int64_t end_ns = gf_now_ns() + PAUSE_NS;
    for (int64_t left_ns = PAUSE_NS; left_ns > 0; left_ns = end_ns - gf_now_ns())
        usleep(left_ns / GF_NS_PER_US + 1);
    gf_host_state_restore(host);
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    struct kbase *kbase = (struct kbase *)source;
    if (span->isolated && kbase->needs_pause && gf_now_ns() - kbase->settled_ns >= SHORTEST_JOB_NS)
        pause_for_power_down();
    gf_mali_source_begin(source, span);
}

static void end(struct gf_source *source, struct gf_span *span)
{
    struct kbase *kbase = (struct kbase *)source;
    gf_mali_source_end(source, span);
    if (kbase->clock_frame != span->frame)
        kbase->clock_hz = gf_gpu_clock_hz(&kbase->clock);
    kbase->clock_frame = span->frame;
    span->sample.gpu_hz = kbase->clock_hz;
}

static void settle(struct gf_source *source, struct gf_span *span)
{
    struct kbase *kbase = (struct kbase *)source;
    if (kbase->needs_pause)
        pause_for_power_down();
    gf_mali_source_settle(source, span);
    kbase->settled_ns = gf_now_ns();
}

const struct gf_backend gf_kbase_backend = {
    .size = sizeof(struct kbase),
    .init = init,
    .begin = begin,
    .end = end,
    .settle = settle,
    .finish = gf_mali_source_finish,
};
