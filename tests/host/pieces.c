/*
 * Hosts whose draws are tried in pieces, or against copies of what they write. A scenario lasts
 * until such trials have run, and a repeat that reached the host's memory would add up in it.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tests/host/scene.h"
#include "tests/host/snapshot.h"

enum {
    FRAMES = 8,
    VERTICES = 6000,
    /* Each vertex has a cache line to itself. */
    STRIDE = 64,
    TABLE_BYTES = 1 << 18,
    SUMS_BYTES = 1 << 14,
    RANGE_START = 256,
    GROUPS = 4000,
};

#define TABLE "layout(binding = 0) readonly buffer Table { uint table[]; };"
#define SUMS "layout(binding = 1) buffer Sums { uint sums[]; };"
#define PIXEL "uint(gl_FragCoord.y) % 64u * 64u + uint(gl_FragCoord.x) % 64u"

static GLfloat vertices[VERTICES][STRIDE / sizeof(GLfloat)];
static GLushort indices[VERTICES];
static GLuint sums, image;
static void (*work)(void);

static void show_memory(void)
{
    GLint general = 0;

    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    if (sums) {
        glGetIntegerv(GL_COPY_READ_BUFFER_BINDING, &general);
        glBindBuffer(GL_COPY_READ_BUFFER, sums);
        scene_show_buffer(GL_COPY_READ_BUFFER, SUMS_BYTES);
        glBindBuffer(GL_COPY_READ_BUFFER, general);
    }
    if (image) {
        GLuint texels[SCENE_SIZE * SCENE_SIZE];

        glGetTextureImage(image, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(texels), texels);
        printf("image %08x\n", test_hash(texels, sizeof(texels)));
    }
}

static void frame(void)
{
    WATCH(work());
    if (sums || image)
        show_memory();
}

static void run(void (*draw)(void))
{
    work = draw;
    for (int i = SCENE_FRAMES; i < FRAMES; i++) {
        frame();
        scene_end_frame();
    }
    scene_run(frame);
}

/* Draws */

/* Small primitives, all over the target. */
static void begin_mesh(bool is_in_buffers)
{
    uint32_t seed = 1;

    scene_begin();
    glBindTexture(GL_TEXTURE_2D, 0);
    test_program(NULL, "void main() { color = vec4(uv, 0.5, 0.3); }");
    for (int i = 0; i < VERTICES; i++) {
        int row = i / 100;

        vertices[i][0] = (GLfloat)(i % 100 + test_random(&seed) % 5) / 50 - 1;
        vertices[i][1] = (GLfloat)(row + test_random(&seed) % 5) / 30 - 1;
        indices[i] = (GLushort)(VERTICES - 2 - i % (VERTICES - 1));
    }
    if (is_in_buffers) {
        glBufferData(GL_ARRAY_BUFFER, sizeof(vertices), vertices, GL_STATIC_DRAW);
        scene_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices));
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, sizeof(indices), indices);
    } else {
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        if (epoxy_gl_version() >= 30)
            glBindVertexArray(0);
        glEnableVertexAttribArray(0);
    }
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, STRIDE, is_in_buffers ? NULL : vertices);
}

static void bind_commands(GLenum target, const GLuint *words, size_t size)
{
    scene_buffer(target, (GLsizeiptr)size);
    glBufferSubData(target, 0, (GLsizeiptr)size, words);
}

/* Reads as one draw of arrays, or as two of elements. */
static void bind_draw_commands(void)
{
    static const GLuint words[] = {VERTICES / 2, 2, 3, 0, 0, VERTICES / 2, 1, 0, 1, 0};

    bind_commands(GL_DRAW_INDIRECT_BUFFER, words, sizeof(words));
}

#define T GL_TRIANGLES
#define U16 GL_UNSIGNED_SHORT
static const GLint firsts[] = {0, VERTICES / 2};
static const GLsizei counts[] = {VERTICES / 2, VERTICES / 2};
static const void *const client_lists[] = {indices, indices + VERTICES / 2};

/* Each scenario's name, what it sets up, and its call. */
// clang-format off
#define DRAWS(X) \
    X(strip, begin_mesh(true), glDrawArrays(GL_TRIANGLE_STRIP, 1, VERTICES - 1)) \
    X(line_strip, begin_mesh(true), glDrawArrays(GL_LINE_STRIP, 0, VERTICES)) \
    X(fan, begin_mesh(true), glDrawArrays(GL_TRIANGLE_FAN, 0, VERTICES)) \
    X(indexed, begin_mesh(true), glDrawElements(T, VERTICES, U16, NULL)) \
    X(base_vertex, begin_mesh(true), glDrawElementsBaseVertex(T, VERTICES, U16, NULL, 1)) \
    X(instanced, begin_mesh(true), glDrawArraysInstanced(T, 0, VERTICES, 2)) \
    X(base_instance, begin_mesh(true), \
      glDrawElementsInstancedBaseVertexBaseInstance(T, VERTICES, U16, NULL, 2, 1, 1)) \
    X(multi, begin_mesh(true), glMultiDrawArrays(T, firsts, counts, 2)) \
    X(indirect, (begin_mesh(true), bind_draw_commands()), glDrawArraysIndirect(T, NULL)) \
    X(multi_indirect, (begin_mesh(true), bind_draw_commands()), \
      glMultiDrawElementsIndirect(T, U16, NULL, 2, 0)) \
    X(indirect_without_indices, \
      (begin_mesh(true), bind_draw_commands(), glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0)), \
      glMultiDrawElementsIndirect(T, U16, NULL, 2, 0)) \
    X(client_arrays, begin_mesh(false), glDrawElements(T, VERTICES, U16, indices)) \
    X(client_multi, begin_mesh(false), glMultiDrawElements(T, counts, U16, client_lists, 2)) \
    X(patches, (begin_mesh(true), tessellate()), glDrawArrays(GL_PATCHES, 0, VERTICES))
// clang-format on

static void tessellate(void)
{
    GLuint program = glCreateProgram();

    test_attach_shader(program, GL_VERTEX_SHADER,
                       "#version 450\nin vec2 at; void main() { gl_Position = vec4(at, 0, 1); }");
    test_attach_shader(program, GL_TESS_EVALUATION_SHADER,
                       "#version 450\nlayout(triangles) in; void main() { gl_Position = "
                       "gl_in[int(gl_TessCoord.y + 2.0 * gl_TessCoord.z)].gl_Position; }");
    test_attach_shader(program, GL_FRAGMENT_SHADER,
                       "#version 450\nout vec4 color; void main() { color = vec4(0.3); }");
    test_link(program);
}

#define DEFINE_SCENARIO(name, set_up, call)                                                        \
    static void draw_##name(void)                                                                  \
    {                                                                                              \
        call;                                                                                      \
    }                                                                                              \
    static void name(void)                                                                         \
    {                                                                                              \
        set_up;                                                                                    \
        run(draw_##name);                                                                          \
    }
DRAWS(DEFINE_SCENARIO)

/* Writes */

static void draw_quad(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* The general binding is left at a third buffer. */
static void begin_with_memory(void)
{
    scene_begin();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     scene_buffer(GL_SHADER_STORAGE_BUFFER, TABLE_BYTES));
    sums = scene_buffer(GL_SHADER_STORAGE_BUFFER, SUMS_BYTES);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sums);
    scene_buffer(GL_SHADER_STORAGE_BUFFER, 16);
}

static void use_shader(GLenum stage, const char *declarations, const char *body)
{
    bool is_compute = stage == GL_COMPUTE_SHADER;
    const char *version = epoxy_is_desktop_gl() ? "450" : "310 es\nprecision highp float;";
    GLuint program = glCreateProgram();
    char source[1024];

    snprintf(source, sizeof(source), "#version %s\n%s\n%s void main() { %s }", version,
             declarations, is_compute ? "layout(local_size_x = 1) in;" : "out vec4 color;", body);
    test_attach_shader(program, stage, source);
    snprintf(source, sizeof(source),
             "#version %s\nin vec2 at; void main() { gl_Position = vec4(at, 0, 1); }", version);
    if (!is_compute)
        test_attach_shader(program, GL_VERTEX_SHADER, source);
    test_link(program);
}

static void add_in_fragments(const char *declarations)
{
    use_shader(GL_FRAGMENT_SHADER, declarations,
               "uint at = " PIXEL
               "; if (at % 64u < 32u) sums[at / 64u * 32u + at % 32u] += table[at];"
               "color = vec4(0.3);");
}

/* The argument declares `table` and `sums`. */
static void storage(void)
{
    begin_with_memory();
    add_in_fragments(test_argument(0, TABLE SUMS));
    run(draw_quad);
}

/* With argument 1, the range reaches far past the buffer's end, which GL allows. */
static void storage_range(void)
{
    begin_with_memory();
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, sums, RANGE_START,
                      test_number(0, 0) ? 1 << 22 : SUMS_BYTES / 2);
    add_in_fragments(TABLE SUMS);
    run(draw_quad);
}

/* The name now means another buffer, which this context has bound too, though not to that unit. */
static void storage_replaced_elsewhere(void)
{
    struct test_config config = test_config_from_environment();

    begin_with_memory();
    config.share = scene.context;
    struct test_context *other = test_context_create(config);

    glDeleteBuffers(1, &sums);
    glBindBuffer(GL_ARRAY_BUFFER, sums);
    glBufferData(GL_ARRAY_BUFFER, SUMS_BYTES, vertices, GL_DYNAMIC_DRAW);
    glFinish();
    test_context_destroy(other);
    test_make_current(scene.context);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, sums);
    add_in_fragments(TABLE SUMS);
    run(draw_quad);
}

/* The old code stays in use, but the program now describes nothing. */
static void break_with_binary(void)
{
    static int draws;
    GLint program = 0, format = 0;

    if (draws++ == 1) {
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        glGetIntegerv(GL_PROGRAM_BINARY_FORMATS, &format);
        glProgramBinary(program, format, indices, sizeof(indices));
    }
    draw_quad();
}

static void storage_after_failed_binary(void)
{
    begin_with_memory();
    add_in_fragments(TABLE SUMS);
    run(break_with_binary);
}

/* The argument is the texture's target. One layer of its second level is bound. */
static void begin_with_image(void)
{
    GLenum target = test_number(0, GL_TEXTURE_2D);

    begin_with_memory();
    glCreateTextures(target, 1, &image);
    if (target == GL_TEXTURE_2D)
        glTextureStorage2D(image, 2, GL_R32UI, 2 * SCENE_SIZE, 2 * SCENE_SIZE);
    else
        glTextureStorage3D(image, 2, GL_R32UI, 2 * SCENE_SIZE, 2 * SCENE_SIZE, 1);
    glTextureParameteri(image, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTextureParameteri(image, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glClearTexImage(image, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glBindImageTexture(1, image, 1, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
}

#define IMAGE "layout(binding = 1, r32ui) uniform uimage2D image;"
#define ADD_TO_IMAGE "imageStore(image, at, imageLoad(image, at) + table[at.x]);"

static void image_in_fragments(void)
{
    begin_with_image();
    use_shader(GL_FRAGMENT_SHADER, TABLE IMAGE,
               "ivec2 at = ivec2(gl_FragCoord.xy); color = vec4(0.3);" ADD_TO_IMAGE);
    run(draw_quad);
}

/* Dispatches */

static void dispatch_groups(void)
{
    glDispatchCompute(GROUPS, 1, 1);
}

static void dispatch_indirectly(void)
{
    glDispatchComputeIndirect(sizeof(GLuint));
}

#define ADD_TO_SUM "sums[gl_WorkGroupID.x] += table[gl_WorkGroupID.x];"

/* The argument is the shader's body. */
static void dispatch(void)
{
    begin_with_memory();
    use_shader(GL_COMPUTE_SHADER, TABLE SUMS, test_argument(0, ADD_TO_SUM));
    run(dispatch_groups);
}

static void indirect_dispatch(void)
{
    static const GLuint words[] = {0, GROUPS, 1, 1};

    begin_with_memory();
    bind_commands(GL_DISPATCH_INDIRECT_BUFFER, words, sizeof(words));
    use_shader(GL_COMPUTE_SHADER, TABLE SUMS, ADD_TO_SUM);
    run(dispatch_indirectly);
}

static void image_in_dispatch(void)
{
    begin_with_image();
    use_shader(GL_COMPUTE_SHADER, TABLE IMAGE,
               "ivec2 at = ivec2(gl_WorkGroupID.x % 64u, gl_WorkGroupID.x / 64u);" ADD_TO_IMAGE);
    run(dispatch_groups);
}

/* Targets */

/* A window takes any viewport, and this one is too large for a whole scratch target. */
static void band(void)
{
    scene_begin();
    glViewport(3, 5, 4000, 4000);
    run(draw_quad);
}

/* The argument is the shader. */
static void offset_viewport(void)
{
    scene_begin();
    test_program(NULL, test_argument(0, TEST_SHOW_TEXTURE));
    glViewport(9, 5, 200, 200);
    glEnable(GL_SCISSOR_TEST);
    glScissor(11, 2, 150, 160);
    run(draw_quad);
}

#define LIST_SCENARIO(name, ...) TEST_SCENARIO(name),
TEST_MAIN(DRAWS(LIST_SCENARIO) TEST_SCENARIO(storage), TEST_SCENARIO(storage_range),
          TEST_SCENARIO(storage_replaced_elsewhere), TEST_SCENARIO(storage_after_failed_binary),
          TEST_SCENARIO(image_in_fragments), TEST_SCENARIO(dispatch),
          TEST_SCENARIO(indirect_dispatch), TEST_SCENARIO(image_in_dispatch), TEST_SCENARIO(band),
          TEST_SCENARIO(offset_viewport))
