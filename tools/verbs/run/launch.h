/* Starting a program with the library in it, and ending as it did. */
#pragma once

#include "tools/util/cli.h"

/* Adds the library that belongs to this command to LD_PRELOAD, or fails saying where it looked. */
void gf_launch_preload(void);

/* Work to do while the program runs. `tick` returns how long to wait until the next. */
struct gf_launch_ticker {
    int64_t (*tick)(void *data);
    void *data;
};

/*
 * Runs `command` to its end, passing on signals that were meant for it. Returns its wait status.
 * If it cannot be started, exits as a shell would. `ticker` may be NULL.
 */
int gf_launch(char **command, const struct gf_launch_ticker *ticker);

noreturn void gf_launch_exit_like(int wait_status);
