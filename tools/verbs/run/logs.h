/*
 * Finding the logs of one `gpuframe run`. Any descendant of the program may write one, and other
 * runs may share the folder. So each run sets a variable of its own, which its logs record.
 */
#pragma once

#include "tools/util/cli.h"

struct gf_logs {
    char *pattern; /* GPUFRAME_OUTPUT, made absolute */
    char *run_id;
    char **paths; /* Oldest first */
    size_t count;
};

/* Sets the program's environment. Fails if the logs could not be written. */
void gf_logs_init(struct gf_logs *logs);

/* Whether they go to a pipe or a device, where they cannot be read back. */
bool gf_logs_are_streamed(const struct gf_logs *logs);

/* Lists those that there are by now. */
void gf_logs_find(struct gf_logs *logs);

/* For when there are none. */
void gf_logs_explain_silence(const char *program);
