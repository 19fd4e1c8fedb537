/*
 * The one log reader. It streams: memory does not depend on the log's length.
 *
 * It reads plain and gzip files, pipes, logs that are still growing and logs joined together. A
 * damaged line is named on stderr and skipped. docs/reference/sizes.md lists what is refused.
 */
#pragma once

#include "tools/log/line.h"

struct gf_log_damage {
    int64_t lines;      /* How many were skipped */
    int64_t first_line; /* The number of the first */
};

/* Gets each line of a known type, in order. The line is valid until the function returns. */
typedef void gf_line_handler(const struct gf_line *line, void *data);

/*
 * Reads `path`, or standard input for "-". `damage` may be NULL. Returns false, having said why on
 * stderr, if the log is refused; lines may have been handed over by then.
 */
bool gf_log_read(const char *path, gf_line_handler *handle, void *data,
                 struct gf_log_damage *damage);
