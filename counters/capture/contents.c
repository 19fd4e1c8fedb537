#include "counters/capture/contents.h"

#include <stdatomic.h>

#include "counters/gl/formats.h"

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

/* By name, modulo the size, and for all contexts. A collision only hides a finding. */
static atomic_bool exposed[2][4096];

static atomic_bool *exposure_of(GLenum kind, GLuint name)
{
    return &exposed[kind == GL_TEXTURE][name % GF_COUNT(exposed[0])];
}

void gf_contents_expose(GLenum kind, GLuint name)
{
    atomic_store_explicit(exposure_of(kind, name), true, memory_order_relaxed);
}

void gf_contents_init(struct gf_contents *contents)
{
    *contents = (struct gf_contents){GF_MAP_OF(struct place), GF_MAP_OF(struct object)};
}

void gf_contents_forget(struct gf_contents *contents)
{
    gf_map_clear(&contents->places);
    gf_map_clear(&contents->objects);
}

GLuint gf_write_object(const struct gf_gl *gl, const struct gf_write *write)
{
    static const GLenum bindings[][2] = {
#define TEXTURE(name) {GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name}
#define BUFFER(name)                                                                               \
    {                                                                                              \
        GL_##name##_BUFFER, GL_##name##_BUFFER_BINDING                                             \
    }
        TEXTURE(1D),
        TEXTURE(2D),
        TEXTURE(3D),
        TEXTURE(1D_ARRAY),
        TEXTURE(2D_ARRAY),
        TEXTURE(RECTANGLE),
        TEXTURE(CUBE_MAP),
        TEXTURE(CUBE_MAP_ARRAY),
        BUFFER(ARRAY),
        BUFFER(ELEMENT_ARRAY),
        BUFFER(UNIFORM),
        BUFFER(SHADER_STORAGE),
        BUFFER(TEXTURE),
        BUFFER(PIXEL_PACK),
        BUFFER(PIXEL_UNPACK),
        BUFFER(COPY_READ),
        BUFFER(COPY_WRITE),
        BUFFER(DRAW_INDIRECT),
        BUFFER(DISPATCH_INDIRECT),
        BUFFER(TRANSFORM_FEEDBACK),
        BUFFER(ATOMIC_COUNTER),
        BUFFER(QUERY),
    };
    bool is_face = write->target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X &&
                   write->target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    for (size_t i = 0; !write->name && i < GF_COUNT(bindings); i++) {
        if (bindings[i][0] == (is_face ? GL_TEXTURE_CUBE_MAP : write->target))
            return gf_gl_integer(gl, bindings[i][1]);
    }
    return write->name;
}

/* The host's bytes. What lies between two rows may be another program's, or not mapped at all. */
struct rows {
    const unsigned char *first;
    int64_t bytes, stride, count;
};

static struct rows rows_of(const struct gf_gl *gl, const struct gf_write *write, int64_t bytes)
{
    /* Extensions bring these settings to older versions. Asking is the way to know, if that is
     * safe. */
    bool may_ask = !gl->is_no_error || gl->has[GF_GL_VERSION_3];
    if (!write->data || (write->kind == GL_TEXTURE &&
                         (!may_ask || gf_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING))))
        return (struct rows){0};
    if (!write->format)
        return (struct rows){write->data, bytes, bytes, 1};
    if (gf_gl_integer(gl, GL_UNPACK_IMAGE_HEIGHT) || gf_gl_integer(gl, GL_UNPACK_SKIP_IMAGES))
        return (struct rows){0};

    int64_t pixel_bytes = gf_pixel_bytes(write->format, write->type);
    int64_t length = gf_gl_integer(gl, GL_UNPACK_ROW_LENGTH);
    int64_t alignment = GF_MAX(gf_gl_integer(gl, GL_UNPACK_ALIGNMENT), 1);
    int64_t stride = (length ? length : write->size[0]) * pixel_bytes;
    stride = (stride + alignment - 1) / alignment * alignment;
    int64_t skipped = gf_gl_integer(gl, GL_UNPACK_SKIP_PIXELS) * pixel_bytes +
                      gf_gl_integer(gl, GL_UNPACK_SKIP_ROWS) * stride;
    return (struct rows){(const unsigned char *)write->data + skipped, write->size[0] * pixel_bytes,
                         stride, (int64_t)write->size[1] * write->size[2]};
}

/* Four words at a time, so that it keeps up with memory. */
static uint64_t hash_stretch(uint64_t hash, const unsigned char *bytes, int64_t count)
{
    uint64_t lanes[4] = {hash, hash, hash, hash}, words[4];
    for (; count >= (int64_t)sizeof(words); bytes += sizeof(words), count -= sizeof(words)) {
        memcpy(words, bytes, sizeof(words));
        for (size_t i = 0; i < GF_COUNT(lanes); i++)
            lanes[i] = gf_hash_number(lanes[i], words[i]);
    }
    for (size_t i = 0; i < GF_COUNT(lanes); i++)
        hash = gf_hash_number(hash, lanes[i]);
    return gf_hash_bytes(hash, bytes, count);
}

static uint64_t hash_whole(struct rows rows)
{
    uint64_t hash = GF_HASH_SEED;
    for (int64_t row = 0; row < rows.count; row++)
        hash = hash_stretch(hash, rows.first + row * rows.stride, rows.bytes);
    return hash;
}

static uint64_t hash_sample(struct rows rows)
{
    uint64_t hash = gf_hash_number(gf_hash_number(GF_HASH_SEED, rows.bytes), rows.count);
    int64_t bytes = GF_MIN(rows.bytes, SAMPLE_BYTES);
    for (int64_t i = 0; i < SAMPLES; i++) {
        int64_t row = (2 * i + 1) * rows.count / (2 * (int64_t)SAMPLES);
        hash = hash_stretch(
            hash, rows.first + row * rows.stride + (rows.bytes - bytes) * i / SAMPLES, bytes);
    }
    return hash;
}

/* Reading all of a large upload takes as long as making it, so that stops once it is sure. */
static enum gf_content compare(struct place *place, struct rows rows)
{
    struct place last = *place;
    bool is_small = rows.bytes * rows.count <= (int64_t)SAMPLES * SAMPLE_BYTES;
    uint64_t sample_hash = hash_sample(rows);
    bool looks_same = sample_hash == last.sample_hash;
    if (looks_same && !is_small && last.matches == SURE_MATCHES)
        return GF_CONTENT_UNKNOWN;
    *place = (struct place){sample_hash, is_small || looks_same ? hash_whole(rows) : 0};
    if (!last.sample_hash || (looks_same && !last.whole_hash))
        return GF_CONTENT_UNKNOWN;
    if (!looks_same || place->whole_hash != last.whole_hash)
        return GF_CONTENT_CHANGED;
    place->matches = last.matches + 1;
    return GF_CONTENT_SAME;
}

static struct object *object_of(struct gf_contents *contents, GLenum kind, GLuint name)
{
    if (!name || *exposure_of(kind, name))
        return NULL;
    return gf_map_insert_within(&contents->objects, (uint64_t)kind << 32 | name, MAX_REMEMBERED);
}

enum gf_content gf_contents_note_upload(struct gf_contents *contents, const struct gf_gl *gl,
                                        const struct gf_write *write, int64_t bytes)
{
    struct object *object = object_of(contents, write->kind, write->name);
    if (!object)
        return GF_CONTENT_UNKNOWN;
    struct rows rows = rows_of(gl, write, bytes);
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
