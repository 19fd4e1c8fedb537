#include "tools/analysis/pictures/place.h"

#define MAX_CONTEXTS 4096
#define MAX_BYTES ((size_t)128 << 20)

static uint64_t key_of(uint32_t run, uint32_t context)
{
    return (uint64_t)run << 32 | context;
}

static void replace(struct gf_places *places, char **kept, const char *text)
{
    places->bytes -= *kept ? strlen(*kept) : 0;
    free(*kept);
    *kept = places->bytes < MAX_BYTES ? gf_copy(text) : NULL;
    places->bytes += *kept ? strlen(*kept) : 0;
}

static void keep_footprint(struct gf_places *places, struct gf_place *place,
                           const struct gf_picture_record *picture)
{
    char *png = (char *)place->footprint.png, *skipped = (char *)place->footprint.skipped;
    bool is_on_frame = picture->pass == GF_ABSENT && place->frame == picture->frame;
    replace(places, &png, picture->png);
    replace(places, &skipped, picture->skipped);
    replace(places, &place->target_png, is_on_frame ? place->frame_png : NULL);
    for (size_t i = 0; i < picture->box_count; i++)
        place->box[i] = picture->box[i];
    place->footprint = *picture;
    place->footprint.box = NULL;
    place->footprint.png = png;
    place->footprint.skipped = skipped;
}

void gf_places_add(const struct gf_line *line, void *data)
{
    struct gf_places *places = data;
    const struct gf_picture_record *picture = &line->picture;
    if (line->type != GF_LINE_PICTURE)
        return;
    places->has_pictures = true;
    places->by_context.value_size = sizeof(struct gf_place);
    struct gf_place *place = gf_map_insert_within(
        &places->by_context, key_of(line->run_serial, picture->context), MAX_CONTEXTS);
    if (!place)
        return;
    const struct gf_picture_record *known = &place->footprint;
    if (picture->id) {
        if (picture->id == places->id && (picture->box_count || !known->box_count))
            keep_footprint(places, place, picture);
    } else if (picture->pass == GF_ABSENT) {
        replace(places, &place->frame_png, picture->png);
        place->frame = picture->frame;
    } else if (known->context && known->frame == picture->frame && known->pass == picture->pass) {
        replace(places, &place->target_png, picture->png);
    }
}

void gf_places_finish(struct gf_places *places)
{
    size_t cursor = 0;
    for (struct gf_place *place; (place = gf_map_next(&places->by_context, &cursor));) {
        free((char *)place->footprint.png);
        free((char *)place->footprint.skipped);
        free(place->target_png);
        free(place->frame_png);
    }
    gf_map_clear(&places->by_context);
}

const struct gf_place *gf_places_find(const struct gf_places *places,
                                      const struct gf_context *context)
{
    const struct gf_place *place =
        gf_map_find(&places->by_context, key_of(context->run->serial, context->serial));
    return place && place->footprint.context ? place : NULL;
}
