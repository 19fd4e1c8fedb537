#include "counters/gl/writes.h"

#include <stdatomic.h>

#include "counters/gl/formats.h"
#include "counters/gl/objects.h"

/* By name, modulo the size, and for all contexts. A collision only hides a finding. */
static atomic_bool exposed[2][4096];

static atomic_bool *exposure_of(GLenum kind, GLuint name)
{
    return &exposed[kind == GL_TEXTURE][name % GF_COUNT(exposed[0])];
}

void gf_expose(GLenum kind, GLuint name)
{
    atomic_store_explicit(exposure_of(kind, name), true, memory_order_relaxed);
}

bool gf_is_exposed(GLenum kind, GLuint name)
{
    return *exposure_of(kind, name);
}

bool gf_write_is_to_own_image(const struct gf_device *device, const struct gf_write *write)
{
    return !write->target || gf_objects_texture(device->host->objects, write->name).width;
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

struct gf_rows gf_write_rows(const struct gf_gl *gl, const struct gf_write *write, int64_t bytes)
{
    /* Extensions bring these settings to older versions. Asking is the way to know, if that is
     * safe. */
    bool may_ask = !gl->is_no_error || gl->has[GF_GL_VERSION_3];
    if (!write->data || (write->kind == GL_TEXTURE &&
                         (!may_ask || gf_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING))))
        return (struct gf_rows){0};
    if (!write->format)
        return (struct gf_rows){write->data, bytes, bytes, 1};
    if (gf_gl_integer(gl, GL_UNPACK_IMAGE_HEIGHT) || gf_gl_integer(gl, GL_UNPACK_SKIP_IMAGES))
        return (struct gf_rows){0};

    int64_t pixel_bytes = gf_pixel_bytes(write->format, write->type);
    int64_t length = gf_gl_integer(gl, GL_UNPACK_ROW_LENGTH);
    int64_t alignment = GF_MAX(gf_gl_integer(gl, GL_UNPACK_ALIGNMENT), 1);
    int64_t stride = (length ? length : write->size[0]) * pixel_bytes;
    stride = (stride + alignment - 1) / alignment * alignment;
    int64_t skipped = gf_gl_integer(gl, GL_UNPACK_SKIP_PIXELS) * pixel_bytes +
                      gf_gl_integer(gl, GL_UNPACK_SKIP_ROWS) * stride;
    return (struct gf_rows){(const unsigned char *)write->data + skipped,
                            write->size[0] * pixel_bytes, stride,
                            (int64_t)write->size[1] * write->size[2]};
}

/*
 * Four words at a time, so that it keeps up with memory. At -O2, gcc would not unroll that loop,
 * and the lanes would be out of registers and four times as slow.
 */
uint64_t gf_hash_stretch(uint64_t hash, const unsigned char *bytes, int64_t count)
{
    uint64_t lanes[4] = {hash, hash, hash, hash}, word;
    while (count >= (int64_t)sizeof(lanes)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < GF_COUNT(lanes); i++, bytes += sizeof(word)) {
            memcpy(&word, bytes, sizeof(word));
            lanes[i] = gf_hash_number(lanes[i], word);
        }
        count -= sizeof(lanes);
    }
    for (size_t i = 0; i < GF_COUNT(lanes); i++)
        hash = gf_hash_number(hash, lanes[i]);
    return gf_hash_bytes(hash, bytes, count);
}

uint64_t gf_rows_hash(struct gf_rows rows)
{
    uint64_t hash = GF_HASH_SEED;
    for (int64_t row = 0; row < rows.count; row++)
        hash = gf_hash_stretch(hash, rows.first + row * rows.stride, rows.bytes);
    return hash;
}
