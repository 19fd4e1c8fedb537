#include "tools/verbs/self_test/twin_data.h"

#include "tools/util/cli.h"

#define LARGE_SIDE 8192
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

static uint32_t random_word(uint64_t place)
{
    return (uint32_t)gf_hash_number(gf_hash_number(GF_HASH_SEED, place), place);
}

/* Objects are filled a row at a time, so that no second copy adds to the peak memory. */
static const uint32_t *noise_row(int row)
{
    static uint32_t words[LARGE_SIDE];

    for (size_t i = 0; i < LARGE_SIDE; i++)
        words[i] = 0x3f000000 | (random_word((uint64_t)row * LARGE_SIDE + i) & 0x7fffff);
    return words;
}

static GLuint make_texture(GLenum format, int levels, int width, int height)
{
    GLuint name = 0;

    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return name;
}

static GLuint make_noise_texture(int levels, int side)
{
    GLuint name = make_texture(GL_RGBA8, levels, side, side);

    for (int level = 0; level < levels; level++) {
        for (int row = 0; row < side >> level; row++)
            glTexSubImage2D(GL_TEXTURE_2D, level, 0, row, side >> level, 1, GL_RGBA,
                            GL_UNSIGNED_BYTE, noise_row(row));
    }
    return name;
}

int gf_twin_large_side(void)
{
    GLint most = 0, side = LARGE_SIDE;

    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    while (side > most)
        side /= 2;
    return side;
}

GLuint gf_twin_large_buffer(void)
{
    static GLuint name;
    const GLsizeiptr row_bytes = LARGE_SIDE * sizeof(uint32_t);

    if (!name) {
        name = make_buffer(GF_TWIN_LARGE_BYTES, NULL);
        for (int row = 0; row < GF_TWIN_LARGE_BYTES / row_bytes; row++)
            glBufferSubData(GL_COPY_WRITE_BUFFER, row * row_bytes, row_bytes, noise_row(row));
    }
    return name;
}

GLuint gf_twin_large_buffer_texture(void)
{
    static GLuint name;

    if (!name) {
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_BUFFER, name);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, gf_twin_large_buffer());
    }
    return name;
}

GLuint gf_twin_large_texture(void)
{
    static GLuint name;

    if (!name)
        name = make_noise_texture(1, gf_twin_large_side());
    return name;
}

GLuint gf_twin_small_texture(void)
{
    static GLuint name;

    if (!name)
        name = make_noise_texture(1, SMALL_SIDE);
    return name;
}

GLuint gf_twin_anisotropic_texture(void)
{
    static GLuint name;

    if (!name) {
        int side = gf_twin_large_side();

        name = make_noise_texture(1 + ilogb(side), side);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, ANISOTROPY);
    }
    return name;
}

GLuint gf_twin_output_buffer(void)
{
    static GLuint name;

    if (!name)
        name = make_buffer(sizeof(float) * OUTPUT_WIDTH * OUTPUT_HEIGHT, NULL);
    return name;
}

GLuint gf_twin_output_image(void)
{
    static GLuint name;

    if (!name)
        name = make_texture(GL_RGBA8, 1, OUTPUT_WIDTH, OUTPUT_HEIGHT);
    return name;
}

GLuint gf_twin_mesh_indices(bool cached)
{
    static GLuint names[2];

    if (names[cached])
        return names[cached];
    uint32_t *indices = gf_new(GF_TWIN_MESH_INDICES, sizeof(*indices));

    for (uint32_t i = 0; i < GF_TWIN_MESH_INDICES; i++) {
        indices[i] = cached ? i * 773 % CACHED_VERTICES
                            : random_word(i) % (GF_TWIN_LARGE_BYTES / GF_TWIN_MESH_STRIDE);
    }
    names[cached] = make_buffer(GF_TWIN_MESH_INDICES * sizeof(*indices), indices);
    free(indices);
    return names[cached];
}

GLuint gf_twin_mesh_command(void)
{
    static const GLuint command[5] = {GF_TWIN_MESH_INDICES, 1};
    static GLuint name;

    if (!name)
        name = make_buffer(sizeof(command), command);
    return name;
}

GLuint gf_twin_float_targets_create(int count, int width, int height)
{
    GLenum attachments[GF_TWIN_MOST_TARGETS];
    GLuint name = 0;

    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    for (int i = 0; i < count; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D,
                               make_texture(GL_RGBA32F, 1, width, height), 0);
    }
    glDrawBuffers(count, attachments);
    glClear(GL_COLOR_BUFFER_BIT);
    return name;
}
