/*
 * usage: causes SCENE slow|fixed FRAMES. Prints the mean frame time in nanoseconds, and a hash of
 * the last picture; with $TEST_EACH_PICTURE, of every one.
 */
#include "tests/findings/twin.h"

#define WARM_UP_FRAMES 3

bool is_fixed;
int frame_count;
GLuint ripples, flat, picture;
uint32_t *noise;

void draw(GLuint program, float size, float depth)
{
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "place"), 0, 0, depth, size);
    test_draw_quad();
}

void begin(GLuint framebuffer, GLbitfield cleared)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
    if (cleared)
        glClear(cleared);
}

void begin_window(void)
{
    begin(0, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

GLuint new_buffer(GLenum target, size_t bytes, const void *data, GLenum usage)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, data, usage);
    return buffer;
}

static void set_up(void)
{
    uint32_t seed = 1;
    TEST_REQUIRE(noise = malloc(LARGE_BYTES));
    for (size_t i = 0; i < LARGE_BYTES / sizeof(*noise); i++)
        noise[i] = test_random(&seed);
    ripples = test_program(PLACED, RIPPLES);
    flat = test_program(PLACED, FLAT);
    picture = test_program(
        PLACED, "uniform sampler2D image; void main() { color = texture(image, uv.yx); }");
    test_bind_quad();
}

/* A pbuffer's swap waits for nothing, so this keeps one frame in flight, as a window does. */
static void end_frame(const struct test_context *context)
{
    static EGLSync last;
    test_swap(context);
    EGLSync own = eglCreateSync(context->egl.display, EGL_SYNC_FENCE, NULL);
    if (last) {
        eglClientWaitSync(context->egl.display, last, EGL_SYNC_FLUSH_COMMANDS_BIT, EGL_FOREVER);
        eglDestroySync(context->egl.display, last);
    }
    last = own;
}

static const struct scene *find_scene(const char *name)
{
    const struct scene *const tables[] = {causes, fixes};
    for (size_t i = 0; i < GF_COUNT(tables); i++) {
        for (const struct scene *scene = tables[i]; scene->name; scene++) {
            if (strcmp(scene->name, name) == 0)
                return scene;
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    const struct scene *scene = argc == 4 ? find_scene(argv[1]) : NULL;
    bool shows_each = getenv("TEST_EACH_PICTURE");
    if (!scene)
        test_fail("usage: causes SCENE slow|fixed FRAMES");
    int frames = frame_count = (int)strtol(argv[3], NULL, 10);
    TEST_REQUIRE(frames > WARM_UP_FRAMES);
    is_fixed = strcmp(argv[2], "fixed") == 0;
    struct test_config config = test_config_from_environment();
    config.width = config.height = SIDE;
    struct test_context *context = test_context_create(config);
    set_up();

    int64_t start_ns = 0;
    for (int frame = 0; frame < frames; frame++) {
        start_ns = frame == WARM_UP_FRAMES ? gf_now_ns() : start_ns;
        scene->draw_frame(frame);
        if (shows_each)
            printf("each %" PRIu32 "\n", test_read_pixel_hash(GL_UNSIGNED_BYTE));
        end_frame(context);
    }
    int64_t mean_ns = (gf_now_ns() - start_ns) / (frames - WARM_UP_FRAMES);
    printf("frame %" PRId64 "\npicture %" PRIu32 "\n", mean_ns,
           test_read_pixel_hash(GL_UNSIGNED_BYTE));
    TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    test_context_destroy(context);
    return 0;
}
