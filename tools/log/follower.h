/* Reads the lines that a log has gained, and goes on in the next part when it is rotated. */
#pragma once

#include "tools/log/line.h"

/* Gets each sound line of a known type, and its text with the newline. */
typedef void gf_follower_handler(const struct gf_line *line, const char *text, size_t size,
                                 void *data);

/* NULL, having said why, unless it is a file that can be read. */
struct gf_follower *gf_follower_create(const char *path);
void gf_follower_destroy(struct gf_follower *follower);

/* Far from the end of a long log, it passes over what frames are made of. False if it is no log. */
bool gf_follower_poll(struct gf_follower *follower, gf_follower_handler *handle, void *data);
