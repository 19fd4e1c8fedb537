/* Shrinks a target row by row, and makes a PNG of it for the log. */
#pragma once

#include "util/util.h"

struct gf_thumbnail {
    int full_width, full_height;
    int width, height;
    int channels; /* 1 or 3 */
    uint32_t *sums;
};

/* Before the rest. Says on stderr why it fails. Thread-safe. */
bool gf_thumbnails_load_encoder(void);

/* False when out of memory. */
bool gf_thumbnail_init(struct gf_thumbnail *thumbnail, int full_width, int full_height,
                       int channels, int longest_side);
void gf_thumbnail_finish(struct gf_thumbnail *thumbnail);

/* `count` pixels of four bytes, from `x` on in the row that is `y` from the bottom. */
void gf_thumbnail_add_row(struct gf_thumbnail *thumbnail, int x, int y, int count,
                          const uint8_t *rgba);

/* In base64, for the caller to free. NULL when out of memory. */
char *gf_thumbnail_encode(const struct gf_thumbnail *thumbnail);
