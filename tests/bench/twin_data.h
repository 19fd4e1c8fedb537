/* What the draws of twins.c read and write. Each object is made once, on first use. */
#pragma once

#include "tests/support/support.h"

enum {
    LARGE_BYTES = 256 << 20,
    LARGE_SIDE = 8192,
    MESH_INDICES = 300000,
    MESH_STRIDE = 64,
    MOST_TARGETS = 4,
};

/* These hold LARGE_BYTES of noise, whose words are floats from 0.5 to 1. */
GLuint large_buffer(void);
GLuint large_buffer_texture(void);
GLuint large_texture(void);

/* These have linear filters, like large_texture(). */
GLuint small_texture(void);
GLuint anisotropic_texture(void);

/* 2 MiB each, for a dispatch to write. */
GLuint output_buffer(void);
GLuint output_image(void);

/* Indices all over large_buffer(), or within a part of it that fits in cache. */
GLuint mesh_indices(bool cached);
/* One indirect command that draws all of mesh_indices(). */
GLuint mesh_command(void);

/* A new framebuffer with `count` RGBA32F textures, left bound. */
GLuint float_targets_create(int count, int width, int height);
