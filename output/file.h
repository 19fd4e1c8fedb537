/*
 * Where the log's bytes go: a regular file, which is locked and can be rotated, or a stream (a
 * pipe, a device, or one of the host's descriptors), which is written as it is. Not thread-safe.
 * The thread must block SIGPIPE and SIGXFSZ.
 *
 * The first failure prints a message and sets `has_failed`; from then on nothing is written.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "preload/descriptor.h"

struct gf_file {
    char path[PATH_MAX];
    struct gf_descriptor descriptor;
    bool is_stream;
    bool awaits_reader; /* a FIFO that could not be opened yet */
    bool has_failed;
    int64_t size;       /* of this part, with what is pending */
    int64_t sent_bytes; /* in all parts */
    char *pending;
    size_t pending_size;
    size_t pending_capacity;
};

/* `file` starts zeroed. `pattern` is GPUFRAME_OUTPUT. */
void gf_file_open(struct gf_file *file, const char *pattern);

/* Adds a line and its newline. False when out of memory. */
bool gf_file_append(struct gf_file *file, const char *line, size_t length);

/* Whether a stream's reader is so far behind that no more should be added. */
bool gf_file_is_backed_up(const struct gf_file *file);

/* Writes what is pending. It waits only briefly for a stream, and may leave some. */
void gf_file_flush(struct gf_file *file);

/* Renames a regular file to NAME.old and starts an empty one. */
void gf_file_rotate(struct gf_file *file);

void gf_file_close(struct gf_file *file);
