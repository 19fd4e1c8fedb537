#include "tests/bench/textures.h"

#include <stdlib.h>

#include "util/util.h"

#define SMALL_SIZE 16
#define CUBE_FACES 6

/* Every page is written, so that each is memory of its own. */
static uint32_t *make_texels(const struct texture *texture)
{
    size_t count = (size_t)texture->width * texture->height * GF_MAX(texture->depth, 1);
    uint32_t *texels = calloc(count, sizeof(*texels));
    uint32_t seed = 1;

    TEST_REQUIRE(texels);
    if (texture->banded) {
        memset(texels + count / 16 * 7, 0xff, count / 8 * sizeof(*texels));
        return texels;
    }
    for (size_t i = 0; i < count; i++)
        texels[i] = test_random(&seed);
    return texels;
}

static void upload_image(const struct texture *texture, GLenum target, int level,
                         const void *texels)
{
    int width = GF_MAX(texture->width >> level, 1);
    int height = GF_MAX(texture->height >> level, 1);
    GLenum format = texture->format;

    if (texture->depth)
        glTexImage3D(target, level, format, width, height, texture->depth, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, texels);
    else if (format == GL_COMPRESSED_RGBA_S3TC_DXT5_EXT)
        glCompressedTexImage2D(target, level, format, width, height, 0, width * height, texels);
    else if (format == GL_DEPTH_COMPONENT24)
        glTexImage2D(target, level, format, width, height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                     texels);
    else
        glTexImage2D(target, level, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

GLuint texture_create(const struct texture *texture)
{
    uint32_t *texels = make_texels(texture);
    int longest = texture->mipmapped ? GF_MAX(texture->width, texture->height) : 1;
    GLuint name = 0;

    glGenTextures(1, &name);
    glBindTexture(texture->target, name);
    for (int level = 0; longest >> level; level++) {
        if (texture->target != GL_TEXTURE_CUBE_MAP) {
            upload_image(texture, texture->target, level, texels);
            continue;
        }
        for (int face = 0; face < CUBE_FACES; face++)
            upload_image(texture, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, texels);
    }
    free(texels);
    return name;
}

GLuint texture_create_small(const struct texture *texture)
{
    struct texture small = *texture;

    small.width = small.height = SMALL_SIZE;
    small.depth = GF_MIN(texture->depth, SMALL_SIZE);
    return texture_create(&small);
}
