#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

static bool has_version_3(void)
{
    return epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 33 : 30);
}

static const char *version_line(void)
{
    if (epoxy_is_desktop_gl())
        return has_version_3() ? "#version 330\n" : "#version 120\n";
    return has_version_3() ? "#version 300 es\nprecision highp float;\n"
                           : "#version 100\nprecision highp float;\n";
}

static const char *declarations(GLenum stage)
{
    if (stage == GL_VERTEX_SHADER && has_version_3())
        return "in vec2 position; out vec2 uv;\n";
    if (stage == GL_VERTEX_SHADER)
        return "#define in attribute\n#define out varying\n"
               "in vec2 position; out vec2 uv;\n";
    if (has_version_3())
        return "in vec2 uv; layout(location = 0) out vec4 color;\n";
    return "#define in varying\n#define color gl_FragColor\n#define texture texture2D\n"
           "in vec2 uv;\n";
}

void test_attach_shader(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    GLint compiled = 0;
    char log[1024];

    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        glGetShaderInfoLog(shader, sizeof(log), NULL, log);
        test_fail("%s\n%s", source, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void attach_portable(GLuint program, GLenum stage, const char *body)
{
    char *source = NULL;

    if (strstr(body, "#version")) {
        test_attach_shader(program, stage, body);
        return;
    }
    TEST_REQUIRE(asprintf(&source, "%s%s%s", version_line(), declarations(stage), body) > 0);
    test_attach_shader(program, stage, source);
    free(source);
}

void test_link(GLuint program)
{
    GLint linked = 0;
    char log[1024];

    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        glGetProgramInfoLog(program, sizeof(log), NULL, log);
        test_fail("%s", log);
    }
    glUseProgram(program);
}

GLuint test_program(const char *vertex, const char *fragment)
{
    static const char pass_through[] =
        "void main() { uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }";
    GLuint program = glCreateProgram();

    attach_portable(program, GL_VERTEX_SHADER, vertex ? vertex : pass_through);
    attach_portable(program, GL_FRAGMENT_SHADER, fragment);
    glBindAttribLocation(program, 0, "position");
    test_link(program);
    return program;
}

void test_bind_quad(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint name = 0;

    if (has_version_3()) {
        glGenVertexArrays(1, &name);
        glBindVertexArray(name);
    }
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

void test_draw_quad(void)
{
    GLint enabled = 0;

    glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
    if (!enabled)
        test_bind_quad();
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static GLuint bind_new_texture(GLint filter)
{
    GLuint texture = 0;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

GLuint test_noise_texture(int width, int height, uint32_t seed)
{
    size_t count = (size_t)width * (size_t)height;
    uint32_t *texels = calloc(count, sizeof(*texels));
    GLuint texture = bind_new_texture(GL_LINEAR);

    TEST_REQUIRE(texels);
    for (size_t i = 0; i < count; i++)
        texels[i] = test_random(&seed);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return texture;
}

static void attach_renderbuffer(GLenum attachment, GLenum format, int width, int height,
                                int samples)
{
    GLuint renderbuffer = 0;

    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static GLuint attach_texture(GLenum format, int width, int height)
{
    GLint bound = 0;

    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    GLuint texture = bind_new_texture(GL_NEAREST);

    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBindTexture(GL_TEXTURE_2D, (GLuint)bound);
    return texture;
}

GLuint test_framebuffer(GLenum format, int width, int height, int samples, GLuint *texture)
{
    GLuint framebuffer = 0;
    GLuint color = 0;

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (samples > 0)
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, width, height, samples);
    else
        color = attach_texture(format, width, height);
    attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, width, height, samples);
    TEST_REQUIRE(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glViewport(0, 0, width, height);
    if (texture)
        *texture = color;
    return framebuffer;
}

uint32_t test_read_pixel_hash(GLenum type)
{
    GLenum format = type == GL_INT || type == GL_UNSIGNED_INT ? GL_RGBA_INTEGER : GL_RGBA;
    GLint area[4] = {0};

    glGetIntegerv(GL_VIEWPORT, area);
    size_t size = (size_t)area[2] * (size_t)area[3] * (type == GL_UNSIGNED_BYTE ? 4 : 16);
    void *pixels = calloc(1, size);

    TEST_REQUIRE(pixels);
    glReadPixels(area[0], area[1], area[2], area[3], format, type, pixels);
    uint32_t hash = test_hash(pixels, size);

    free(pixels);
    return hash;
}
