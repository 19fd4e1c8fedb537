/* Hosts whose draws do more than make pixels, or whose programs are hard to inspect. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/host/scene.h"
#include "tests/host/snapshot.h"

enum {
    BUFFER_BYTES = 1024
};

#define HEADER "#version 450\n"
#define FRAGMENT_INPUTS "layout(location = 0) in vec2 uv; out vec4 color; uniform sampler2D image;"
#define VERTEX                                                                                     \
    HEADER "layout(location = 0) in vec2 position; layout(location = 0) out vec2 uv;"              \
           "out gl_PerVertex { vec4 gl_Position; };"                                               \
           "void main() { uv = position * 0.5; gl_Position = vec4(position, 0.0, 1.0); }"
#define COUNTER_BLOCK "layout(binding = 0) buffer Block { uint count; };"
#define COUNTING_FRAGMENT                                                                          \
    HEADER FRAGMENT_INPUTS COUNTER_BLOCK                                                           \
        "void main() { atomicAdd(count, 1u); color = texture(image, uv); }"

static GLenum written_target;

static void bind_written_buffer(GLenum target)
{
    written_target = target;
    glBindBufferBase(target, 0, scene_buffer(target, BUFFER_BYTES));
}

static void draw_and_show_buffer(void)
{
    scene_draw();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    scene_show_buffer(written_target, BUFFER_BYTES);
}

static void begin_with_storage(void)
{
    scene_begin();
    bind_written_buffer(GL_SHADER_STORAGE_BUFFER);
}

static void storage_buffer(void)
{
    begin_with_storage();
    test_program(VERTEX, COUNTING_FRAGMENT);
    scene_run(draw_and_show_buffer);
}

static void storage_in_vertex_shader(void)
{
    begin_with_storage();
    test_program(HEADER COUNTER_BLOCK "in vec2 position; out vec2 uv; void main() {"
                                      "atomicAdd(count, 1u); uv = position;"
                                      "gl_Position = vec4(position, 0.0, 1.0); }",
                 TEST_SHOW_TEXTURE);
    scene_run(draw_and_show_buffer);
}

static void atomic_counter(void)
{
    scene_begin();
    bind_written_buffer(GL_ATOMIC_COUNTER_BUFFER);
    test_program(VERTEX, HEADER FRAGMENT_INPUTS
                 "layout(binding = 0) uniform atomic_uint count;"
                 "void main() { atomicCounterIncrement(count); color = texture(image, uv); }");
    scene_run(draw_and_show_buffer);
}

static void image_store(void)
{
    GLuint texture = 0;

    scene_begin();
    written_target = GL_TEXTURE_BUFFER;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, scene_buffer(GL_TEXTURE_BUFFER, BUFFER_BYTES));
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    test_program(VERTEX, HEADER FRAGMENT_INPUTS
                 "layout(r32ui) uniform uimageBuffer counts;"
                 "void main() { imageAtomicAdd(counts, 0, 1u); color = texture(image, uv); }");
    scene_run(draw_and_show_buffer);
}

/* Replaces the current program with a pipeline of VERTEX and one more stage. */
static void bind_pipeline(GLenum stage, GLbitfield stage_bit, const char *source)
{
    const char *vertex = VERTEX;
    GLuint pipeline = 0;

    glUseProgram(0);
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(pipeline, stage_bit, glCreateShaderProgramv(stage, 1, &source));
    glBindProgramPipeline(pipeline);
}

static void storage_in_pipeline(void)
{
    begin_with_storage();
    bind_pipeline(GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT, COUNTING_FRAGMENT);
    scene_run(draw_and_show_buffer);
}

static void detach_shaders(GLuint program)
{
    GLuint shaders[2];
    GLsizei count = 0;

    glGetAttachedShaders(program, 2, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        glDetachShader(program, shaders[i]);
}

/* What was learnt about the program at its first draw is no longer true. */
static void relinked_with_storage(void)
{
    begin_with_storage();
    scene_draw();
    detach_shaders(scene.program);
    test_attach_shader(scene.program, GL_VERTEX_SHADER, VERTEX);
    test_attach_shader(scene.program, GL_FRAGMENT_SHADER, COUNTING_FRAGMENT);
    glLinkProgram(scene.program);
    scene_run(draw_and_show_buffer);
}

static void binary_with_storage(void)
{
    static char binary[1 << 20];
    GLsizei length = 0;
    GLenum format = 0;

    begin_with_storage();
    scene_draw();
    glGetProgramBinary(test_program(VERTEX, COUNTING_FRAGMENT), sizeof(binary), &length, &format,
                       binary);
    glUseProgram(scene.program);
    glProgramBinary(scene.program, format, binary, length);
    scene_run(draw_and_show_buffer);
}

/* The old executable stays in use, but the program now describes nothing. */
static void failed_relink_with_storage(void)
{
    begin_with_storage();
    GLuint program = test_program(VERTEX, COUNTING_FRAGMENT);

    test_attach_shader(program, GL_FRAGMENT_SHADER, HEADER "void main() {}");
    glLinkProgram(program);
    scene_run(draw_and_show_buffer);
}

/* It lasts only as long as it stays current. */
static void deleted_program(void)
{
    scene_begin();
    detach_shaders(scene.program);
    glDeleteProgram(scene.program);
    scene_run(scene_draw);
}

/* Any glUseProgram forgets the choice. */
static void subroutine(void)
{
    scene_begin();
    GLuint program = test_program(VERTEX, HEADER FRAGMENT_INPUTS
                                  "subroutine vec4 Shade(); subroutine uniform Shade shade;"
                                  "subroutine(Shade) vec4 plain() { return vec4(1.0); }"
                                  "subroutine(Shade) vec4 textured() { return texture(image, uv); }"
                                  "void main() { color = shade(); }");
    GLuint choice = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "textured");

    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &choice);
    scene_run(scene_draw);
}

/* Argument 1 puts the shader in a pipeline. */
static void geometry_without_output(void)
{
    const char *geometry = HEADER "layout(triangles) in; layout(points, max_vertices = 1) out;"
                                  "void main() {}";

    scene_begin();
    if (test_number(0, 0)) {
        bind_pipeline(GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT, geometry);
    } else {
        GLuint program = glCreateProgram();
        test_attach_shader(program, GL_VERTEX_SHADER, VERTEX);
        test_attach_shader(program, GL_GEOMETRY_SHADER, geometry);
        test_link(program);
    }
    scene_run(scene_draw);
}

static void dispatch(void)
{
    WATCH(glDispatchCompute(4, 1, 1));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    scene_show_buffer(written_target, BUFFER_BYTES);
}

static void compute(void)
{
    begin_with_storage();
    GLuint program = glCreateProgram();

    test_attach_shader(program, GL_COMPUTE_SHADER,
                       HEADER COUNTER_BLOCK "layout(local_size_x = 8) in;"
                                            "void main() { atomicAdd(count, 1u); }");
    test_link(program);
    scene_run(dispatch);
}

static void capture_points(void)
{
    bool counted = test_number(0, 0);
    GLuint query = 0;
    GLuint written = 0;

    glGenQueries(1, &query);
    if (counted)
        glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_POINTS);
    WATCH(glDrawArrays(GL_POINTS, 0, 4));
    glPauseTransformFeedback();
    WATCH(glDrawArrays(GL_POINTS, 0, 1));
    glResumeTransformFeedback();
    WATCH(glDrawArrays(GL_POINTS, 1, 2));
    glEndTransformFeedback();
    if (counted) {
        glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
        printf("written %u\n", written);
    }
    scene_show_buffer(written_target, BUFFER_BYTES);
}

static void transform_feedback(void)
{
    const char *varying = "uv";

    scene_begin();
    bind_written_buffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    glTransformFeedbackVaryings(scene.program, 1, &varying, GL_INTERLEAVED_ATTRIBS);
    test_link(scene.program);
    scene_run(capture_points);
}

static void draw_in_every_way(void)
{
    static const GLint firsts[] = {0, 1};
    static const GLsizei counts[] = {3, 3};
    static const void *const offsets[] = {NULL, NULL};
    const GLenum strip = GL_TRIANGLE_STRIP;
    const GLenum byte = GL_UNSIGNED_BYTE;

    WATCH(glDrawElements(strip, 4, byte, NULL));
    WATCH(glDrawRangeElements(strip, 0, 3, 4, byte, NULL));
    WATCH(glDrawElementsBaseVertex(strip, 3, byte, NULL, 1));
    WATCH(glDrawArraysInstanced(strip, 0, 4, 2));
    WATCH(glDrawElementsInstancedBaseVertexBaseInstance(strip, 3, byte, NULL, 2, 1, 1));
    WATCH(glMultiDrawArrays(strip, firsts, counts, 2));
    WATCH(glMultiDrawElements(strip, counts, byte, offsets, 2));
    WATCH(glDrawArraysIndirect(strip, NULL));
    WATCH(glMultiDrawElementsIndirect(strip, byte, NULL, 1, 0));
}

static void every_kind_of_draw(void)
{
    static const GLuint command[] = {4, 1, 0, 0, 0};

    scene_begin();
    glDisable(GL_DEPTH_TEST);
    scene_buffer(GL_ELEMENT_ARRAY_BUFFER, 4);
    scene_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof(command));
    glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 0, sizeof(command), command);
    scene_run(draw_in_every_way);
}

TEST_MAIN(TEST_SCENARIO(storage_buffer), TEST_SCENARIO(storage_in_vertex_shader),
          TEST_SCENARIO(atomic_counter), TEST_SCENARIO(image_store),
          TEST_SCENARIO(storage_in_pipeline), TEST_SCENARIO(relinked_with_storage),
          TEST_SCENARIO(binary_with_storage), TEST_SCENARIO(failed_relink_with_storage),
          TEST_SCENARIO(deleted_program), TEST_SCENARIO(subroutine),
          TEST_SCENARIO(geometry_without_output), TEST_SCENARIO(compute),
          TEST_SCENARIO(transform_feedback), TEST_SCENARIO(every_kind_of_draw))
