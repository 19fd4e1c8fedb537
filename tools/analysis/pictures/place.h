/* Where one draw lands, from a log's `picture` lines. */
#pragma once

#include "tools/analysis/profile/profile.h"

struct gf_place {
    struct gf_picture_record footprint; /* `context` is 0 if it has none. Its `box` is NULL. */
    int64_t box[4];
    char *target_png; /* Of the same frame and pass, or NULL */

    /* The context's latest picture of a frame, which comes before the footprints on it. */
    char *frame_png;
    int64_t frame;
};

/* Start with `id` set. */
struct gf_places {
    uint32_t id;
    struct gf_map by_context;
    size_t bytes;
    bool has_pictures;
};

/* A profile's observer. It keeps each context's latest footprint that has pixels, if any has. */
void gf_places_add(const struct gf_line *line, void *data);
void gf_places_finish(struct gf_places *places);

/* NULL if the draw has no footprint there. */
const struct gf_place *gf_places_find(const struct gf_places *places,
                                      const struct gf_context *context);
