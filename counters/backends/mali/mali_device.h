/*
 * The counters of one Mali, through any kernel interface. Each sample clears them, and Panfrost
 * lends them to one open file, so all of a process's contexts share the files and the running
 * totals kept here. Thread-safe. Where a function returns an int, it is 0 or an errno value.
 */
#pragma once

#include "counters/backends/mali/mali.h"
#include "preload/descriptor.h"

/* What an interface holds open. The device closes, and unmaps, whatever has been set. */
struct gf_mali_link {
    struct gf_mali mali;
    const char *path; /* interned; NULL in a forked child, where the counters are the parent's */
    struct gf_descriptor node;
    struct gf_descriptor reader;
    unsigned char *samples; /* mapped */
    size_t mapped_bytes;
    size_t step_bytes; /* from one sample, or one item of a sample, to the next */
};

struct gf_mali_interface {
    enum gf_backend_id backend;
    /* Opens the link and starts counting. */
    int (*start)(struct gf_mali_link *link);
    /* Adds what was counted since the last sample. Any failure but EINTR closes the link. */
    int (*sample)(struct gf_mali_link *link, struct gf_mali_counts *sums);
};

struct gf_mali_device;

/* Since the device was opened. */
struct gf_mali_totals {
    struct gf_mali_counts sums;
    int64_t readings;
    unsigned gaps; /* how many times counts were lost */
};

/* Turns the counters on, unless this process has them already. */
int gf_mali_device_acquire(struct gf_mali_device **device, const struct gf_mali_interface *kernel,
                           const char *path, const struct gf_mali *mali);

/* The last user's release hands the counters back to the kernel. Accepts NULL. */
void gf_mali_device_release(struct gf_mali_device *device);

/* Adds in what the GPU has counted so far, without waiting for its jobs. */
bool gf_mali_device_read(struct gf_mali_device *device, struct gf_mali_totals *totals);

/* Whether the descriptor is a node that was opened here, and not the GL driver's. */
bool gf_mali_owns_descriptor(int fd);

/* Maps the link's samples: the reader's, or with no reader, memory for the kernel to fill. */
int gf_mali_link_map(struct gf_mali_link *link, size_t bytes);
