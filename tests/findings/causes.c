/* A scene for each kind of finding, and some that only look like one. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/findings/twin.h"

static void think(int64_t ms)
{
    for (int64_t until_ns = gf_now_ns() + ms * GF_NS_PER_MS; gf_now_ns() < until_ns;)
        continue;
}

/* Waits. In the twins, each is between frames, or for an earlier frame. */

SCENE(finish)
{
    (void)frame;
    begin_window();
    draw(ripples, 1, 0);
    if (!is_fixed)
        glFinish();
    think(3);
    draw(flat, 0.1F, 0);
}

SCENE(fence)
{
    static GLsync last;
    (void)frame;
    begin_window();
    /* llvmpipe starts on them in glFenceSync, and may keep this thread off its core for one. */
    for (int i = 0; i < 4; i++)
        draw(ripples, 1, 0);
    GLsync own = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (last)
        glClientWaitSync(is_fixed ? last : own, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
    glDeleteSync(last);
    last = own;
    think(3);
    draw(flat, 0.1F, 0);
}

SCENE(query)
{
    static GLuint queries[4];
    GLuint passed;
    if (!frame)
        glGenQueries(4, queries);
    begin_window();
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[frame % 4]);
    draw(ripples, 1, 0);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    if (frame >= 3)
        glGetQueryObjectuiv(queries[(frame + is_fixed) % 4], GL_QUERY_RESULT, &passed);
    think(3);
    draw(flat, 0.1F, 0);
}

SCENE(map)
{
    static GLuint program, buffers[3], textures[3];
    for (int i = 0; !frame && i < 3; i++) {
        buffers[i] = new_buffer(GL_TEXTURE_BUFFER, 4096, noise, GL_DYNAMIC_DRAW);
        glGenTextures(1, &textures[i]);
        glBindTexture(GL_TEXTURE_BUFFER, textures[i]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffers[i]);
    }
    if (!frame)
        program = test_program(
            PLACED, "uniform samplerBuffer tint; void main() { color = texelFetch(tint, 0); }");
    begin_window();
    draw(ripples, 0.5F, 0);
    glBindTexture(GL_TEXTURE_BUFFER, textures[frame % 3]);
    for (int i = 0; i < 20; i++) {
        if (!is_fixed || i == 0) {
            glBindBuffer(GL_TEXTURE_BUFFER, buffers[frame % 3]);
            *(uint32_t *)glMapBuffer(GL_TEXTURE_BUFFER, GL_WRITE_ONLY) = noise[frame % 999];
            glUnmapBuffer(GL_TEXTURE_BUFFER);
        }
        draw(program, 0.02F * (float)(20 - i) / 20, 0);
    }
}

/* Work that changes nothing. */

SCENE(same_vertices)
{
    if (!frame)
        new_buffer(GL_ARRAY_BUFFER, LARGE_BYTES, noise, GL_DYNAMIC_DRAW);
    if (!is_fixed)
        glBufferSubData(GL_ARRAY_BUFFER, 0, LARGE_BYTES, noise);
    begin_window();
    draw(flat, 0.3F, 0);
}

SCENE(same_image)
{
    if (!frame)
        test_noise_texture(1, 1, 1);
    if (!is_fixed || !frame)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1023, 1023, 0, GL_RGB, GL_UNSIGNED_BYTE, noise);
    begin_window();
    draw(flat, 0.3F, 0);
}

SCENE(cube_mipmaps)
{
    for (int face = 0; !frame && face < 6; face++) {
        glBindTexture(GL_TEXTURE_CUBE_MAP, 99);
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 256, 256, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, noise);
    }
    if (!is_fixed || !frame)
        glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    begin_window();
    draw(flat, 0.3F, 0);
}

SCENE(rebuilt_program)
{
    static GLuint program;
    if (!is_fixed || !frame) {
        glDeleteProgram(program);
        program = test_program(PLACED, RIPPLES);
    }
    begin_window();
    draw(program, 0.3F, 0);
}

/* These only look like those above, in either twin. */

SCENE(one_texel_changes)
{
    if (!frame)
        test_noise_texture(1024, 1024, 1);
    noise[5] = frame;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1024, 1024, GL_RGBA, GL_UNSIGNED_BYTE, noise);
    glGenerateMipmap(GL_TEXTURE_2D);
    begin_window();
    draw(flat, 0.3F, 0);
}

SCENE(drawn_texture)
{
    static GLuint texture, framebuffer;
    if (!frame)
        framebuffer = test_framebuffer(GL_RGBA8, SIDE, SIDE, 0, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, noise);
    begin(framebuffer, 0);
    draw(flat, (float)(frame % 9) / 10, 0);
    begin_window();
    glGenerateMipmap(GL_TEXTURE_2D);
    glGenerateMipmap(GL_TEXTURE_2D);
    draw(flat, 0.3F, 0);
}

SCENE(buffer_reset_after_copy)
{
    if (!frame) {
        new_buffer(GL_COPY_READ_BUFFER, 1 << 20, noise + 1, GL_DYNAMIC_DRAW);
        new_buffer(GL_COPY_WRITE_BUFFER, 1 << 20, NULL, GL_DYNAMIC_DRAW);
    }
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, 1 << 20, noise);
    begin_window();
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, 1 << 20);
    draw(flat, 0.3F, 0);
}

SCENE(reset_and_patched)
{
    if (!frame)
        new_buffer(GL_ARRAY_BUFFER, 1 << 20, NULL, GL_DYNAMIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 1 << 20, noise);
    glBufferSubData(GL_ARRAY_BUFFER, 64, sizeof(frame), &frame);
    begin_window();
    draw(flat, 0.3F, 0);
}

/* The "pointer" is an offset. */
SCENE(pixel_buffer)
{
    if (!frame) {
        test_noise_texture(16, 16, 1);
        new_buffer(GL_PIXEL_UNPACK_BUFFER, 8192, noise, GL_STATIC_DRAW);
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, (const void *)64);
    begin_window();
    draw(flat, 0.3F, 0);
}

/* GL reads nothing of a refused upload, and nothing between the rows of a good one. */
SCENE(unreadable_bytes)
{
    static char *pages;
    int page_bytes = (int)sysconf(_SC_PAGESIZE);
    if (!frame) {
        pages = mmap(NULL, 4 * (size_t)page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        TEST_REQUIRE(mprotect(pages + page_bytes, page_bytes, PROT_NONE) == 0);
        TEST_REQUIRE(mprotect(pages + 3 * (size_t)page_bytes, page_bytes, PROT_NONE) == 0);
        test_noise_texture(16, 16, 1);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, page_bytes / 2);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 2, GL_RGBA, GL_UNSIGNED_BYTE, pages);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 1 << 20, pages);
    TEST_REQUIRE(glGetError() == GL_INVALID_VALUE);
    begin_window();
    draw(flat, 0.3F, 0);
}

/* Pixels and passes. */

SCENE(back_to_front)
{
    (void)frame;
    begin_window();
    glEnable(GL_DEPTH_TEST);
    for (int layer = 0; layer < 4; layer++)
        draw(ripples, 1, (float)(is_fixed ? layer : -layer) / 8);
}

SCENE(blended_layers)
{
    (void)frame;
    begin_window();
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (int layer = 0; layer < (is_fixed ? 1 : 4); layer++)
        draw(ripples, 1, 0);
}

static GLuint offscreen(bool has_depth)
{
    static GLuint framebuffer, texture;
    if (!framebuffer) {
        framebuffer = test_framebuffer(GL_RGBA8, SIDE, SIDE, 0, &texture);
        if (!has_depth)
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                      0);
    }
    return framebuffer;
}

SCENE(overwritten_target)
{
    (void)frame;
    begin(offscreen(false), is_fixed ? GL_COLOR_BUFFER_BIT : 0);
    draw(ripples, 1, 0);
    begin_window();
    draw(flat, 0.5F, 0);
}

/* The twin keeps a margin of the old pixels. */
SCENE(nearly_overwritten_target)
{
    (void)frame;
    begin(offscreen(false), 0);
    draw(ripples, is_fixed ? 0.99F : 1, 0);
    begin_window();
    draw(flat, 0.5F, 0);
}

SCENE(stored_depth)
{
    (void)frame;
    begin(offscreen(true), GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    draw(ripples, 0.8F, 0);
    if (is_fixed)
        glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH_STENCIL_ATTACHMENT});
    begin_window();
    draw(flat, 0.5F, 0);
}

SCENE(resumed_window)
{
    (void)frame;
    begin(is_fixed ? offscreen(false) : 0, GL_COLOR_BUFFER_BIT);
    draw(flat, 0.5F, 0);
    begin(is_fixed ? 0 : offscreen(false), GL_COLOR_BUFFER_BIT);
    draw(flat, 0.5F, 0);
    begin(0, 0);
    draw(ripples, 0.5F, 0);
}

/* Geometry. */

enum {
    SPRITES = 5000
};

static void bind_grid(int side, float gap)
{
    static const int corners[] = {0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1};
    size_t count = (size_t)side * side * GF_COUNT(corners);
    float *grid = malloc(count * sizeof(*grid));
    for (size_t i = 0; i < count; i++) {
        size_t cell = i / GF_COUNT(corners), place = i % 2 ? cell / side : cell % side;
        grid[i] =
            2 * ((float)place + (1 - gap) * (float)corners[i % GF_COUNT(corners)]) / (float)side -
            1;
    }
    new_buffer(GL_ARRAY_BUFFER, count * sizeof(*grid), grid, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    free(grid);
    glUseProgram(flat);
    glUniform4f(glGetUniformLocation(flat, "place"), 0, 0, 0, 0.7F);
}

SCENE(sprites)
{
    if (!frame)
        bind_grid(71, 0.7F);
    begin_window();
    for (int i = 0; i < (is_fixed ? 1 : SPRITES); i++)
        glDrawArrays(GL_TRIANGLES, 6 * i, is_fixed ? 6 * SPRITES : 6);
}

SCENE(legacy_sprites)
{
    (void)frame;
    glUseProgram(0);
    begin_window();
    for (int i = 0; i < SPRITES; i++) {
        if (!is_fixed || i == 0) {
            glLoadIdentity();
            glTranslatef((float)(i % 2) * 1e-6F, 0, 0);
            glBegin(GL_POINTS);
        }
        glVertex2f((float)(i % 97) / 50 - 1, (float)(i % 89) / 50 - 1);
        if (!is_fixed || i == SPRITES - 1)
            glEnd();
    }
}

SCENE(dense_grid)
{
    int side = is_fixed ? 20 : 240;
    if (!frame)
        bind_grid(side, 0);
    begin_window();
    glDrawArrays(GL_TRIANGLES, 0, 6 * side * side);
}

/* Textures. */

SCENE(minified_picture)
{
    if (!frame)
        test_noise_texture(8192, 4096, 1);
    if (!frame && is_fixed) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
    begin_window();
    draw(picture, 1, 0);
}

SCENE(slanted_floor)
{
    static GLuint program;
    GLfloat amount = is_fixed ? 1 : 16, kept;
    if (!frame) {
        program = test_program(PLACED, "uniform sampler2D image; void main() { color = "
                                       "texture(image, uv * vec2(0.7, 6.0)); }");
        test_noise_texture(256, 256, 1);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, amount);
    }
    begin_window();
    draw(program, 0.5F, 0);
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, &kept);
    TEST_REQUIRE(kept == amount);
}

static void GLAPIENTRY count_warning(GLenum source, GLenum type, GLuint id, GLenum severity,
                                     GLsizei length, const GLchar *text, const void *count)
{
    (void)source, (void)id, (void)severity, (void)length, (void)text;
    *(int *)count += type == GL_DEBUG_TYPE_PERFORMANCE;
}

/* Mesa warns of a static buffer that keeps being updated. The program must hear that too. */
SCENE(updated_static_buffer)
{
    static int warnings;
    if (!frame) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(count_warning, &warnings);
        new_buffer(GL_ARRAY_BUFFER, 64, noise, is_fixed ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
    }
    glBufferSubData(GL_ARRAY_BUFFER, 0, 64, noise + frame);
    TEST_REQUIRE(frame < 10 || is_fixed || warnings > frame - 10);
    begin_window();
    draw(flat, 0.3F, 0);
}

const struct scene causes[] = {
    ROW(finish),
    ROW(fence),
    ROW(query),
    ROW(map),
    ROW(same_vertices),
    ROW(same_image),
    ROW(cube_mipmaps),
    ROW(rebuilt_program),
    ROW(one_texel_changes),
    ROW(drawn_texture),
    ROW(buffer_reset_after_copy),
    ROW(unreadable_bytes),
    ROW(reset_and_patched),
    ROW(pixel_buffer),
    ROW(back_to_front),
    ROW(blended_layers),
    ROW(overwritten_target),
    ROW(nearly_overwritten_target),
    ROW(stored_depth),
    ROW(resumed_window),
    ROW(sprites),
    ROW(legacy_sprites),
    ROW(dense_grid),
    ROW(minified_picture),
    ROW(slanted_floor),
    ROW(updated_static_buffer),
    {0},
};
