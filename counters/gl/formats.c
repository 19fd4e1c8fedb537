#include "counters/gl/formats.h"

#include "util/util.h"

// clang-format off
#define COLOUR(name, type, r, g, b, a) \
    {GL_##name, #name, ((r) + (g) + (b) + (a)) / 8, 1, 1, GL_##type, {r, g, b, a}}
#define FAMILY(suffix, type, n) \
    COLOUR(R##suffix, type, n, 0, 0, 0), COLOUR(RG##suffix, type, n, n, 0, 0), \
    COLOUR(RGB##suffix, type, n, n, n, 0), COLOUR(RGBA##suffix, type, n, n, n, n)
#define PLAIN(name, bytes) {GL_##name, #name, bytes, 1, 1}
#define BLOCK(name, bytes) {GL_COMPRESSED_##name, #name, bytes, 4, 4}
#define ASTC(w, h) \
    {GL_COMPRESSED_RGBA_ASTC_##w##x##h, "RGBA_ASTC_" #w "x" #h, 16, w, h}, \
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_##w##x##h, "SRGB8_ALPHA8_ASTC_" #w "x" #h, 16, w, h}

static const struct gf_format formats[] = {
    FAMILY(8, UNSIGNED_NORMALIZED, 8), FAMILY(16, UNSIGNED_NORMALIZED, 16),
    FAMILY(8_SNORM, SIGNED_NORMALIZED, 8), FAMILY(16_SNORM, SIGNED_NORMALIZED, 16),
    FAMILY(16F, FLOAT, 16), FAMILY(32F, FLOAT, 32),
    FAMILY(8I, INT, 8), FAMILY(16I, INT, 16), FAMILY(32I, INT, 32),
    FAMILY(8UI, UNSIGNED_INT, 8), FAMILY(16UI, UNSIGNED_INT, 16), FAMILY(32UI, UNSIGNED_INT, 32),
    COLOUR(RGB565, UNSIGNED_NORMALIZED, 5, 6, 5, 0),
    COLOUR(RGBA4, UNSIGNED_NORMALIZED, 4, 4, 4, 4),
    COLOUR(RGB5_A1, UNSIGNED_NORMALIZED, 5, 5, 5, 1),
    COLOUR(RGB10_A2, UNSIGNED_NORMALIZED, 10, 10, 10, 2),
    COLOUR(RGB10_A2UI, UNSIGNED_INT, 10, 10, 10, 2),
    COLOUR(R11F_G11F_B10F, FLOAT, 11, 11, 10, 0),
    {GL_SRGB8, "SRGB8", 3, 1, 1, GL_UNSIGNED_NORMALIZED, {8, 8, 8, 0}, true},
    {GL_SRGB8_ALPHA8, "SRGB8_ALPHA8", 4, 1, 1, GL_UNSIGNED_NORMALIZED, {8, 8, 8, 8}, true},

    PLAIN(RGB9_E5, 4), PLAIN(ALPHA8, 1), PLAIN(LUMINANCE8, 1), PLAIN(LUMINANCE8_ALPHA8, 2),
    PLAIN(BGRA8_EXT, 4), PLAIN(DEPTH_COMPONENT16, 2), PLAIN(DEPTH_COMPONENT24, 4),
    PLAIN(DEPTH_COMPONENT32, 4), PLAIN(DEPTH_COMPONENT32F, 4), PLAIN(DEPTH24_STENCIL8, 4),
    PLAIN(DEPTH32F_STENCIL8, 8),
    /* Unsized: the upload's type decides. */
    PLAIN(ALPHA, 0), PLAIN(LUMINANCE, 0), PLAIN(LUMINANCE_ALPHA, 0), PLAIN(RED, 0), PLAIN(RG, 0),
    PLAIN(RGB, 0), PLAIN(RGBA, 0), PLAIN(BGRA, 0), PLAIN(SRGB, 0), PLAIN(SRGB_ALPHA, 0),
    PLAIN(DEPTH_COMPONENT, 0), PLAIN(DEPTH_STENCIL, 0),

    BLOCK(RGB_S3TC_DXT1_EXT, 8), BLOCK(RGBA_S3TC_DXT1_EXT, 8), BLOCK(RGBA_S3TC_DXT3_EXT, 16),
    BLOCK(RGBA_S3TC_DXT5_EXT, 16), BLOCK(SRGB_S3TC_DXT1_EXT, 8), BLOCK(SRGB_ALPHA_S3TC_DXT1_EXT, 8),
    BLOCK(SRGB_ALPHA_S3TC_DXT3_EXT, 16), BLOCK(SRGB_ALPHA_S3TC_DXT5_EXT, 16),
    BLOCK(RED_RGTC1, 8), BLOCK(SIGNED_RED_RGTC1, 8), BLOCK(RG_RGTC2, 16), BLOCK(SIGNED_RG_RGTC2, 16),
    BLOCK(RGBA_BPTC_UNORM, 16), BLOCK(SRGB_ALPHA_BPTC_UNORM, 16), BLOCK(RGB_BPTC_SIGNED_FLOAT, 16),
    BLOCK(RGB_BPTC_UNSIGNED_FLOAT, 16),
    {GL_ETC1_RGB8_OES, "ETC1_RGB8", 8, 4, 4},
    BLOCK(RGB8_ETC2, 8), BLOCK(SRGB8_ETC2, 8), BLOCK(RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8),
    BLOCK(SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 8), BLOCK(RGBA8_ETC2_EAC, 16),
    BLOCK(SRGB8_ALPHA8_ETC2_EAC, 16), BLOCK(R11_EAC, 8), BLOCK(SIGNED_R11_EAC, 8),
    BLOCK(RG11_EAC, 16), BLOCK(SIGNED_RG11_EAC, 16),
    ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6), ASTC(8, 5), ASTC(8, 6), ASTC(8, 8),
    ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10), ASTC(12, 12),
};

struct size_row {
    GLenum name;
    int size;
};

static const struct size_row components[] = {
    {GL_RGBA, 4}, {GL_BGRA, 4}, {GL_RGB, 3}, {GL_BGR, 3}, {GL_RG, 2}, {GL_RED, 1}, {GL_ALPHA, 1},
    {GL_LUMINANCE, 1}, {GL_LUMINANCE_ALPHA, 2}, {GL_DEPTH_COMPONENT, 1}, {GL_STENCIL_INDEX, 1},
    {GL_RGBA_INTEGER, 4}, {GL_RGB_INTEGER, 3}, {GL_RG_INTEGER, 2}, {GL_RED_INTEGER, 1},
    {GL_SRGB, 3}, {GL_SRGB_ALPHA, 4}, {0, 0},
};

static const struct size_row component_bytes[] = {
    {GL_UNSIGNED_BYTE, 1}, {GL_BYTE, 1}, {GL_UNSIGNED_SHORT, 2}, {GL_SHORT, 2}, {GL_HALF_FLOAT, 2},
    {GL_HALF_FLOAT_OES, 2}, {GL_UNSIGNED_INT, 4}, {GL_INT, 4}, {GL_FLOAT, 4}, {0, 0},
};

static const struct size_row packed_bytes[] = {
    {GL_UNSIGNED_SHORT_5_6_5, 2}, {GL_UNSIGNED_SHORT_5_6_5_REV, 2}, {GL_UNSIGNED_SHORT_4_4_4_4, 2},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2}, {GL_UNSIGNED_SHORT_5_5_5_1, 2},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2}, {GL_UNSIGNED_INT_8_8_8_8, 4},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4}, {GL_UNSIGNED_INT_10_10_10_2, 4},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4}, {GL_UNSIGNED_INT_10F_11F_11F_REV, 4},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4}, {GL_UNSIGNED_INT_24_8, 4},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8}, {0, 0},
};
// clang-format on

const struct gf_format *gf_format_find(GLenum internal_format)
{
    for (size_t i = 0; i < GF_COUNT(formats); i++) {
        if (formats[i].internal_format == internal_format)
            return &formats[i];
    }
    return NULL;
}

const struct gf_format *gf_format_match(GLenum component_type, const GLint bits[4], bool srgb)
{
    for (size_t i = 0; i < GF_COUNT(formats) && formats[i].component_type; i++) {
        const struct gf_format *format = &formats[i];
        bool same = format->component_type == component_type && format->srgb == srgb;
        for (size_t channel = 0; channel < GF_COUNT(format->bits); channel++)
            same &= format->bits[channel] == bits[channel];
        if (same)
            return format;
    }
    return NULL;
}

int64_t gf_format_image_bytes(const struct gf_format *format, int width, int height, int depth)
{
    int64_t columns = (width + format->block_width - 1) / format->block_width;
    int64_t rows = (height + format->block_height - 1) / format->block_height;
    return columns * rows * depth * format->block_bytes;
}

static int size_of(const struct size_row *row, GLenum name)
{
    while (row->name && row->name != name)
        row++;
    return row->size;
}

int gf_pixel_bytes(GLenum format, GLenum type)
{
    int bytes = size_of(component_bytes, type);
    return bytes ? bytes * size_of(components, format) : size_of(packed_bytes, type);
}
