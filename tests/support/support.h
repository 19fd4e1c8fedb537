/*
 * What GL test programs share. Link the meson dependency `test_support`.
 *
 *    static void two_frames(void)
 *    {
 *        struct test_context *context = test_context_create(test_config_from_environment());
 *
 *        test_program(NULL, "void main() { color = vec4(uv, 0.0, 1.0); }");
 *        for (int frame = 0; frame < 2; frame++) {
 *            test_draw_quad();
 *            test_swap(context);
 *        }
 *        test_context_destroy(context);
 *    }
 *
 *    TEST_MAIN(TEST_SCENARIO(two_frames))
 *
 * A helper that fails says why on stderr and exits with TEST_FAILED.
 */
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <epoxy/glx.h>
#include <stdbool.h>

#include "tests/support/scenario.h"

/* Contexts */

enum test_api {
    TEST_GL,
    TEST_GL_CORE,
    TEST_GLES
};

/* All zero is a compatibility context on a 64x64 EGL pbuffer, which needs no display server. */
struct test_config {
    enum test_api api;
    int major, minor; /* the least version; 0 means 3.3 for core and 2.0 for GLES */
    bool glx;         /* a window on $DISPLAY */
    bool surfaceless; /* EGL with no surface */
    bool debug;
    bool no_error;
    int width, height;
    int samples;
    const struct test_context *share;
};

struct test_context {
    struct test_config config;
    struct {
        EGLDisplay display;
        EGLConfig config;
        EGLContext context;
        EGLSurface surface;
    } egl;
    struct {
        Display *display;
        GLXContext context;
        Window window;
    } glx;
};

/*
 * Reads $TEST_CONTEXT: words from gl, core, gles, gles1, glx, surfaceless, debug, no_error and
 * msaa, as in "gles,debug".
 */
struct test_config test_config_from_environment(void);

/*
 * The new context is current. Its surface is RGBA8 with depth and stencil. EGL uses the device with
 * the number in $TEST_EGL_DEVICE, or else the surfaceless platform.
 */
struct test_context *test_context_create(struct test_config config);
void test_context_destroy(struct test_context *context);
void test_make_current(const struct test_context *context);
void test_release(const struct test_context *context);
void test_swap(const struct test_context *context);

/* Objects. These call nothing that draws, clears or ends a frame, unless their name says so. */

/*
 * Links a program and makes it current. A source with no #version is GLSL 3.30 or ES 3.00, mapped
 * to older versions by macros, and has `in vec2 position` and `out vec2 uv` (vertex) or `in vec2
 * uv` and `out vec4 color` (fragment) declared. A NULL vertex shader passes the position through,
 * with `uv` from 0 to 1.
 */
GLuint test_program(const char *vertex, const char *fragment);
/* Compiles a source as it stands and attaches it. */
void test_attach_shader(GLuint program, GLenum stage, const char *source);
/* Links, and makes the program current. */
void test_link(GLuint program);

/* A fragment shader that shows the texture on unit 0. */
#define TEST_SHOW_TEXTURE "uniform sampler2D image; void main() { color = texture(image, uv); }"

/* Points attribute 0 at a new four-vertex triangle strip that covers the viewport. */
void test_bind_quad(void);
/* One glDrawArrays, after test_bind_quad() if attribute 0 is not enabled. */
void test_draw_quad(void);

/* An RGBA8 2D texture with linear filters and no mipmaps, left bound. */
GLuint test_noise_texture(int width, int height, uint32_t seed);

/*
 * A framebuffer with depth and stencil, left bound with the viewport set. Its colour is a texture,
 * stored in `texture` unless that is NULL, or a renderbuffer if `samples` is above 0. Needs GL 3 or
 * GLES 3.
 */
GLuint test_framebuffer(GLenum format, int width, int height, int samples, GLuint *texture);

/* Reads the viewport's area as RGBA of bytes, GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
uint32_t test_read_pixel_hash(GLenum type);
