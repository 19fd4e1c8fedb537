#include "counters/capture/contents.h"

#define MAX_REMEMBERED 4096
/* A first look is at this many stretches of this many bytes. A match is then checked in full. */
#define SAMPLES 16
#define SAMPLE_BYTES 256
#define SURE_MATCHES 3

struct place {
    uint64_t sample_hash, whole_hash;
    int matches;      /* in a row */
    uint32_t changes; /* its object's, when it was last written */
};

struct object {
    uint32_t unseen_writes; /* after each, its places start afresh */
    uint32_t changes;
    uint32_t mipmap_builds;
    bool has_fresh_mipmaps;
};

void gf_contents_init(struct gf_contents *contents)
{
    *contents = (struct gf_contents){GF_MAP_OF(struct place), GF_MAP_OF(struct object)};
}

void gf_contents_forget(struct gf_contents *contents)
{
    gf_map_clear(&contents->places);
    gf_map_clear(&contents->objects);
}

static uint64_t hash_sample(struct gf_rows rows)
{
    uint64_t hash = gf_hash_number(gf_hash_number(GF_HASH_SEED, rows.bytes), rows.count);
    int64_t bytes = GF_MIN(rows.bytes, SAMPLE_BYTES);
    for (int64_t i = 0; i < SAMPLES; i++) {
        int64_t row = (2 * i + 1) * rows.count / (2 * (int64_t)SAMPLES);
        hash = gf_hash_stretch(
            hash, rows.first + row * rows.stride + (rows.bytes - bytes) * i / SAMPLES, bytes);
    }
    return hash;
}

/* Reading all of a large upload takes as long as making it, so that stops once it is sure. */
static enum gf_content compare(struct place *place, struct gf_rows rows)
{
    struct place last = *place;
    bool is_small = rows.bytes * rows.count <= (int64_t)SAMPLES * SAMPLE_BYTES;
    uint64_t sample_hash = hash_sample(rows);
    bool looks_same = sample_hash == last.sample_hash;
    if (looks_same && !is_small && last.matches == SURE_MATCHES)
        return GF_CONTENT_UNKNOWN;
    *place = (struct place){sample_hash, is_small || looks_same ? gf_rows_hash(rows) : 0};
    if (!last.sample_hash || (looks_same && !last.whole_hash))
        return GF_CONTENT_UNKNOWN;
    if (!looks_same || place->whole_hash != last.whole_hash)
        return GF_CONTENT_CHANGED;
    place->matches = last.matches + 1;
    return GF_CONTENT_SAME;
}

static struct object *object_of(struct gf_contents *contents, GLenum kind, GLuint name)
{
    if (!name || gf_is_exposed(kind, name))
        return NULL;
    return gf_map_insert_within(&contents->objects, (uint64_t)kind << 32 | name, MAX_REMEMBERED);
}

enum gf_content gf_contents_note_upload(struct gf_contents *contents, const struct gf_gl *gl,
                                        const struct gf_write *write, int64_t bytes)
{
    struct object *object = object_of(contents, write->kind, write->name);
    if (!object)
        return GF_CONTENT_UNKNOWN;
    struct gf_rows rows = gf_write_rows(gl, write, bytes);
    bool is_seen = rows.bytes > 0 && rows.count > 0;
    object->unseen_writes += !is_seen && bytes > 0;

    uint64_t key = gf_hash_bytes(GF_HASH_SEED, write->place, sizeof(write->place));
    key = gf_hash_number(gf_hash_number(key, write->name), write->kind ^ write->target << 16);
    key = gf_hash_number(key, object->unseen_writes);
    struct place *place =
        is_seen ? gf_map_insert_within(&contents->places, key, MAX_REMEMBERED) : NULL;
    object->has_fresh_mipmaps = false;
    if (!place)
        return GF_CONTENT_UNKNOWN;
    /* A change at another place may have overlapped this one. */
    bool is_intact = place->changes == object->changes;
    enum gf_content content = compare(place, rows);
    object->changes += content == GF_CONTENT_CHANGED;
    place->changes = object->changes;
    return content == GF_CONTENT_SAME && !is_intact ? GF_CONTENT_UNKNOWN : content;
}

enum gf_content gf_contents_note_mipmaps(struct gf_contents *contents, GLuint texture)
{
    struct object *object = object_of(contents, GL_TEXTURE, texture);
    if (!object)
        return GF_CONTENT_UNKNOWN;
    bool was_fresh = object->has_fresh_mipmaps;
    object->has_fresh_mipmaps = true;
    if (!object->mipmap_builds++)
        return GF_CONTENT_UNKNOWN;
    return was_fresh ? GF_CONTENT_SAME : GF_CONTENT_CHANGED;
}
