/*
 * Steers a running program's tests: reads its log as it grows, and appends to the plan file that
 * the library reads, to start what the findings suggest and to stop what is clear.
 */
#pragma once

#include "tools/analysis/what_if/gains.h"
#include "tools/verbs/run/logs.h"

/* A test in one context of one process. */
struct gf_order {
    int64_t pid;
    uint32_t context;
    struct gf_test test;
    enum {
        GF_ORDER_SUGGESTED,
        GF_ORDER_STARTED,
        GF_ORDER_STOPPED
    } state;
    int64_t frames; /* That its context had when it was last suggested */
    size_t reported_pairs;
};

struct gf_steering {
    struct gf_logs *logs;
    bool follows_findings;
    char *path;
    FILE *plan;
    struct gf_order *orders;
    size_t order_count;
};

/* Sets the program's environment. With no tests, the findings choose. */
void gf_steering_init(struct gf_steering *steering, struct gf_logs *logs,
                      const struct gf_plan *tests);
void gf_steering_finish(struct gf_steering *steering);

/* For a struct gf_launch_ticker. */
int64_t gf_steering_tick(void *data);
