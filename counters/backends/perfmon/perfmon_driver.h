/* GL_AMD_performance_monitor as one context's driver has it: its counters and habits. */
#pragma once

#include "counters/backends/hardware/offer.h"

/* Of one sum. */
#define GF_PERFMON_MAX_TERMS 64

/* A row of perfmon_drivers.tsv. */
struct gf_perfmon_habits {
    const char *renderer_globs;
    const char *variant;
    const char *unusable_glob;
    const char *fix;
    int least_mesa;
    bool shares_slots;
    bool disturbs_frames;
    bool values_are_32_bit;
    bool may_never_clear;
    bool needs_fix_to_start;
};

/* One of the driver's counters, as a part of what is offered. */
struct gf_perfmon_term {
    GLuint group;
    GLuint id;
    GLenum type;
    GLint group_capacity; /* how many of the group can count at once */
    int weight;
};

/* Most offers are the sum of one term. */
struct gf_perfmon_sum {
    size_t first; /* among the driver's terms */
    size_t count;
    int64_t divisor;
};

struct gf_perfmon_driver {
    struct gf_gl *gl;
    const struct gf_perfmon_habits *habits;
    /* Two views of the same counters, in the same order. */
    struct gf_offer *offers;
    struct gf_perfmon_sum *sums;
    size_t count;
    struct gf_perfmon_term *terms;
    size_t term_count;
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

/* Offers a sum of `terms`, whatever its `first` says. False when out of memory. */
bool gf_perfmon_driver_add_sum(struct gf_perfmon_driver *driver, const char *name,
                               struct gf_perfmon_sum sum, const struct gf_perfmon_term *terms);

/* Makes no GL call. */
void gf_perfmon_driver_finish(struct gf_perfmon_driver *driver);

/* Returns a new monitor that is counting, or 0 if the driver refuses the set. */
GLuint gf_perfmon_driver_start(const struct gf_perfmon_driver *driver,
                               const struct gf_perfmon_set *set);

/* Gives an ended monitor's values, in the set's order. False if they are not ready. */
bool gf_perfmon_driver_read(const struct gf_perfmon_driver *driver, GLuint monitor,
                            const struct gf_perfmon_set *set, int64_t *values);
