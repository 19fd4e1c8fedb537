/*
 * Arm's own kernel driver, and what its two counter interfaces have in common. No distribution
 * installs its headers, so these files declare what they use of it. Where a function returns an
 * int, it is 0 or an errno value.
 */
#pragma once

#include <sys/ioctl.h>

#include "counters/backends/mali/mali_device.h"

#define GF_KBASE_NODE "/dev/mali0"
#define GF_KBASE_IOCTL 0x80

/* The major number says which kind of GPU the driver was built for. */
#define GF_KBASE_MAJOR_JOB_MANAGER 11
#define GF_KBASE_MAJOR_CSF 1

struct gf_kbase_version {
    uint16_t major;
    uint16_t minor;
};

/* The older interface, with 32-bit values, and the newer. */
extern const struct gf_mali_interface gf_kbase_vinstr;
extern const struct gf_mali_interface gf_kbase_prfcnt;

/* Whether the context or the machine shows any sign of the driver. */
bool gf_kbase_is_present(const struct gf_gl *gl);

/* Opens the node as a monitor, which submits nothing. Close it either way. */
int gf_kbase_open(struct gf_descriptor *node, struct gf_kbase_version *version);

int gf_kbase_read_registers(const struct gf_descriptor *node, struct gf_mali_registers *registers);

int gf_kbase_call(const struct gf_descriptor *file, unsigned long request, void *argument);

/* Makes the request that returns the link's reader. */
int gf_kbase_open_reader(struct gf_mali_link *link, unsigned long request, void *argument);

/* Adds one sample, and says when it ended by CLOCK_MONOTONIC_RAW. */
typedef int (*gf_kbase_sampler)(struct gf_mali_link *link, struct gf_mali_counts *sums,
                                uint64_t *end_ns);

/* Samples until all that was counted before this call is in. */
int gf_kbase_catch_up(struct gf_mali_link *link, struct gf_mali_counts *sums,
                      gf_kbase_sampler sample);
