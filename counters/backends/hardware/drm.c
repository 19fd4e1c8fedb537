#include "counters/backends/hardware/drm.h"

#include <dirent.h>
#include <fnmatch.h>
#include <unistd.h>
#include <xf86drm.h>

#include "counters/backends/hardware/offer.h"

/* A process often has a display controller open as well, and may have a second GPU. */
static const struct {
    const char *renderer_glob;
    const char *kernel_drivers;
} renderers[] = {
    {"*Mali*", "panfrost panthor lima"},
    {"*Intel*", "i915 xe"},
    {"*AMD*", "amdgpu radeon"},
    {"*Adreno*", "msm"},
    {"FD[0-9]*", "msm"},
    {"VC4 *", "vc4"},
    {"*V3D *", "v3d"},
    {"Vivante *", "etnaviv"},
    {"NV[0-9A-F]*", "nouveau"},
};

static bool describe_file(int descriptors, const char *number, struct gf_drm_file *file)
{
    *file = (struct gf_drm_file){.fd = (int)strtol(number, NULL, 10)};
    if (readlinkat(descriptors, number, file->node.path, sizeof(file->node.path) - 1) < 0 ||
        !strstr(file->node.path, DRM_DIR_NAME "/"))
        return false;
    drmVersionPtr version = drmGetVersion(file->fd);
    if (!version)
        return false;
    snprintf(file->node.driver, sizeof(file->node.driver), "%s", version->name);
    drmFreeVersion(version);
    return true;
}

size_t gf_drm_list_files(struct gf_drm_file *files)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return 0;
    size_t count = 0;
    for (struct dirent *entry; count < GF_MAX_DRM_FILES && (entry = readdir(descriptors));)
        count += describe_file(dirfd(descriptors), entry->d_name, &files[count]);
    closedir(descriptors);
    return count;
}

static bool is_render_node(const struct gf_drm_node *node)
{
    return strstr(node->path, "/" DRM_RENDER_MINOR_NAME) != NULL;
}

/* A GPU has a primary node too, so only two render nodes prove two GPUs. */
bool gf_drm_is_same_gpu(const struct gf_drm_node *one, const struct gf_drm_node *other)
{
    if (is_render_node(one) && is_render_node(other))
        return strcmp(one->path, other->path) == 0;
    return strcmp(one->driver, other->driver) == 0;
}

static bool could_render(const struct gf_drm_node *node, const char *renderer)
{
    for (size_t i = 0; i < GF_COUNT(renderers); i++) {
        if (fnmatch(renderers[i].renderer_glob, renderer, 0) == 0)
            return gf_words_include(renderers[i].kernel_drivers, node->driver);
    }
    return false;
}

/* Where a display controller drives the screen, EGL may name that device or none. */
bool gf_drm_find_node(const struct gf_device *device, struct gf_drm_node *node)
{
    struct gf_drm_file files[GF_MAX_DRM_FILES];
    size_t count = device->quirks.software ? 0 : gf_drm_list_files(files);
    const struct gf_drm_node *named = NULL;
    const struct gf_drm_node *likely = NULL;
    bool is_ambiguous = false;

    for (size_t i = 0; i < count; i++) {
        const struct gf_drm_node *candidate = &files[i].node;
        if (device->render_node && strcmp(candidate->path, device->render_node) == 0)
            named = candidate;
        if (!could_render(candidate, device->gl->renderer))
            continue;
        is_ambiguous |= likely && !gf_drm_is_same_gpu(likely, candidate);
        if (!likely || is_render_node(candidate))
            likely = candidate;
    }
    bool trusts_name = named && (!likely || could_render(named, device->gl->renderer));
    const struct gf_drm_node *found = trusts_name ? named : is_ambiguous ? NULL : likely;
    if (found)
        *node = *found;
    return found != NULL;
}
