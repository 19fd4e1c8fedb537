/* Actions that make GL objects and set state. A step makes its object once, then binds it. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/textures.h"
#include "tests/measuring/player.h"
#include "util/util.h"

#define BUFFER_BYTES 65536

static GLuint current_program(void)
{
    GLint name = 0;

    glGetIntegerv(GL_CURRENT_PROGRAM, &name);
    return name;
}

/* program=FRAGMENT_SHADER */
static void program(struct step *step)
{
    if (!step->object)
        step->object = test_program(NULL, step->text);
    glUseProgram(step->object);
}

/* compute=SHADER */
static void compute(struct step *step)
{
    if (!step->object) {
        step->object = glCreateProgram();
        test_attach_shader(step->object, GL_COMPUTE_SHADER, step->text);
        test_link(step->object);
    }
    glUseProgram(step->object);
}

/* compile=COUNT: builds programs that all differ, and uses none. */
static void compile(struct step *step)
{
    GLuint used = current_program();
    char source[128];

    for (long i = 0; i < step->numbers[0]; i++) {
        snprintf(source, sizeof(source), "void main() { color = atan(uv.xyxy, vec4(%ld)); }", i);
        glDeleteProgram(test_program(NULL, source));
    }
    glUseProgram(used);
}

static void label_program(struct step *step)
{
    glObjectLabel(GL_PROGRAM, current_program(), -1, step->text);
}

/* texture=TARGET,FORMAT,SIZE[,MIN_FILTER] */
static void texture(struct step *step)
{
    GLenum target = step->numbers[0];
    int size = step->numbers[2];
    GLint filter = step->numbers[3] ? step->numbers[3] : GL_NEAREST;

    if (!step->object) {
        bool layered = target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D;

        step->object = texture_create(&(struct texture){
            .target = target,
            .format = step->numbers[1],
            .width = size,
            .height = size,
            .depth = layered ? 8 : 0,
            .mipmapped = filter == GL_LINEAR_MIPMAP_LINEAR,
        });
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    glBindTexture(target, step->object);
}

/* framebuffer=FORMAT,WIDTH,HEIGHT[,SAMPLES], or with no argument the window. */
static void framebuffer(struct step *step)
{
    const long *n = step->numbers;

    if (n[0] && !step->object)
        step->object = test_framebuffer(n[0], n[1], n[2], n[3], NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, step->object);
    glViewport(0, 0, n[0] ? n[1] : context->config.width, n[0] ? n[2] : context->config.height);
}

/* Binds a framebuffer of two views, which only the fake GPU offers. */
static void multiview(struct step *step)
{
    static const struct texture views = {GL_TEXTURE_2D_ARRAY, GL_RGBA8, 64, 64, 2};
    PFNGLFRAMEBUFFERTEXTUREMULTIVIEWOVRPROC attach =
        (PFNGLFRAMEBUFFERTEXTUREMULTIVIEWOVRPROC)eglGetProcAddress(
            "glFramebufferTextureMultiviewOVR");
    bool is_new = !step->object;

    if (is_new)
        glGenFramebuffers(1, &step->object);
    glBindFramebuffer(GL_FRAMEBUFFER, step->object);
    if (is_new)
        attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture_create(&views), 0, 0, views.depth);
}

/* buffer=TARGET[,BYTES[,INDEX]]: binds one, also at that index. */
static void buffer(struct step *step)
{
    if (!step->object)
        step->object =
            bind_new_buffer(step->numbers[0], GF_MAX(step->numbers[1], BUFFER_BYTES), NULL);
    glBindBufferBase(step->numbers[0], step->numbers[2], step->object);
}

/* stride=BYTES: takes the vertices from a buffer of zeros, this far apart. */
static void stride(struct step *step)
{
    size_t size = VERTEX_COUNT * step->numbers[0];

    if (!step->object) {
        void *zeros = calloc(1, size);

        step->object = bind_new_buffer(GL_ARRAY_BUFFER, size, zeros);
        free(zeros);
    }
    glBindBuffer(GL_ARRAY_BUFFER, step->object);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, step->numbers[0], NULL);
}

/* attachments=COUNT: draws to that many, each of them the framebuffer's first texture. */
static void attachments(struct step *step)
{
    GLenum points[8];
    GLint name = 0;

    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    TEST_REQUIRE(step->numbers[0] <= (long)GF_COUNT(points));
    for (int i = 0; i < step->numbers[0]; i++) {
        points[i] = GL_COLOR_ATTACHMENT0 + i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, points[i], GL_TEXTURE_2D, name, 0);
    }
    glDrawBuffers(step->numbers[0], points);
}

/* map=TARGET */
static void map(struct step *step)
{
    TEST_REQUIRE(
        glMapBufferRange(step->numbers[0], 0, BUFFER_BYTES, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT));
    glUnmapBuffer(step->numbers[0]);
}

/* upload=TARGET,SIZE: SIZE * SIZE * 4 bytes, to the 2D texture or the buffer bound there. */
static void upload(struct step *step)
{
    GLenum target = step->numbers[0];
    long size = step->numbers[1];
    void *bytes = calloc(size * size, 4);

    TEST_REQUIRE(bytes);
    if (target == GL_TEXTURE_2D)
        glTexImage2D(target, 0, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    else
        glBufferData(target, size * size * 4, bytes, GL_STATIC_DRAW);
    free(bytes);
}

/* enable=CAPABILITY */
static void enable(struct step *step)
{
    glEnable(step->numbers[0]);
}

static void select_mode(struct step *step)
{
    static GLuint hits[16];

    (void)step;
    glSelectBuffer(GF_COUNT(hits), hits);
    glRenderMode(GL_SELECT);
}

/* Makes a link of the current program fail, which leaves its old code in use. */
static void break_link(struct step *step)
{
    const char *name = "missing";

    (void)step;
    glTransformFeedbackVaryings(current_program(), 1, &name, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(current_program());
}

/* begin_query=TARGET */
static void begin_query(struct step *step)
{
    if (!step->object)
        glGenQueries(1, &step->object);
    glBeginQuery(step->numbers[0], step->object);
}

static void end_query(struct step *step)
{
    glEndQuery(step->numbers[0]);
}

/* Relinks the current program to capture its positions. */
static void capture_positions(struct step *step)
{
    const char *name = "gl_Position";

    (void)step;
    glTransformFeedbackVaryings(current_program(), 1, &name, GL_INTERLEAVED_ATTRIBS);
    test_link(current_program());
}

/* list=MODE: makes display list 1, which holds one draw. */
static void list(struct step *step)
{
    glNewList(1, step->numbers[0]);
    test_draw_quad();
    glEndList();
}

/* Reloads the current program from its own binary. */
static void reload(struct step *step)
{
    static char binary[1 << 20];
    GLsizei length = 0;
    GLenum format = 0;

    (void)step;
    glGetProgramBinary(current_program(), sizeof(binary), &length, &format, binary);
    glProgramBinary(current_program(), format, binary, length);
}

/* keep_in_tiles=samples or pixels. The driver here may refuse, but the hooks see the request. */
static void keep_in_tiles(struct step *step)
{
    if (strcmp(step->text, "samples") == 0)
        ((PFNGLRENDERBUFFERSTORAGEMULTISAMPLEEXTPROC)eglGetProcAddress(
            "glRenderbufferStorageMultisampleEXT"))(GL_RENDERBUFFER, 4, GL_RGBA8, 8, 8);
    else
        glEnable(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
    glGetError();
}

/* wait_for_query: counts the samples of one draw, and waits for the answer. */
static void wait_for_query(struct step *step)
{
    GLuint samples = 0;

    if (!step->object)
        glGenQueries(1, &step->object);
    glBeginQuery(GL_SAMPLES_PASSED, step->object);
    test_draw_quad();
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(step->object, GL_QUERY_RESULT, &samples);
}

const struct action object_actions[] = {
    {"attachments", attachments},
    {"begin_query", begin_query},
    {"break_link", break_link},
    {"buffer", buffer},
    {"capture_positions", capture_positions},
    {"compile", compile},
    {"compute", compute},
    {"enable", enable},
    {"end_query", end_query},
    {"framebuffer", framebuffer},
    {"keep_in_tiles", keep_in_tiles},
    {"label_program", label_program},
    {"list", list},
    {"map", map},
    {"multiview", multiview},
    {"program", program},
    {"reload", reload},
    {"select", select_mode},
    {"stride", stride},
    {"texture", texture},
    {"upload", upload},
    {"wait_for_query", wait_for_query},
    {NULL},
};
