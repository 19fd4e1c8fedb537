/* Another context deletes what this one has bound, and gives the name to a new object. */
#include "tests/host/scene.h"

enum {
    /* More than the library can tell apart. */
    MANY_NAMES = 20000,
    UNUSED_NAME = 1000,
    /* A compatibility profile lets the program pick its names. */
    PICKED_NAME = 40,
};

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

static void make_texture(void)
{
    static uint32_t texels[SCENE_TEXTURE_SIZE * SCENE_TEXTURE_SIZE];
    static uint32_t seed = 2;

    for (size_t i = 0; i < sizeof(texels) / sizeof(*texels); i++)
        texels[i] = test_random(&seed);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void replace_texture(void)
{
    delete_texture();
    make_texture();
}

static void begin_with_stale_texture(void)
{
    scene_begin();
    in_other_context(replace_texture);
}

static void bound_again(void)
{
    begin_with_stale_texture();
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    scene_run(scene_draw);
}

/* A core profile picks the names, so the next one is deleted before it is handed out. */
static void bound_by_unit(void)
{
    scene_begin();
    GLuint deleted = ++scene.texture;

    in_other_context(delete_texture);
    glActiveTexture(GL_TEXTURE1);
    TEST_REQUIRE(test_noise_texture(SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, 2) == deleted);
    glBindTextureUnit(0, scene.texture);
    scene_run(scene_draw);
}

static void made_here(void)
{
    scene_begin();
    in_other_context(delete_texture);
    make_texture();
    scene_run(scene_draw);
}

static void replaced_twice(void)
{
    begin_with_stale_texture();
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    in_other_context(replace_texture);
    scene_run(scene_draw);
}

static void bound_to_another_unit(void)
{
    begin_with_stale_texture();
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTextureUnit(2, scene.texture);
    scene_run(scene_draw);
}

static void bound_in_a_list(void)
{
    begin_with_stale_texture();
    glNewList(1, GL_COMPILE);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glEndList();
    scene_run(scene_draw);
}

static void replace_with_cube(void)
{
    delete_texture();
    glBindTexture(GL_TEXTURE_CUBE_MAP, scene.texture);
}

/* The first bind fails, and the others leave the old texture on its target. */
static void reused_for_another_target(void)
{
    scene_begin();
    in_other_context(replace_with_cube);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    glBindTexture(GL_TEXTURE_CUBE_MAP, scene.texture);
    glBindTextureUnit(0, scene.texture);
    scene_run(scene_draw);
}

static void delete_many_names(void)
{
    for (GLuint name = UNUSED_NAME; name < UNUSED_NAME + MANY_NAMES; name++)
        glDeleteTextures(1, &name);
}

static void many_deletions_later(void)
{
    begin_with_stale_texture();
    in_other_context(delete_many_names);
    scene_run(scene_draw);
}

static void bound_after_many_deletions(void)
{
    begin_with_stale_texture();
    in_other_context(delete_many_names);
    glBindTexture(GL_TEXTURE_2D, scene.texture);
    scene_run(scene_draw);
}

static void bind_picked_names(void)
{
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, PICKED_NAME);
    glBindBuffer(GL_QUERY_BUFFER, PICKED_NAME);
    glBindRenderbufferEXT(GL_RENDERBUFFER, PICKED_NAME);
}

static void delete_picked_names(void)
{
    glDeleteBuffers(1, &(GLuint){PICKED_NAME});
    glDeleteRenderbuffers(1, &(GLuint){PICKED_NAME});
}

/* A float target takes a scratch one, and so the renderbuffer binding. */
static void buffers_bound_again(void)
{
    scene_begin();
    test_framebuffer(GL_RGBA16F, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    bind_picked_names();
    in_other_context(delete_picked_names);
    bind_picked_names();
    scene_run(scene_draw);
}

static GLuint sampler;

static void delete_coming_sampler(void)
{
    glDeleteSamplers(1, &(GLuint){sampler + 1});
}

static void sampler_made_here(void)
{
    scene_begin();
    glGenSamplers(1, &sampler);
    in_other_context(delete_coming_sampler);
    GLuint deleted = sampler + 1;

    glGenSamplers(1, &sampler);
    TEST_REQUIRE(sampler == deleted);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindSampler(0, sampler);
    scene_run(scene_draw);
}

TEST_MAIN(TEST_SCENARIO(bound_again), TEST_SCENARIO(bound_by_unit), TEST_SCENARIO(made_here),
          TEST_SCENARIO(replaced_twice), TEST_SCENARIO(bound_to_another_unit),
          TEST_SCENARIO(bound_in_a_list), TEST_SCENARIO(reused_for_another_target),
          TEST_SCENARIO(many_deletions_later), TEST_SCENARIO(bound_after_many_deletions),
          TEST_SCENARIO(buffers_bound_again), TEST_SCENARIO(sampler_made_here))
