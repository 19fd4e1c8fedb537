/*
 * random_calls run SEED CONTEXTS: a seeded sequence of GL calls, valid or not, for GL 4 and GLES
 * 3.2. It uses many short contexts because the experiment is surest to run in a first frame.
 */
#include <stdio.h>

#include "tests/host/scene.h"
#include "tests/host/snapshot.h"
#include "util/util.h"

enum {
    CALLS_PER_FRAME = 60,
    OBJECTS = 3
};

static uint32_t seed;

/* Index 0 is the default object, where there is one. */
static struct {
    GLuint programs[OBJECTS];
    GLuint textures[OBJECTS];
    GLuint samplers[OBJECTS];
    GLuint framebuffers[OBJECTS];
    GLuint buffers[OBJECTS];
    GLuint query;
    GLenum query_target;
    int frames;
} objects;

static GLuint below(GLuint limit)
{
    return test_random(&seed) % limit;
}

#define ONE_OF(...)                                                                                \
    ((const GLenum[]){__VA_ARGS__})[below(sizeof((GLenum[]){__VA_ARGS__}) / sizeof(GLenum))]

static void toggle(void)
{
    GLenum capability = ONE_OF(GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_DITHER,
                               GL_CULL_FACE, GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP);

    (below(2) ? glEnable : glDisable)(capability);
}

static GLenum factor(void)
{
    return ONE_OF(GL_ONE, GL_SRC_ALPHA, GL_CONSTANT_COLOR, GL_ONE_MINUS_DST_COLOR);
}

static void blend(void)
{
    GLenum source = factor();
    GLenum destination = factor();

    glBlendColor(0.25F, 0.5F, (GLfloat)below(3), 1);
    glBlendEquation(ONE_OF(GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_MAX));
    if (below(2))
        glBlendFunc(source, destination);
    else
        glBlendFunci(below(2), source, destination);
}

static void mask(void)
{
    glColorMask(GL_TRUE, below(4) > 0, GL_TRUE, GL_TRUE);
    glDepthMask(below(2));
    glDepthFunc(ONE_OF(GL_LESS, GL_LEQUAL, GL_ALWAYS));
    glStencilMask(below(256));
    glStencilOp(GL_KEEP, GL_INVERT, ONE_OF(GL_INCR_WRAP, GL_DECR_WRAP, GL_KEEP));
    glScissor((GLint)below(SCENE_SIZE), 0, SCENE_SIZE / 2, SCENE_SIZE / 2);
}

static void bind_texture(void)
{
    GLuint unit = below(3);

    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, objects.textures[below(OBJECTS)]);
    glBindSampler(unit, objects.samplers[below(OBJECTS)]);
}

static void change_texture(void)
{
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    (GLint)ONE_OF(GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST));
    if (below(2))
        glGenerateMipmap(GL_TEXTURE_2D);
}

static void replace_texture(void)
{
    GLuint *texture = &objects.textures[1 + below(OBJECTS - 1)];

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glDeleteTextures(1, texture);
    *texture = test_noise_texture(100 + (int)below(200), SCENE_TEXTURE_SIZE, seed);
}

static void use_program(void)
{
    glUseProgram(objects.programs[below(OBJECTS)]);
}

static void bind_framebuffer(void)
{
    GLenum target = ONE_OF(GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER);

    glBindFramebuffer(target, objects.framebuffers[below(OBJECTS)]);
}

static void bind_buffer(void)
{
    GLenum target = ONE_OF(GL_PIXEL_UNPACK_BUFFER, GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER);

    glBindBuffer(target, objects.buffers[below(OBJECTS)]);
}

static void toggle_query(void)
{
    GLuint result = 0;

    if (!objects.query_target) {
        objects.query_target = ONE_OF(GL_ANY_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED,
                                      GL_SAMPLES_PASSED, GL_VERTICES_SUBMITTED);
        glGenQueries(1, &objects.query);
        glBeginQuery(objects.query_target, objects.query);
        return;
    }
    glEndQuery(objects.query_target);
    if (glIsQuery(objects.query))
        glGetQueryObjectuiv(objects.query, GL_QUERY_RESULT, &result);
    printf("query %x %u\n", objects.query_target, result);
    objects.query_target = 0;
}

static void clear(void)
{
    WATCH(glClear(ONE_OF(GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT)));
}

static void raise_error(void)
{
    if (below(2))
        glLineWidth(-1);
    else
        glDrawArrays(GL_TEXTURE0, 0, 4);
}

static void rebind_context(void)
{
    test_release(scene.context);
    test_make_current(scene.context);
}

static void frame(void)
{
    static void (*const actions[])(void) = {
        toggle,           toggle,      blend,          mask,
        bind_texture,     use_program, change_texture, replace_texture,
        bind_framebuffer, bind_buffer, toggle_query,   clear,
        raise_error,      scene_draw,  rebind_context, scene_show_errors,
        scene_draw,       scene_draw,  scene_draw,
    };

    for (int i = 0; i < CALLS_PER_FRAME; i++)
        actions[below(GF_COUNT(actions))]();
    /* llvmpipe reads freed memory if a context is destroyed with a query active. */
    if (++objects.frames == SCENE_FRAMES && objects.query_target)
        toggle_query();
}

static void show_all_targets(void)
{
    GLint bound = 0;

    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &bound);
    for (int i = 0; i < OBJECTS; i++) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, objects.framebuffers[i]);
        scene_show_pixels();
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)bound);
}

static void create_objects(void)
{
    static const GLenum formats[OBJECTS] = {GL_NONE, GL_SRGB8_ALPHA8, GL_RGB565};

    objects.frames = 0;
    objects.programs[0] = scene.program;
    objects.programs[1] = test_program(NULL, "void main() { color = vec4(uv, 0.3, 0.5); }");
    objects.programs[2] = test_program(NULL, "uniform sampler2D a, b; void main() {"
                                             "color = texture(a, texture(b, uv).xy); }");
    glUniform1i(glGetUniformLocation(objects.programs[2], "b"), 1);
    for (int i = 1; i < OBJECTS; i++) {
        objects.textures[i] = test_noise_texture(SCENE_TEXTURE_SIZE, 100 * i, seed);
        objects.buffers[i] = scene_buffer(GL_COPY_READ_BUFFER, 64);
        objects.framebuffers[i] = test_framebuffer(formats[i], SCENE_SIZE, SCENE_SIZE, 0, NULL);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glGenSamplers(1, &objects.samplers[i]);
    }
    glSamplerParameteri(objects.samplers[1], GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

static void run(void)
{
    seed = (uint32_t)test_number(0, 1);
    for (long i = 0; i < test_number(1, 1); i++) {
        scene_begin();
        create_objects();
        scene.show = show_all_targets;
        scene_run(frame);
    }
}

TEST_MAIN(TEST_SCENARIO(run))
