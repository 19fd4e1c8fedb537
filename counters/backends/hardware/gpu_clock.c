#include "counters/backends/hardware/gpu_clock.h"

#include <glob.h>

#include "preload/kernel_text.h"

#define HZ_PER_MHZ 1000000

/* msm's node is the display controller's, and the GPU is a device apart. */
#define ADRENO_DEVICE_GLOB "/sys/bus/platform/drivers/adreno/*"

/* Below the device's folder. Intel's `cur` files give only the clock that was asked for. */
static const struct {
    const char *path_glob;
    int64_t unit_hz;
} clock_files[] = {
    {"devfreq/*/cur_freq", 1},                 /* GPUs in a system on a chip */
    {"drm/card*/gt_act_freq_mhz", HZ_PER_MHZ}, /* i915 */
    {"tile0/gt0/freq0/act_freq", HZ_PER_MHZ},  /* xe */
    {"hwmon/hwmon*/freq1_input", 1},           /* amdgpu */
};

bool gf_gpu_clock_init_in(struct gf_gpu_clock *clock, const char *folder_glob)
{
    *clock = (struct gf_gpu_clock){0};
    for (size_t i = 0; i < GF_COUNT(clock_files) && !*clock->path; i++) {
        char pattern[sizeof(clock->path)];
        snprintf(pattern, sizeof(pattern), "%s/%s", folder_glob, clock_files[i].path_glob);
        glob_t found;
        if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0)
            continue;
        snprintf(clock->path, sizeof(clock->path), "%s", found.gl_pathv[0]);
        clock->unit_hz = clock_files[i].unit_hz;
        globfree(&found);
    }
    return *clock->path != '\0';
}

bool gf_gpu_clock_init(struct gf_gpu_clock *clock, const struct gf_drm_node *node)
{
    char folder[sizeof("/sys/class/drm//device") + sizeof(node->path)];
    snprintf(folder, sizeof(folder), "/sys/class/drm%s/device", strrchr(node->path, '/'));
    return gf_gpu_clock_init_in(clock, folder) ||
           (strcmp(node->driver, "msm") == 0 && gf_gpu_clock_init_in(clock, ADRENO_DEVICE_GLOB));
}

int64_t gf_gpu_clock_hz(const struct gf_gpu_clock *clock)
{
    char text[16];
    if (!*clock->path || !gf_read_kernel_text(clock->path, text, sizeof(text)))
        return GF_ABSENT;
    int64_t hz;
    bool overflow = __builtin_mul_overflow(strtoll(text, NULL, 10), clock->unit_hz, &hz);
    return !overflow && hz > 0 ? hz : GF_ABSENT;
}
