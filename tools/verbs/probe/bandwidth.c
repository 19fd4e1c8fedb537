/* The memory ceiling, as the fastest that a shader can copy a texture too large for any cache. */
#include "tools/util/cli.h"
#include "tools/verbs/probe/probe.h"

#define MAX_SIDE 4096
#define TEXEL_BYTES 4
/* The first pass compiles, and a GPU's clock needs a while to rise. */
#define MIN_PASSES 3
#define MIN_TIME_NS GF_NS_PER_S

/* Both are valid as GLSL 1.10 and as GLSL ES 1.00. */
static const char vertex_source[] = "attribute vec2 corner;\n"
                                    "varying vec2 uv;\n"
                                    "void main() {\n"
                                    "    uv = corner;\n"
                                    "    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);\n"
                                    "}\n";

/* The shift changes every pass, because Mali does not write a tile that has stayed the same. */
static const char fragment_source[] = "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
                                      "#define PRECISE highp\n"
                                      "#else\n"
                                      "#define PRECISE\n"
                                      "#endif\n"
                                      "#ifdef GL_ES\n"
                                      "precision mediump float;\n"
                                      "#endif\n"
                                      "uniform sampler2D image;\n"
                                      "uniform float shift;\n"
                                      "varying PRECISE vec2 uv;\n"
                                      "void main() {\n"
                                      "    gl_FragColor = fract(texture2D(image, uv) + shift);\n"
                                      "}\n";

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint use_copy_program(void)
{
    static const GLfloat triangle[] = {0, 0, 2, 0, 0, 2};
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, triangle);
    glEnableVertexAttribArray(0);
    return program;
}

/* It is left bound. */
static GLuint create_texture(GLsizei side, const uint32_t *texels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

/* The source is noise, which no frame buffer compression can shrink. */
static void bind_target_and_source(GLsizei side)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture(side, NULL), 0);
    glViewport(0, 0, side, side);

    size_t count = (size_t)side * side;
    uint32_t *noise = gf_new(count, sizeof(*noise));
    for (size_t i = 0; i < count; i++)
        noise[i] = (uint32_t)gf_hash_number(gf_hash_number(GF_HASH_SEED, i), i);
    create_texture(side, noise);
    free(noise);
}

struct gf_texture_copy gf_texture_copy_begin(const struct gf_gl *gl)
{
    GLsizei side = gf_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    side = GF_MIN(side, MAX_SIDE);
    GLint shift_location = glGetUniformLocation(use_copy_program(), "shift");
    bind_target_and_source(side);
    return (struct gf_texture_copy){shift_location, .bytes = (double)side * side * TEXEL_BYTES};
}

/* The clear spares a tiler from reading the target back in. */
void gf_texture_copy_draw(struct gf_texture_copy *copy)
{
    glUniform1f(copy->shift_location, (GLfloat)(copy->passes++ % 16) / 16);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static int64_t time_pass(struct gf_texture_copy *copy)
{
    glFinish();
    int64_t start_ns = gf_now_ns();
    gf_texture_copy_draw(copy);
    glFinish();
    return gf_now_ns() - start_ns;
}

struct gf_bandwidth gf_bandwidth_measure(const struct gf_gl *gl)
{
    if (!gl->has[GF_GL_SHADERS] || !gl->has[GF_GL_FRAMEBUFFERS])
        gf_fail("measuring bandwidth needs shaders and framebuffer objects");
    struct gf_texture_copy copy = gf_texture_copy_begin(gl);

    int64_t best_ns = INT64_MAX;
    int64_t total_ns = 0;
    while (copy.passes < MIN_PASSES || total_ns < MIN_TIME_NS) {
        int64_t pass_ns = time_pass(&copy);
        GLenum error = glGetError();
        if (error)
            gf_fail("the driver refused to copy a texture of %.0f MiB (GL error 0x%04x)",
                    copy.bytes / 0x1p20, error);
        best_ns = GF_MIN(best_ns, pass_ns);
        total_ns += pass_ns;
    }
    double best_s = (double)best_ns / GF_NS_PER_S;
    return (struct gf_bandwidth){2 * copy.bytes / 0x1p30 / best_s, copy.bytes};
}
