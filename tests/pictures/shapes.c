/*
 * Rectangles of known place on a 160x120 target: shapes SCENARIO [FRAMES]. Each frame prints its
 * pixels and any state that a call changed.
 */
#include "tests/host/scene.h"
#include "tests/host/snapshot.h"
#include "util/util.h"

enum {
    WIDTH = 160,
    HEIGHT = 120,
    MAX_LAYERS = 3,
};

static const char vertex[] = "uniform vec4 box; uniform float depth;"
                             "void main() { uv = position * 0.5 + 0.5;"
                             "vec2 at = (box.xy + uv * box.zw) / vec2(160.0, 120.0);"
                             "gl_Position = vec4(at * 2.0 - 1.0, depth, 1.0); }";
static const char fragment[] = "uniform vec4 paint; uniform float cut;"
                               "void main() { if (uv.x < cut) discard; color = paint; }";

static struct test_context *context;
static GLuint program;

static void begin(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, -1, 1, 1, -1, 1, 1};
    struct test_config config = test_config_from_environment();
    GLuint buffer;
    config.width = WIDTH;
    config.height = HEIGHT;
    context = test_context_create(config);
    program = test_program(vertex, fragment);
    test_bind_quad();
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, MAX_LAYERS * sizeof(corners), NULL, GL_STATIC_DRAW);
    for (size_t i = 0; i < MAX_LAYERS; i++)
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(i * sizeof(corners)), sizeof(corners), corners);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glClearColor(0, 0, 1, 1);
    snapshot_discover();
}

static void set(const char *name, float value)
{
    glUniform1f(glGetUniformLocation(program, name), value);
}

static void rectangle(float x, float y, float width, float height, int layers)
{
    glUniform4f(glGetUniformLocation(program, "box"), x, y, width, height);
    glUniform4f(glGetUniformLocation(program, "paint"), 1, 0, 0, 1);
    WATCH(glDrawArrays(GL_TRIANGLES, 0, 6 * layers));
}

static void draw_shapes(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    rectangle(8, 16, 40, 24, 1);
    rectangle(100, 90, 100, 100, 3);
    rectangle(200, 0, 10, 10, 1);
    set("cut", 0.5F);
    rectangle(60, 10, 40, 30, 1);
    set("cut", 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(5, 70, 33, 21);
    rectangle(0, 0, WIDTH, HEIGHT, 1);
    glDisable(GL_SCISSOR_TEST);
    glViewport(120, 30, 20, 10);
    rectangle(0, 0, WIDTH, HEIGHT, 1);
    glViewport(0, 0, WIDTH, HEIGHT);
}

static void run(void (*draw)(void))
{
    for (long i = test_number(0, 3); i > 0; i--) {
        draw();
        scene_show_errors();
        printf("%08x\n", test_read_pixel_hash(GL_UNSIGNED_BYTE));
        if (!context->config.surfaceless)
            WATCH(test_swap(context));
    }
    test_context_destroy(context);
}

static void window(void)
{
    begin();
    run(draw_shapes);
}

static void flipped(void)
{
    begin();
    glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    run(draw_shapes);
}

static void no_window(void)
{
    begin();
    test_framebuffer(GL_RGBA8, WIDTH, HEIGHT, 0, NULL);
    run(draw_shapes);
}

static GLuint framebuffer;

static void draw_two_passes(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    draw_shapes();
    WATCH(glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH_ATTACHMENT}));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    rectangle(0, 0, 80, 60, 1);
}

/* Also takes a format, a number of samples, and 1 to store its rows from the top. */
static void offscreen(void)
{
    begin();
    framebuffer =
        test_framebuffer(test_number(1, GL_RGBA8), WIDTH, HEIGHT, test_number(2, 0), NULL);
    if (test_number(3, 0))
        glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    run(draw_two_passes);
}

static void draw_near_then_far(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    set("depth", -0.5F);
    rectangle(0, 0, 100, HEIGHT, 2);
    set("depth", 0.5F);
    rectangle(40, 20, 100, 50, 1);
}

static void hidden(void)
{
    begin();
    glEnable(GL_DEPTH_TEST);
    run(draw_near_then_far);
}

static void draw_depth_alone(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawBuffer(GL_NONE);
    draw_near_then_far();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void shadow_map(void)
{
    begin();
    program = test_program(vertex, "void main() {}");
    framebuffer = test_framebuffer(GL_RGBA8, WIDTH, HEIGHT, 0, NULL);
    glEnable(GL_DEPTH_TEST);
    run(draw_depth_alone);
}

static void draw_with_odd_state(void)
{
    glPixelStorei(GL_PACK_ROW_LENGTH, 999);
    glPixelStorei(GL_PACK_SKIP_ROWS, 7);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, framebuffer);
    draw_shapes();
    WATCH(test_swap(context));
    scene_show_buffer(GL_PIXEL_PACK_BUFFER, 4096);
    scene_show_errors();
}

static void odd_state(void)
{
    begin();
    framebuffer = scene_buffer(GL_PIXEL_PACK_BUFFER, 4096);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnablei(GL_BLEND, 1);
    glBlendEquationSeparatei(0, GL_MAX, GL_MIN);
    glBlendFunci(1, GL_ONE, GL_ONE);
    glColorMaski(1, false, true, false, true);
    glColorMaski(0, true, false, true, false);
    glLogicOp(GL_OR);
    glEnable(GL_COLOR_LOGIC_OP);
    glReadBuffer(GL_NONE);
    snapshot_discover();
    for (int i = 0; i < 3; i++)
        draw_with_odd_state();
    test_context_destroy(context);
}

static void discarded(void)
{
    begin();
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_RASTERIZER_DISCARD);
    run(draw_shapes);
}

static void draw_noise(void)
{
    glViewport(0, 0, 640, 640);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    test_draw_quad();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    test_draw_quad();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, 1, 1);
}

static void noise(void)
{
    context = test_context_create((struct test_config){.width = 640, .height = 640});
    framebuffer = test_framebuffer(GL_RGBA8, 320, 320, 0, NULL);
    test_noise_texture(640, 640, 1);
    test_program(NULL, TEST_SHOW_TEXTURE);
    run(draw_noise);
}

/* Takes the text that comes before the fragment shader's code. */
static void titled(void)
{
    char source[1024];
    context = test_context_create((struct test_config){0});
    snprintf(source, sizeof(source),
             "#version 130\n%s\nuniform sampler2D rock, unused; uniform vec4 tints[2];\n"
             "void main() { gl_FragColor = texture(rock, tints[0].xy) * tints[1]; }",
             test_argument(0, ""));
    program = glCreateProgram();
    test_attach_shader(program, GL_FRAGMENT_SHADER, source);
    test_link(program);
    test_draw_quad();
    test_swap(context);
    test_context_destroy(context);
}

TEST_MAIN(TEST_SCENARIO(window), TEST_SCENARIO(flipped), TEST_SCENARIO(no_window),
          TEST_SCENARIO(offscreen), TEST_SCENARIO(hidden), TEST_SCENARIO(shadow_map),
          TEST_SCENARIO(odd_state), TEST_SCENARIO(discarded), TEST_SCENARIO(noise),
          TEST_SCENARIO(titled))
