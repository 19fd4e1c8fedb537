/* A file descriptor in a host that may close it, and reuse its number, at any time. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct gf_descriptor {
    int fd; /* -1 when closed */
    dev_t device;
    ino_t inode;
};

/* Opens close-on-exec, at a number that the host's own files are unlikely to get. Sets errno. */
bool gf_descriptor_open(struct gf_descriptor *descriptor, const char *path, int flags);

/* Like gf_descriptor_open, for a copy of one of the host's descriptors. */
bool gf_descriptor_duplicate(struct gf_descriptor *descriptor, int fd);

/* Notes which file `fd` stands for now. */
bool gf_descriptor_watch(struct gf_descriptor *descriptor, int fd);

/* Whether the number still stands for the file that was opened. */
bool gf_descriptor_is_ours(const struct gf_descriptor *descriptor);

/* Closes the descriptor, unless the number has become the host's. */
void gf_descriptor_close(struct gf_descriptor *descriptor);
