/* Hosts whose render targets and blending would show a repeated draw. */
#include <math.h>
#include <stdio.h>

#include "tests/host/scene.h"

#define ES_HEADER "#version 320 es\n"
#define ES_FRAGMENT "precision highp float; uniform sampler2D image; in vec2 uv;\n"
#define ES_VERTEX                                                                                  \
    ES_HEADER "in vec2 position; out vec2 uv;"                                                     \
              "void main() { uv = position * 0.5;"                                                 \
              "gl_Position = vec4(position, 0.0, 1.0); }"

static GLuint framebuffer;
static GLenum pixel_type = GL_UNSIGNED_BYTE;

static void show_color(void)
{
    printf("colour %08x\n", test_read_pixel_hash(pixel_type));
}

static void begin_with_target(GLenum format, int samples)
{
    scene_begin();
    framebuffer = test_framebuffer(format, SCENE_SIZE, SCENE_SIZE, samples, NULL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    scene.show = show_color;
}

static void window(void)
{
    scene_begin();
    scene_run(scene_draw);
}

static void draw_twice(void)
{
    scene_draw();
    glClear(GL_DEPTH_BUFFER_BIT);
    scene_draw();
}

static void normalized_target(void)
{
    begin_with_target((GLenum)test_number(0, GL_RGBA8), 0);
    if (epoxy_is_desktop_gl())
        glEnable(GL_FRAMEBUFFER_SRGB);
    scene_run(draw_twice);
}

/* Zero times infinity is not zero, and adding zero loses the sign of a zero. */
static void draw_special_values(void)
{
    static const GLfloat specials[] = {-0.0F, INFINITY, NAN, 1e-40F};

    glClearBufferfv(GL_COLOR, 0, specials);
    scene_draw();
}

static void float_target(void)
{
    begin_with_target((GLenum)test_number(0, GL_RGBA32F), 0);
    pixel_type = GL_FLOAT;
    test_program(NULL, "uniform sampler2D image; uniform float zero;"
                       "void main() { if (uv.y > 0.7) discard;"
                       "color = texture(image, uv) / (uv.x < 0.5 ? zero : 1.0); }");
    glBlendFunc(GL_ONE, GL_ONE);
    scene_run(draw_special_values);
}

/* Integer targets do not blend, and stand-ins would make this shader discard other pixels. */
static void integer_target(void)
{
    static const GLuint zeros[4];

    scene_begin();
    test_framebuffer(GL_RGBA32UI, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    glClearBufferuiv(GL_COLOR, 0, zeros);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    test_program(ES_VERTEX, ES_HEADER ES_FRAGMENT
                 "out uvec4 color; void main() { vec4 texel = texture(image, uv);"
                 "if (texel.a < 0.5) discard; color = uvec4(texel * 1000.0); }");
    pixel_type = GL_UNSIGNED_INT;
    scene.show = show_color;
    scene_run(scene_draw);
}

static void show_resolved(void)
{
    test_framebuffer(GL_RGBA8, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    GLint resolved = 0;

    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &resolved);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, SCENE_SIZE, SCENE_SIZE, 0, 0, SCENE_SIZE, SCENE_SIZE,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)resolved);
    scene_show_pixels();
    /* The read framebuffer stays apart from the draw framebuffer. */
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
}

static void multisampled_target(void)
{
    begin_with_target(GL_RGBA8, 4);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    scene.show = show_resolved;
    scene_run(scene_draw);
}

static void show_both_attachments(void)
{
    for (GLenum i = 0; i < 2; i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        printf("colour %08x\n", test_read_pixel_hash(i ? pixel_type : GL_UNSIGNED_BYTE));
    }
}

static void two_attachments(void)
{
    static const GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    GLenum format = (GLenum)test_number(0, GL_RGBA8);
    GLuint second = 0;

    begin_with_target(GL_RGBA8, 0);
    test_framebuffer(format, SCENE_SIZE, SCENE_SIZE, 0, &second);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, second, 0);
    glDrawBuffers(2, buffers);
    glClear(GL_COLOR_BUFFER_BIT);
    test_program(ES_VERTEX, ES_HEADER ES_FRAGMENT
                 "layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;"
                 "void main() { first = texture(image, uv); second = 0.1 / floor(first * 2.0); }");
    glDisablei(GL_BLEND, 0);
    glBlendFuncSeparatei(1, GL_ONE, GL_ONE, GL_DST_ALPHA, GL_ZERO);
    glBlendEquationSeparatei(1, GL_FUNC_REVERSE_SUBTRACT, GL_MAX);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    pixel_type = format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
    scene.show = show_both_attachments;
    scene_run(scene_draw);
}

static void depth_only_target(void)
{
    begin_with_target(GL_RGBA8, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    scene.show = scene_show_pixels;
    scene_run(scene_draw);
}

static void incomplete_target(void)
{
    scene_begin();
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    scene_run(scene_draw);
}

static void draw_after_deleting_target(void)
{
    framebuffer = test_framebuffer(GL_RGBA16F, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    glClear(GL_DEPTH_BUFFER_BIT);
    scene_draw();
    glDeleteFramebuffers(1, &framebuffer);
    scene_draw();
}

static void deleted_target(void)
{
    scene_begin();
    scene_run(draw_after_deleting_target);
}

static void logic_operation(void)
{
    scene_begin();
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    scene_run(scene_draw);
}

static void blend_constant(void)
{
    scene_begin();
    glBlendColor(0.2F, 1.5F, -0.5F, 0.7F);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_ONE, GL_CONSTANT_ALPHA, GL_ZERO);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_ADD);
    glStencilOpSeparate(GL_BACK, GL_ZERO, GL_INVERT, GL_DECR);
    scene_run(scene_draw);
}

static void draw_in_window_and_target(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    scene_draw();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    scene_draw();
}

/* Only the float target shows that the colour lies outside 0 to 1. */
static void unclamped_blend_constant(void)
{
    begin_with_target(GL_RGBA32F, 0);
    pixel_type = GL_FLOAT;
    glBlendColor(2, -1, 3, 4);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    scene_run(draw_in_window_and_target);
}

static void draw_and_show_second_blend(void)
{
    scene_draw();
    printf("blends %d\n", glIsEnabledIndexedEXT(GL_BLEND, 1));
}

static void old_indexed_blending(void)
{
    scene_begin();
    glDisableIndexedEXT(GL_BLEND, 1);
    scene_run(draw_and_show_second_blend);
}

static void advanced_blending(void)
{
    scene_begin();
    test_program(ES_VERTEX,
                 ES_HEADER ES_FRAGMENT "layout(blend_support_multiply) out; out vec4 color;"
                                       "void main() { color = texture(image, uv); }");
    glBlendEquation(GL_MULTIPLY);
    scene_run(scene_draw);
}

static void dual_source_blending(void)
{
    scene_begin();
    test_program(NULL, "uniform sampler2D image; layout(location = 0, index = 1) out vec4 weight;"
                       "void main() { color = texture(image, uv); weight = color.bgra; }");
    glBlendFunc(GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_ALPHA);
    scene_run(scene_draw);
}

static void framebuffer_fetch(void)
{
    scene_begin();
    test_program(ES_VERTEX,
                 ES_HEADER "#extension GL_EXT_shader_framebuffer_fetch : require\n" ES_FRAGMENT
                           "inout vec4 color;"
                           "void main() { color = color.gbra * 0.5 + texture(image, uv); }");
    scene_run(scene_draw);
}

static void scissor_array(void)
{
    scene_begin();
    glScissorIndexed(0, 3, 5, 40, 30);
    glScissorIndexed(1, 7, 9, 11, 13);
    glEnablei(GL_SCISSOR_TEST, (GLuint)test_number(0, 0));
    scene_run(scene_draw);
}

static void rasterizer_discard(void)
{
    scene_begin();
    glEnable(GL_RASTERIZER_DISCARD);
    scene_run(scene_draw);
}

static void draw_reading_target(void)
{
    glTextureBarrier();
    scene_draw();
}

static void target_is_texture(void)
{
    scene_begin();
    test_framebuffer(GL_RGBA8, SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, 0, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene.texture, 0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    test_program(NULL, "uniform sampler2D image; void main() { color = texture(image, uv).gbar; }");
    scene_run(draw_reading_target);
}

TEST_MAIN(TEST_SCENARIO(window), TEST_SCENARIO(normalized_target), TEST_SCENARIO(float_target),
          TEST_SCENARIO(integer_target), TEST_SCENARIO(multisampled_target),
          TEST_SCENARIO(two_attachments), TEST_SCENARIO(depth_only_target),
          TEST_SCENARIO(incomplete_target), TEST_SCENARIO(deleted_target),
          TEST_SCENARIO(logic_operation), TEST_SCENARIO(blend_constant),
          TEST_SCENARIO(unclamped_blend_constant), TEST_SCENARIO(old_indexed_blending),
          TEST_SCENARIO(advanced_blending), TEST_SCENARIO(dual_source_blending),
          TEST_SCENARIO(framebuffer_fetch), TEST_SCENARIO(scissor_array),
          TEST_SCENARIO(rasterizer_discard), TEST_SCENARIO(target_is_texture))
