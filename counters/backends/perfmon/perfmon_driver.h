/* GL_AMD_performance_monitor as one context's driver has it: its counters and habits. */
#pragma once

#include "counters/backends/hardware/offer.h"

/* A row of perfmon_drivers.tsv. */
struct gf_perfmon_habits {
    const char *renderer_glob;
    const char *variant;
    const char *unusable_glob;
    const char *fix;
    bool shares_slots;
    bool values_are_32_bit;
};

struct gf_perfmon_counter {
    GLuint group;
    GLuint id;
    GLenum type;
    GLint group_capacity; /* how many of the group can count at once */
};

struct gf_perfmon_driver {
    struct gf_gl *gl;
    const struct gf_perfmon_habits *habits;
    /* Two views of the same counters, in the same order. */
    struct gf_offer *offers;
    struct gf_perfmon_counter *counters;
    size_t count;
};

/* Counters that are recorded together, by their place in the driver's arrays. */
struct gf_perfmon_set {
    uint16_t members[GF_MAX_COUNTERS];
    size_t count;
};

const struct gf_perfmon_habits *gf_perfmon_habits_of(const char *renderer);

/* All that follows makes GL calls that may fail, so it needs a guard around it. */

/* False when out of memory. Finish it either way. */
bool gf_perfmon_driver_init(struct gf_perfmon_driver *driver, struct gf_gl *gl);

/* Makes no GL call. */
void gf_perfmon_driver_finish(struct gf_perfmon_driver *driver);

/* Returns a new monitor that is counting, or 0 if the driver refuses the set. */
GLuint gf_perfmon_driver_start(const struct gf_perfmon_driver *driver,
                               const struct gf_perfmon_set *set);

/* Puts an ended monitor's values in a sample's counts. False if they are not ready. */
bool gf_perfmon_driver_read(const struct gf_perfmon_driver *driver, GLuint monitor,
                            const struct gf_perfmon_set *set, int64_t *counts);
