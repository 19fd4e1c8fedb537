/*
 * Hosts that draw on with old code, which counts in a buffer, while a sharing context gives the
 * program new code that does not. Halfway through they bind the program again.
 */
#include "tests/host/scene.h"

#define HEADER "#version 450\n"
#define VERTEX                                                                                     \
    HEADER "layout(location = 0) in vec2 at; out gl_PerVertex { vec4 gl_Position; };"              \
           "void main() { gl_Position = vec4(at, 0.0, 1.0); }"
#define FRAGMENT(declaration, statement)                                                           \
    HEADER "out vec4 color;" declaration "void main() { color = vec4(0.3);" statement "}"

enum {
    BUFFER_BYTES = 16,
    /* Enough for a new draw to have its turn for a trial. */
    FRAMES = 12,
};

static GLuint program, pipeline;

static void link_with(GLuint name, const char *fragment)
{
    GLuint shaders[2];
    GLsizei count = 0;

    glGetAttachedShaders(name, 2, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        glDetachShader(name, shaders[i]);
    test_attach_shader(name, GL_VERTEX_SHADER, VERTEX);
    test_attach_shader(name, GL_FRAGMENT_SHADER, fragment);
    glProgramParameteri(name, GL_PROGRAM_SEPARABLE, pipeline != 0);
    glLinkProgram(name);
}

static void relink(void)
{
    link_with(program, FRAGMENT("", ""));
}

static void load_binary(void)
{
    static char binary[1 << 20];
    GLuint source = glCreateProgram();
    GLsizei length = 0;
    GLenum format = 0;

    link_with(source, FRAGMENT("", ""));
    glGetProgramBinary(source, sizeof(binary), &length, &format, binary);
    glProgramBinary(program, format, binary, length);
}

static void bind(void)
{
    glUseProgram(pipeline ? 0 : program);
    if (pipeline) {
        glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, program);
        glBindProgramPipeline(pipeline);
    }
}

static void begin(bool has_pipeline)
{
    scene_begin();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     scene_buffer(GL_SHADER_STORAGE_BUFFER, BUFFER_BYTES));
    if (has_pipeline)
        glGenProgramPipelines(1, &pipeline);
    program = glCreateProgram();
    link_with(program, FRAGMENT("layout(binding = 0) buffer Block { uint count; };",
                                "atomicAdd(count, 1u);"));
    bind();
    /* Mesa 22.3 frees what a first draw with the old code would need. */
    scene_draw();
    scene_end_frame();
}

static void draw(void)
{
    scene_draw();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    scene_show_buffer(GL_SHADER_STORAGE_BUFFER, BUFFER_BYTES);
}

static void draw_frames(void)
{
    for (int i = 0; i < FRAMES; i++) {
        draw();
        scene_end_frame();
    }
}

static void change_elsewhere_and_draw(void (*change)(void))
{
    struct test_config config = scene.context->config;

    config.share = scene.context;
    struct test_context *other = test_context_create(config);

    change();
    glFinish();
    test_make_current(scene.context);
    draw_frames();
    bind();
    /* A label makes this another draw, which is due its first trials. */
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "bound again");
    draw_frames();
    test_context_destroy(scene.context);
    test_context_destroy(other);
}

static void linked(void)
{
    begin(false);
    change_elsewhere_and_draw(relink);
}

static void linked_in_pipeline(void)
{
    begin(true);
    change_elsewhere_and_draw(relink);
}

static void loaded(void)
{
    begin(false);
    change_elsewhere_and_draw(load_binary);
}

/* The old code outlives a link that fails, before there is any other context. */
static void linked_after_failure(void)
{
    begin(false);
    link_with(program, HEADER "void other() {}");
    change_elsewhere_and_draw(relink);
}

TEST_MAIN(TEST_SCENARIO(linked), TEST_SCENARIO(linked_in_pipeline), TEST_SCENARIO(loaded),
          TEST_SCENARIO(linked_after_failure))
