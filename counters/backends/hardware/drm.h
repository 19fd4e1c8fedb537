/* Finds the kernel device that a context renders with, and the process's files on it. */
#pragma once

#include "counters/backends/backend.h"

#define GF_MAX_DRM_FILES 16

struct gf_drm_node {
    char path[256];
    char driver[32];
};

struct gf_drm_file {
    int fd; /* it belongs to someone else, who may close it at any time */
    struct gf_drm_node node;
};

/* Lists the process's open DRM files, up to GF_MAX_DRM_FILES, and returns how many. */
size_t gf_drm_list_files(struct gf_drm_file *files);

bool gf_drm_is_same_gpu(const struct gf_drm_node *one, const struct gf_drm_node *other);

/* False for a software renderer, and where it cannot be told which of several GPUs is at work. */
bool gf_drm_find_node(const struct gf_device *device, struct gf_drm_node *node);
