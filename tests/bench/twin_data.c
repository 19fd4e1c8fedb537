#include "tests/bench/twin_data.h"

#include <stdlib.h>

#include "tests/bench/textures.h"

#define SMALL_SIDE 32
#define OUTPUT_WIDTH 1024
#define OUTPUT_HEIGHT 512
#define ANISOTROPY 8
/* More than a post-transform cache holds, which would spare the twin some of its work. */
#define CACHED_VERTICES 2048

static GLuint make_buffer(size_t size, const void *data)
{
    GLuint name = 0;

    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return name;
}

/* Filled in pieces, so that no second copy adds to the peak memory and hides a trial's. */
static void fill_with_noise(size_t size, void (*upload)(size_t offset, size_t size, const void *))
{
    static uint32_t words[LARGE_SIDE];
    uint32_t seed = 1;

    for (size_t offset = 0; offset < size; offset += sizeof(words)) {
        for (size_t i = 0; i < LARGE_SIDE; i++)
            words[i] = 0x3f000000 | (test_random(&seed) & 0x7fffff);
        upload(offset, sizeof(words), words);
    }
}

static void upload_range(size_t offset, size_t size, const void *words)
{
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, words);
}

static void upload_row(size_t offset, size_t size, const void *words)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)(offset / size), LARGE_SIDE, 1, GL_RGBA,
                    GL_UNSIGNED_BYTE, words);
}

static GLuint make_texture(GLenum format, int width, int height)
{
    GLuint name = 0;

    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return name;
}

GLuint large_buffer(void)
{
    static GLuint name;

    if (!name) {
        name = make_buffer(LARGE_BYTES, NULL);
        fill_with_noise(LARGE_BYTES, upload_range);
    }
    return name;
}

GLuint large_buffer_texture(void)
{
    static GLuint name;

    if (!name) {
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_BUFFER, name);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, large_buffer());
    }
    return name;
}

GLuint large_texture(void)
{
    static GLuint name;

    if (!name) {
        name = make_texture(GL_RGBA8, LARGE_SIDE, LARGE_SIDE);
        fill_with_noise(LARGE_BYTES, upload_row);
    }
    return name;
}

GLuint small_texture(void)
{
    static GLuint name;

    if (!name)
        name = test_noise_texture(SMALL_SIDE, SMALL_SIDE, 1);
    return name;
}

GLuint anisotropic_texture(void)
{
    static const struct texture texture = {GL_TEXTURE_2D, GL_RGBA8, LARGE_SIDE, LARGE_SIDE,
                                           .mipmapped = true};
    static GLuint name;

    if (!name) {
        name = texture_create(&texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, ANISOTROPY);
    }
    return name;
}

GLuint output_buffer(void)
{
    static GLuint name;

    if (!name)
        name = make_buffer(sizeof(float) * OUTPUT_WIDTH * OUTPUT_HEIGHT, NULL);
    return name;
}

GLuint output_image(void)
{
    static GLuint name;

    if (!name)
        name = make_texture(GL_RGBA8, OUTPUT_WIDTH, OUTPUT_HEIGHT);
    return name;
}

GLuint mesh_indices(bool cached)
{
    static GLuint names[2];

    if (names[cached])
        return names[cached];
    uint32_t *indices = calloc(MESH_INDICES, sizeof(*indices));
    uint32_t seed = 1;

    TEST_REQUIRE(indices);
    for (uint32_t i = 0; i < MESH_INDICES; i++) {
        indices[i] =
            cached ? i * 773 % CACHED_VERTICES : test_random(&seed) % (LARGE_BYTES / MESH_STRIDE);
    }
    names[cached] = make_buffer(MESH_INDICES * sizeof(*indices), indices);
    free(indices);
    return names[cached];
}

GLuint mesh_command(void)
{
    static const GLuint command[5] = {MESH_INDICES, 1};
    static GLuint name;

    if (!name)
        name = make_buffer(sizeof(command), command);
    return name;
}

GLuint float_targets_create(int count, int width, int height)
{
    GLenum attachments[MOST_TARGETS];
    GLuint name = 0;

    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    for (int i = 0; i < count; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                               make_texture(GL_RGBA32F, width, height), 0);
    }
    glDrawBuffers(count, attachments);
    TEST_REQUIRE(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glClear(GL_COLOR_BUFFER_BIT);
    return name;
}
