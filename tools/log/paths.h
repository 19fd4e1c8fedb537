/* The logs that an operand names: itself, or those in it if it is a directory. */
#pragma once

#include "tools/util/cli.h"

struct gf_log_paths {
    const char *operand;
    const char **of; /* In the order of their names, with 2 before 10 */
    size_t count;    /* At least 1 */
};

/*
 * A directory gives its *.jsonl and *.jsonl.gz, and so leaves out the *.old of earlier runs. Exits
 * with the reason if it has none, cannot be listed, or holds `output`. Anything else is for the
 * reader to judge.
 */
void gf_log_paths_init(struct gf_log_paths *paths, const char *operand, const char *output);

/* Returns false, having said so, if `output` is one of the logs. Takes NULL. */
bool gf_output_spares_logs(const char *output, const char *const *paths, size_t path_count);
