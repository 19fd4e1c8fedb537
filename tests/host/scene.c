#include "tests/host/scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/host/snapshot.h"

struct scene scene;

static void GLAPIENTRY show_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                    GLsizei length, const GLchar *text, const void *user)
{
    (void)id;
    (void)user;
    printf("message %x %x %x %.*s\n", source, type, severity, length, text);
}

static void begin_context(void)
{
    scene.context = test_context_create(test_config_from_environment());
    scene.show = scene_show_pixels;
    snapshot_discover();
    if (scene.context->config.debug) {
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
        glDebugMessageCallback(show_message, NULL);
    }
    scene.texture = test_noise_texture(SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_INCR, GL_INCR, GL_INCR);
    /* Softpipe would round any other colour when a trial flushes, and not otherwise. */
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void scene_begin(void)
{
    begin_context();
    scene.program = test_program(NULL, TEST_SHOW_TEXTURE);
    test_bind_quad();
}

void scene_begin_fixed(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};

    begin_context();
    glEnable(GL_TEXTURE_2D);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glTexCoordPointer(2, GL_FLOAT, 0, corners);
}

void scene_run(void (*frame)(void))
{
    const char *asked = getenv("TEST_FRAMES");

    for (long i = 0; i < (asked ? strtol(asked, NULL, 10) : SCENE_FRAMES); i++) {
        frame();
        scene_end_frame();
    }
    scene_show_errors();
    test_context_destroy(scene.context);
}

void scene_end_frame(void)
{
    scene_show_errors();
    scene.show();
    WATCH(test_swap(scene.context));
    WATCH(glClear(GL_DEPTH_BUFFER_BIT));
}

void scene_draw(void)
{
    WATCH(glDrawArrays(GL_TRIANGLE_STRIP, 0, 4));
}

void scene_show_errors(void)
{
    for (GLenum error = glGetError(); error != GL_NO_ERROR; error = glGetError())
        printf("error %x\n", error);
}

static void show_plane(const char *name, GLenum format, GLenum type)
{
    uint32_t pixels[SCENE_SIZE * SCENE_SIZE] = {0};

    glReadPixels(0, 0, SCENE_SIZE, SCENE_SIZE, format, type, pixels);
    printf("%s %08x\n", name, test_hash(pixels, sizeof(pixels)));
}

void scene_show_pixels(void)
{
    show_plane("colour", GL_RGBA, GL_UNSIGNED_BYTE);
    if (epoxy_is_desktop_gl()) {
        show_plane("depth", GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
        show_plane("stencil", GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
    }
}

void scene_show_buffer(GLenum target, GLsizeiptr size)
{
    const void *bytes = glMapBufferRange(target, 0, size, GL_MAP_READ_BIT);

    TEST_REQUIRE(bytes);
    printf("buffer %08x\n", test_hash(bytes, (size_t)size));
    glUnmapBuffer(target);
}

GLuint scene_buffer(GLenum target, GLsizeiptr size)
{
    unsigned char *bytes = malloc((size_t)size);
    GLuint buffer = 0;

    TEST_REQUIRE(bytes);
    for (GLsizeiptr i = 0; i < size; i++)
        bytes[i] = (unsigned char)i;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, bytes, GL_DYNAMIC_DRAW);
    free(bytes);
    return buffer;
}
