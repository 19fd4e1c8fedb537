/* Facts about GL's image formats. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of the table's columns
struct gf_format {
    GLenum internal_format;
    const char *name;
    uint8_t block_bytes; /* a block is one texel, unless the format is compressed */
    uint8_t block_width;
    uint8_t block_height;
    /* Only for sized colour formats: */
    GLenum component_type;
    uint8_t bits[4];
    bool srgb;
};

/* NULL if the format is unknown. */
const struct gf_format *gf_format_find(GLenum internal_format);
const struct gf_format *gf_format_match(GLenum component_type, const GLint bits[4], bool srgb);

int64_t gf_format_image_bytes(const struct gf_format *format, int width, int height, int depth);

/* The size of a pixel in the host's memory, or 0 if it is unknown. */
int gf_pixel_bytes(GLenum format, GLenum type);
