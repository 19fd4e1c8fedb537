/* What the draws of twins.c read and write. Each object is made once, on first use. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

enum {
    GF_TWIN_LARGE_BYTES = 256 << 20,
    GF_TWIN_MESH_INDICES = 300000,
    GF_TWIN_MESH_STRIDE = 64,
    GF_TWIN_MOST_TARGETS = 4,
};

/* Of a large texture: a power of two, and less than 8,192 only where the driver allows no more. */
int gf_twin_large_side(void);

/* These hold noise, whose words are floats from 0.5 to 1. */
GLuint gf_twin_large_buffer(void);
GLuint gf_twin_large_buffer_texture(void);
GLuint gf_twin_large_texture(void);

/* These have linear filters, like gf_twin_large_texture(). */
GLuint gf_twin_small_texture(void);
GLuint gf_twin_anisotropic_texture(void);

/* 2 MiB each, for a dispatch to write. */
GLuint gf_twin_output_buffer(void);
GLuint gf_twin_output_image(void);

/* Indices all over gf_twin_large_buffer(), or within a part of it that fits in cache. */
GLuint gf_twin_mesh_indices(bool cached);
/* One indirect command that draws all of gf_twin_mesh_indices(). */
GLuint gf_twin_mesh_command(void);

/* A new framebuffer with `count` RGBA32F textures, left bound. */
GLuint gf_twin_float_targets_create(int count, int width, int height);
