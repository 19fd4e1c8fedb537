/* Hosts with textures that are awkward to copy or to put back. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/host/scene.h"

enum {
    SIZE = SCENE_TEXTURE_SIZE,
    LAYERS = 6,
    MANY_DRAWS = 300,
    NOISE_BYTES = SIZE * SIZE * LAYERS * 4
};

static const void *noise(void)
{
    static uint32_t words[NOISE_BYTES / 4];
    uint32_t seed = 7;

    for (size_t i = 0; i < NOISE_BYTES / 4; i++)
        words[i] = test_random(&seed);
    return words;
}

/* Starts a scene whose shader reads `lookup` from a new texture, through a sampler of `type`. */
static GLuint begin_with_sampler(GLenum target, const char *type, const char *lookup)
{
    char source[256];
    GLuint texture = 0;

    scene_begin();
    snprintf(source, sizeof(source), "uniform highp %s image; void main() { color = vec4(%s); }",
             type, lookup);
    test_program(NULL, source);
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void run_unmipped(GLenum target)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    scene_run(scene_draw);
}

static void mipmaps(void)
{
    scene_begin();
    test_noise_texture(301, 517, 2);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, -3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
    scene_run(scene_draw);
}

static void incomplete_texture(void)
{
    scene_begin();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    scene_run(scene_draw);
}

static void default_texture(void)
{
    scene_begin();
    glBindTexture(GL_TEXTURE_2D, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    run_unmipped(GL_TEXTURE_2D);
}

static void unsized_format(void)
{
    GLenum format = (GLenum)test_number(0, GL_LUMINANCE);

    scene_begin();
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, SIZE, SIZE, 0, format, GL_UNSIGNED_BYTE, noise());
    scene_run(scene_draw);
}

/* The format has blocks of 4x4 texels in 8 bytes. */
static void compressed(void)
{
    scene_begin();
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, (GLenum)test_number(0, GL_COMPRESSED_RGB8_ETC2), SIZE,
                           SIZE, 0, SIZE * SIZE / 2, noise());
    scene_run(scene_draw);
}

static void cube_map(void)
{
    begin_with_sampler(GL_TEXTURE_CUBE_MAP, "samplerCube", "texture(image, vec3(uv, 0.4))");
    for (GLenum face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, noise());
    run_unmipped(GL_TEXTURE_CUBE_MAP);
}

static void layered(void)
{
    GLenum target = (GLenum)test_number(0, GL_TEXTURE_3D);

    begin_with_sampler(target, target == GL_TEXTURE_3D ? "sampler3D" : "sampler2DArray",
                       "texture(image, uv.xyx)");
    glTexImage3D(target, 0, GL_RGBA8, SIZE, SIZE, LAYERS, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    run_unmipped(target);
}

static void rectangle(void)
{
    begin_with_sampler(GL_TEXTURE_RECTANGLE, "sampler2DRect", "texture(image, uv * 200.0)");
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 noise());
    run_unmipped(GL_TEXTURE_RECTANGLE);
}

static void shadow_map(void)
{
    begin_with_sampler(GL_TEXTURE_2D, "sampler2DShadow", "texture(image, vec3(uv, 0.5))");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SIZE, SIZE, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, noise());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    run_unmipped(GL_TEXTURE_2D);
}

static void integer_texture(void)
{
    begin_with_sampler(GL_TEXTURE_2D, "usampler2D", "vec4(texture(image, uv)) / 255.0");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8UI, SIZE, SIZE, 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE,
                 noise());
    run_unmipped(GL_TEXTURE_2D);
}

static void buffer_texture(void)
{
    begin_with_sampler(GL_TEXTURE_BUFFER, "samplerBuffer", "texelFetch(image, int(uv.x * 999.0))");
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, scene_buffer(GL_TEXTURE_BUFFER, NOISE_BYTES));
    scene_run(scene_draw);
}

static void egl_image(void)
{
    static const char external[] = "#version 100\n"
                                   "#extension GL_OES_EGL_image_external : require\n"
                                   "precision highp float; varying vec2 uv;"
                                   "uniform samplerExternalOES image;"
                                   "void main() { gl_FragColor = texture2D(image, uv); }";
    static const char vertex[] = "#version 100\nattribute vec2 position; varying vec2 uv;"
                                 "void main() { uv = position * 0.5 + 0.5;"
                                 "gl_Position = vec4(position, 0.0, 1.0); }";
    GLenum target = (GLenum)test_number(0, GL_TEXTURE_EXTERNAL_OES);

    scene_begin();
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): EGL takes the name as a pointer. */
    EGLClientBuffer source = (EGLClientBuffer)(uintptr_t)scene.texture;
    EGLImageKHR image = eglCreateImageKHR(scene.context->egl.display, scene.context->egl.context,
                                          EGL_GL_TEXTURE_2D_KHR, source, NULL);

    TEST_REQUIRE(image);
    /* The image replaces an upload of another size. */
    GLuint texture = test_noise_texture(SIZE * 2, SIZE / 2, 3);

    if (target == GL_TEXTURE_EXTERNAL_OES) {
        test_program(vertex, external);
        glGenTextures(1, &texture);
        glBindTexture(target, texture);
    }
    glEGLImageTargetTexture2DOES(target, image);
    scene_run(scene_draw);
}

static void sampler_objects(void)
{
    GLuint sampler = 0;

    scene_begin();
    GLuint program =
        test_program(NULL, "uniform sampler2D images[2]; void main() {"
                           "color = texture(images[0], uv) * texture(images[1], uv); }");

    glUniform1i(glGetUniformLocation(program, "images[1]"), 3);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindSampler(3, sampler);
    glActiveTexture(GL_TEXTURE1);
    scene_run(scene_draw);
}

static void draw_and_show_unpack_buffer(void)
{
    scene_draw();
    scene_show_buffer(GL_PIXEL_UNPACK_BUFFER, 16);
}

static void unpack_state(void)
{
    scene_begin();
    scene_buffer(GL_PIXEL_UNPACK_BUFFER, 16);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 4096);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 4096);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    scene_run(draw_and_show_unpack_buffer);
}

/* Under this state, a small upload would read far past its data. */
static void compressed_unpack_state(void)
{
    scene_begin();
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, SIZE, SIZE, 0,
                           SIZE * SIZE / 2, noise());
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 1 << 24);
    scene_run(scene_draw);
}

static void in_other_context(void (*work)(void))
{
    struct test_config config = scene.context->config;

    config.share = scene.context;
    struct test_context *other = test_context_create(config);

    work();
    glFinish();
    test_context_destroy(other);
    test_make_current(scene.context);
}

static void delete_texture(void)
{
    glDeleteTextures(1, &scene.texture);
}

/* The texture lives on while it is bound, but its name can never bind it again. */
static void texture_deleted_elsewhere(void)
{
    scene_begin();
    in_other_context(delete_texture);
    scene_run(scene_draw);
}

static void replace_texture(void)
{
    delete_texture();
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void texture_name_reused_elsewhere(void)
{
    scene_begin();
    in_other_context(replace_texture);
    scene_run(scene_draw);
}

static GLuint shared_sampler;

static void delete_sampler(void)
{
    glDeleteSamplers(1, &shared_sampler);
}

static void sampler_deleted_elsewhere(void)
{
    scene_begin();
    glGenSamplers(1, &shared_sampler);
    glSamplerParameteri(shared_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindSampler(0, shared_sampler);
    in_other_context(delete_sampler);
    scene_run(scene_draw);
}

static GLuint shared_buffer;

static void delete_buffer(void)
{
    glDeleteBuffers(1, &shared_buffer);
}

static void buffer_deleted_elsewhere(void)
{
    scene_begin();
    shared_buffer = scene_buffer(GL_PIXEL_UNPACK_BUFFER, 16);
    in_other_context(delete_buffer);
    scene_run(draw_and_show_unpack_buffer);
}

static void draw_and_show_query_buffer(void)
{
    for (int i = 0; i < MANY_DRAWS; i++)
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    scene_show_buffer(GL_QUERY_BUFFER, 16);
}

/* No query can be read while it stays bound, so unread ones pile up. */
static void query_buffer_deleted_elsewhere(void)
{
    scene_begin();
    shared_buffer = scene_buffer(GL_QUERY_BUFFER, 16);
    in_other_context(delete_buffer);
    scene_run(draw_and_show_query_buffer);
}

static GLuint shared_renderbuffer;

static void delete_renderbuffer(void)
{
    glDeleteRenderbuffers(1, &shared_renderbuffer);
}

static void renderbuffer_deleted_elsewhere(void)
{
    scene_begin();
    test_framebuffer(GL_RGBA16F, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glGenRenderbuffers(1, &shared_renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, shared_renderbuffer);
    in_other_context(delete_renderbuffer);
    scene_run(scene_draw);
}

TEST_MAIN(TEST_SCENARIO(mipmaps), TEST_SCENARIO(incomplete_texture), TEST_SCENARIO(default_texture),
          TEST_SCENARIO(unsized_format), TEST_SCENARIO(compressed), TEST_SCENARIO(cube_map),
          TEST_SCENARIO(layered), TEST_SCENARIO(rectangle), TEST_SCENARIO(shadow_map),
          TEST_SCENARIO(integer_texture), TEST_SCENARIO(buffer_texture), TEST_SCENARIO(egl_image),
          TEST_SCENARIO(sampler_objects), TEST_SCENARIO(unpack_state),
          TEST_SCENARIO(texture_deleted_elsewhere), TEST_SCENARIO(texture_name_reused_elsewhere),
          TEST_SCENARIO(sampler_deleted_elsewhere), TEST_SCENARIO(buffer_deleted_elsewhere),
          TEST_SCENARIO(query_buffer_deleted_elsewhere),
          TEST_SCENARIO(renderbuffer_deleted_elsewhere), TEST_SCENARIO(compressed_unpack_state))
