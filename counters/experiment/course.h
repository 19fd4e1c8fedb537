/* The course of one trial: setting the bench up, running the variants, and clearing it away. */
#pragma once

#include "counters/experiment/bench.h"

#define GF_FIRST_NS_PER_BYTE 0.5

/* What a context's trials have learnt of its driver. */
struct gf_driver_habits {
    double ns_per_byte; /* to make and fill scratch memory */
    /* The latest price, and the lower of the last two, which no single hitch can have raised. */
    double last_ns_per_byte, sure_ns_per_byte;
    bool executes; /* it has been seen to do the work that it is given */
};

/* Start with the bench's first three members, its turn, and what is known of its times. */
struct gf_course {
    struct gf_bench bench;
    struct gf_driver_habits *habits;
    bool geometry_only;
    bool has_no_budget;
    double allowance_ns;

    unsigned wanted, failed; /* a bit for each enum gf_stall_id */
    unsigned only_partly;    /* likewise: there may be more of these than was found */
    const char *setback;     /* why the first variant that failed did so */
    double weight_left;      /* of the variants that have yet to run */
    bool has_second_half;
};

/* Before and after the real call. Each returns why the whole trial is void, or NULL. */
const char *gf_course_begin(struct gf_course *course);
const char *gf_course_end(struct gf_course *course);
