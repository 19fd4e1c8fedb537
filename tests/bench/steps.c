/* The kinds of work that scenes are made of. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/workload.h"
#include "util/util.h"

#define TINY_DRAWS_PER_ROW 50
#define TINY_SCALE 0.004F

static const char vertex_shader[] =
    "uniform vec4 place;\n"
    "void main() { uv = vec2(place.w); gl_Position = vec4(position * place.z + place.xy, 0, 1); }";

/*
 * `pixel` is the window position. `spot` is far from that of any neighbour, loop turn or earlier
 * frame, so a texture read there misses every cache that cannot hold the whole texture.
 */
#define FRAGMENT_SHADER                                                                            \
    "#define COPY %d.0\n"                                                                          \
    "uniform highp %s image;\n"                                                                    \
    "void main() {\n"                                                                              \
    "    vec2 pixel = gl_FragCoord.xy;\n"                                                          \
    "    vec3 spot = pixel.x * vec3(0.8191725, 0.6710436, 0.5497005) +\n"                          \
    "                pixel.y * vec3(0.4142136, 0.7320508, 0.2360680) + uv.x;\n"                    \
    "    vec4 sum = vec4(fract(spot), 1.0);\n"                                                     \
    "    for (int turn = 0; turn < %d; turn++) {\n"                                                \
    "        spot = fract(spot + vec3(0.3819660, 0.2451223, 0.4301597));\n"                        \
    "        %s\n"                                                                                 \
    "    }\n"                                                                                      \
    "    color = fract(sum);\n"                                                                    \
    "}\n"

static const char *sampler_type(const struct texture *texture)
{
    switch (texture ? texture->target : GL_TEXTURE_2D) {
    case GL_TEXTURE_CUBE_MAP:
        return "samplerCube";
    case GL_TEXTURE_2D_ARRAY:
        return "sampler2DArray";
    case GL_TEXTURE_3D:
        return "sampler3D";
    default:
        return "sampler2D";
    }
}

static void compile(struct live_step *live)
{
    const struct step *step = live->step;
    int turns = step->issue == issue_band ? step->amount : 1;
    char *source = NULL;

    TEST_REQUIRE(asprintf(&source, FRAGMENT_SHADER, live->copy, sampler_type(step->texture), turns,
                          step->shader) > 0);
    live->program = test_program(vertex_shader, source);
    live->place_location = glGetUniformLocation(live->program, "place");
    free(source);
}

static GLint or_nearest(GLint filter)
{
    return filter ? filter : GL_NEAREST;
}

void step_bind(struct live_step *live)
{
    const struct step *step = live->step;

    if (step->shader && !live->program)
        compile(live);
    glUseProgram(live->program);
    if (!step->texture)
        return;
    GLenum target = step->texture->target;

    glBindTexture(target, playback.small_textures ? live->small_texture : live->texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, or_nearest(step->min_filter));
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, or_nearest(step->mag_filter));
}

void issue_band(const struct live_step *live)
{
    uint32_t seed = (uint32_t)playback.frame;

    glUniform4f(live->place_location, 0, 0, 1, (float)test_random(&seed) / (float)UINT32_MAX);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void issue_tiny_draws(const struct live_step *live)
{
    for (int i = 0; i < live->step->amount; i++) {
        div_t cell = div(i, TINY_DRAWS_PER_ROW);

        glUniform4f(live->place_location, 1.8F * cell.rem / TINY_DRAWS_PER_ROW - 0.9F,
                    1.8F * cell.quot / TINY_DRAWS_PER_ROW - 0.9F, TINY_SCALE, 0);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        if (playback.finish_draws)
            glFinish();
    }
}

static GLuint off_screen_target(int which, int size)
{
    static GLuint framebuffers[2];
    GLint viewport[4];

    if (!framebuffers[which]) {
        glGetIntegerv(GL_VIEWPORT, viewport);
        framebuffers[which] = test_framebuffer(GL_RGBA8, size, size, 0, NULL);
        glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }
    return framebuffers[which];
}

void issue_clear(const struct live_step *live)
{
    glBindFramebuffer(GL_FRAMEBUFFER, off_screen_target(0, live->step->amount));
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void issue_blit(const struct live_step *live)
{
    int size = live->step->amount;
    GLuint source = off_screen_target(0, size);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, off_screen_target(1, size));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBlitFramebuffer(0, 0, size / 2, size / 2, 0, 0, size, size, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void issue_spin(const struct live_step *live)
{
    int64_t stop_ns = gf_now_ns() + live->step->amount * GF_NS_PER_US;

    while (gf_now_ns() < stop_ns)
        continue;
}

void issue_wait_for_tick(const struct live_step *live)
{
    int64_t period_ns = GF_NS_PER_S / live->step->amount;
    struct timespec rest = {.tv_nsec = (long)(period_ns - gf_now_ns() % period_ns)};

    nanosleep(&rest, NULL);
}
