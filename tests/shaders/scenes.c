/* Programs to be recorded. With SHOW_MESSAGES set, it prints what the compiler says, and when. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

#define MAX_PROGRAMS 64
#define FRAMES 4
#define VERTEX "#version 330\nlayout(location = 0) in vec4 at; void main() { gl_Position = at; }"
#define FRAGMENT "#version 330\nout vec4 color; void main() { color = sin(gl_FragCoord); }"
#define PLAIN "void main() { color = vec4(uv, 0.0, 1.0); }"

static void GLAPIENTRY show(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                            const GLchar *text, const void *data)
{
    (void)type, (void)id, (void)severity, (void)data;
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER)
        printf("%.*s\n", length, text);
}

/* Unlike epoxy's, this one leads to the fake compiler where that is preloaded. */
void *linked_get_proc_address(const char *name) __asm__("eglGetProcAddress");

static struct test_context *start(void)
{
    glClear = linked_get_proc_address("glClear");
    glDrawArrays = linked_get_proc_address("glDrawArrays");
    glLinkProgram = linked_get_proc_address("glLinkProgram");
    struct test_context *context = test_context_create(test_config_from_environment());
    if (getenv("SHOW_MESSAGES")) {
        glDebugMessageCallback(show, NULL);
        glEnable(GL_DEBUG_OUTPUT);
    }
    return context;
}

static void draw_frames(const struct test_context *context, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        test_draw_quad();
        test_swap(context);
    }
}

static GLuint labelled(GLuint program, const char *label)
{
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

/* Arguments: a frame, then fragment shaders, which are linked at once and drawn from that frame. */
static void programs(void)
{
    struct test_context *context = start();
    GLuint plain = test_program(NULL, PLAIN), names[MAX_PROGRAMS];
    int count = 0;
    for (const char *body; count < MAX_PROGRAMS && (body = test_argument(count + 1, NULL));) {
        printf("program %d\n", count);
        names[count++] = test_program(NULL, body);
    }
    for (long frame = 0; frame < test_number(0, 0) + FRAMES; frame++) {
        glUseProgram(plain);
        test_draw_quad();
        for (int i = 0; frame >= test_number(0, 0) && i < count; i++) {
            glUseProgram(names[i]);
            glClear(GL_COLOR_BUFFER_BIT);
            test_draw_quad();
        }
        test_swap(context);
    }
    test_context_destroy(context);
}

/* softpipe stipples in the shader, so the change makes it compile another in mid-run. */
static void variant(void)
{
    struct test_context *context = start();
    GLuint first = labelled(test_program(NULL, "void main() { color = uv.xyxy * 3.0; }"), "first");
    labelled(test_program(NULL, PLAIN), "second");
    draw_frames(context, FRAMES);
    glUseProgram(first);
    draw_frames(context, FRAMES);
    puts("stippling");
    test_draw_quad();
    glEnable(GL_POLYGON_STIPPLE);
    draw_frames(context, FRAMES);
    test_context_destroy(context);
}

static GLuint separable(GLenum stage, const char *source)
{
    GLuint program = glCreateProgram();
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    test_attach_shader(program, stage, source);
    test_link(program);
    return program;
}

/* Arguments: what to append to the vertex and to the fragment shader. */
static void pipeline(void)
{
    struct test_context *context = start();
    char vertex[1024], fragment[1024];
    snprintf(vertex, sizeof(vertex), "%s\n%s", VERTEX, test_argument(0, ""));
    snprintf(fragment, sizeof(fragment), "%s\n%s", FRAGMENT, test_argument(1, ""));
    GLuint name;
    glGenProgramPipelines(1, &name);
    glUseProgramStages(name, GL_VERTEX_SHADER_BIT,
                       labelled(separable(GL_VERTEX_SHADER, vertex), "front"));
    glUseProgramStages(name, GL_FRAGMENT_SHADER_BIT,
                       labelled(separable(GL_FRAGMENT_SHADER, fragment), "back"));
    glUseProgram(0);
    glBindProgramPipeline(name);
    draw_frames(context, FRAMES);
    test_context_destroy(context);
}

struct shader {
    GLenum stage;
    const char *source;
};

static void link_all(const struct shader *shaders)
{
    GLuint program = glCreateProgram();
    for (; shaders->source; shaders++)
        test_attach_shader(program, shaders->stage, shaders->source);
    glLinkProgram(program);
}

#define LINK(...) link_all((const struct shader[]){__VA_ARGS__, {0}})

/* Each way to make a program, some of them twice. Needs llvmpipe. */
static void kinds(void)
{
    struct test_context *context = start();
    for (int again = 0; again < 2; again++) {
        LINK({GL_FRAGMENT_SHADER, FRAGMENT}, {GL_VERTEX_SHADER, VERTEX});
        LINK({GL_VERTEX_SHADER, "void main() { gl_Position = gl_Vertex; }\r\n"},
             {GL_FRAGMENT_SHADER, "/* #version 450 */ // #version 440\n # version 120\n"
                                  "vec4 shade(); void main() { gl_FragColor = shade(); }"},
             {GL_FRAGMENT_SHADER, "vec4 shade() { return vec4(0.5); } // caf\xc3\xa9"});
    }
    LINK({GL_VERTEX_SHADER, "#version 300 es\nvoid main() { gl_Position = vec4(0.0); }"},
         {GL_FRAGMENT_SHADER, "#version 300 es\nvoid main() {}"});
    LINK({GL_VERTEX_SHADER, VERTEX},
         {GL_TESS_CONTROL_SHADER, "#version 400\nlayout(vertices = 3) out; void main() {}"},
         {GL_TESS_EVALUATION_SHADER, "#version 400\nlayout(triangles) in; void main() {}"},
         {GL_GEOMETRY_SHADER, "#version 330\nlayout(triangles) in;\n"
                              "layout(points, max_vertices = 1) out; void main() {}"},
         {GL_FRAGMENT_SHADER, FRAGMENT});
    LINK(
        {GL_VERTEX_SHADER, "#version 150 compatibility\nvoid main() { gl_Position = gl_Vertex; }"});
    LINK({GL_COMPUTE_SHADER, "#version 430\nlayout(local_size_x = 1) in; void main() {}"});
    glCreateShaderProgramv(GL_FRAGMENT_SHADER, 2,
                           (const char *[]){"#version 410\n", "void main() {}"});
    LINK(
        {GL_VERTEX_SHADER, "#version 330\nvoid never_defined(); void main() { never_defined(); }"});
    test_program(NULL, PLAIN);
    draw_frames(context, 1);
    test_context_destroy(context);
}

/* Arguments: how many programs of 32 KiB to link before the first draw. */
static void long_sources(void)
{
    static char source[32768];
    struct test_context *context = start();
    for (long i = 0; i < test_number(0, 0); i++) {
        int length = snprintf(source, sizeof(source), PLAIN " // %ld ", i);
        memset(source + length, '-', sizeof(source) - 1 - length);
        glDeleteProgram(test_program(NULL, source));
    }
    draw_frames(context, 1);
    test_context_destroy(context);
}

/* Arguments: a frame, and a fragment shader to link in it. */
static void late_link(void)
{
    struct test_context *context = start();
    GLuint plain = test_program(NULL, PLAIN);
    draw_frames(context, (int)test_number(0, 0));
    test_draw_quad();
    test_program(NULL, test_argument(1, PLAIN));
    glUseProgram(plain);
    draw_frames(context, FRAMES);
    test_context_destroy(context);
}

/* Arguments: whole sources, a vertex and a fragment shader for each program. */
static void sources(void)
{
    struct test_context *context = start();
    for (int i = 0; test_argument(i + 1, NULL); i += 2)
        LINK({GL_VERTEX_SHADER, test_argument(i, "")},
             {GL_FRAGMENT_SHADER, test_argument(i + 1, "")});
    test_program(NULL, PLAIN);
    draw_frames(context, 1);
    test_context_destroy(context);
}

TEST_MAIN(TEST_SCENARIO(programs), TEST_SCENARIO(variant), TEST_SCENARIO(pipeline),
          TEST_SCENARIO(kinds), TEST_SCENARIO(long_sources), TEST_SCENARIO(late_link),
          TEST_SCENARIO(sources))
