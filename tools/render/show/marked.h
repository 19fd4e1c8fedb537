/* A draw's target with its footprint marked, as a PNG or in a terminal. */
#pragma once

#include "tools/analysis/pictures/place.h"

struct gf_image {
    int width, height;
    uint8_t *bytes; /* From the top; the caller frees them */
};

struct gf_marked {
    struct gf_image colours; /* RGB */
    struct gf_image footprint;
};

/* Returns why it cannot, or NULL. Without a picture of the target, the rest is dark. */
const char *gf_marked_init(struct gf_marked *marked, const struct gf_place *place);
void gf_marked_finish(struct gf_marked *marked);

void gf_marked_write_png(FILE *out, const struct gf_marked *marked);

/* In 256 colours, or else in plain characters. */
void gf_marked_print(FILE *out, const struct gf_marked *marked, int indent, int most_rows,
                     bool has_colour);
