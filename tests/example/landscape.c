/* usage: landscape [--mipmaps]. The program that docs/profiling.md profiles and fixes. */
#include <string.h>

#include "tests/support/support.h"

#define WIDTH 800
#define HEIGHT 600
#define HORIZON 300
#define FRAMES 400

static const char sky_shader[] =
    "void main() {\n"
    "    float cloud = 0.0;\n"
    "    for (float size = 2.0; size < 200.0; size *= 2.0)\n"
    "        cloud += sin(uv.x * size + cos(uv.y * size * 1.3)) / size;\n"
    "    color = vec4(0.5, 0.7, 0.9, 1.0) + (uv.y < 0.2 + cloud / 3.0 ? -0.4 : cloud / 4.0);\n"
    "}\n";

/* Four layers of one texture, on a plane that runs to the horizon. */
static const char ground_shader[] =
    "uniform sampler2D soil; const vec4 grass = vec4(0.15, 0.35, 0.0, 1.0);\n"
    "void main() {\n"
    "    vec2 place = vec2(uv.x - 0.5, 1.0) / (1.02 - uv.y);\n"
    "    color = (texture(soil, place) * texture(soil, place.yx * 1.7) + fract(place.x * 3.0) +\n"
    "             texture(soil, place * 2.3) * texture(soil, place.yx * 3.1)) / 4.0 + grass;\n"
    "}\n";

static void draw_part(const char *name, GLuint program, int bottom, int top)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glUseProgram(program);
    glViewport(0, bottom, WIDTH, top - bottom);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glPopDebugGroup();
}

int main(int argc, char **argv)
{
    struct test_context *context = test_context_create(
        (struct test_config){.api = TEST_GL_CORE, .glx = true, .width = WIDTH, .height = HEIGHT});
    GLuint sky = test_program(NULL, sky_shader);
    GLuint ground = test_program(NULL, ground_shader);

    test_bind_quad();
    test_noise_texture(8192, 8192, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    if (argc > 1 && strcmp(argv[1], "--mipmaps") == 0) {
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_part("sky", sky, HORIZON, HEIGHT);
        draw_part("ground", ground, 0, HORIZON);
        test_swap(context);
    }
    test_context_destroy(context);
    return 0;
}
