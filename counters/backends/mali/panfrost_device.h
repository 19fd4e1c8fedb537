/*
 * The counters of one Panfrost device. The kernel lends them to one open file and clears them at
 * each dump, so all of a process's contexts share that file and the running totals kept here.
 * Thread-safe. Where a function returns an int, it is 0 or an errno value.
 */
#pragma once

#include "counters/backends/mali/mali.h"

struct gf_panfrost_device;

/* Since the device was opened. The arrays are in the order of gf_mali's counters. */
struct gf_panfrost_totals {
    int64_t counts[GF_MALI_MAX_COUNTERS];
    uint32_t overflows[GF_MALI_MAX_COUNTERS];
    int64_t dumps;
    unsigned gaps; /* how many times counts were lost */
};

/* Needs no privilege, and leaves the counters alone. */
int gf_panfrost_read_registers(const char *path, struct gf_mali_registers *registers);

/* Turns the counters on, unless this process has them already. */
int gf_panfrost_device_acquire(struct gf_panfrost_device **device, const char *path,
                               const struct gf_mali *mali);

/* The last user's release hands the counters back to the kernel. Accepts NULL. */
void gf_panfrost_device_release(struct gf_panfrost_device *device);

/* Adds in what the GPU has counted so far, without waiting for its jobs. */
bool gf_panfrost_device_read(struct gf_panfrost_device *device, struct gf_panfrost_totals *totals);

/* Whether the descriptor is one that was opened here, and not the GL driver's. */
bool gf_panfrost_owns_descriptor(int fd);
