/* Hosts that make, move, lose and misuse contexts, and hosts that do too much. */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/host/scene.h"
#include "util/util.h"

static pthread_barrier_t barrier;

static void in_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;

    TEST_REQUIRE(pthread_create(&thread, NULL, work, argument) == 0);
    pthread_join(thread, NULL);
}

static void draw_frames(const struct test_context *context, int frames, int draws)
{
    for (int frame = 0; frame < frames; frame++) {
        for (int draw = 0; draw < draws; draw++)
            test_draw_quad();
        test_swap(context);
    }
}

static void one_frame(void)
{
    scene_draw();
    scene_end_frame();
}

struct worker {
    int draws;
    const struct test_context *share;
    uint32_t pixels;
};

static void *draw_in_own_context(void *argument)
{
    struct worker *worker = argument;
    struct test_config config = test_config_from_environment();

    config.share = worker->share;
    struct test_context *context = test_context_create(config);

    test_program(NULL, TEST_SHOW_TEXTURE);
    test_noise_texture(SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, (uint32_t)worker->draws);
    pthread_barrier_wait(&barrier);
    draw_frames(context, 19, worker->draws);
    for (int i = 0; i < worker->draws; i++)
        test_draw_quad();
    worker->pixels = test_read_pixel_hash(GL_UNSIGNED_BYTE) + glGetError();
    test_swap(context);
    test_context_destroy(context);
    return NULL;
}

static void two_threads(void)
{
    struct test_context *first = test_context_create(test_config_from_environment());
    const struct test_context *share = test_number(0, 0) ? first : NULL;
    struct worker workers[] = {{3, share}, {7, share}};
    pthread_t threads[GF_COUNT(workers)];

    test_release(first);
    pthread_barrier_init(&barrier, NULL, GF_COUNT(workers));
    for (size_t i = 0; i < GF_COUNT(workers); i++)
        TEST_REQUIRE(pthread_create(&threads[i], NULL, draw_in_own_context, &workers[i]) == 0);
    for (size_t i = 0; i < GF_COUNT(workers); i++) {
        pthread_join(threads[i], NULL);
        printf("colour %08x\n", workers[i].pixels);
    }
    test_context_destroy(first);
}

static void *draw_and_release(void *unused)
{
    test_make_current(scene.context);
    scene_draw();
    test_release(scene.context);
    return unused;
}

static void draw_on_two_threads(void)
{
    test_release(scene.context);
    in_thread(draw_and_release, NULL);
    test_make_current(scene.context);
    scene_draw();
}

static void moved_between_threads(void)
{
    scene_begin();
    scene_run(draw_on_two_threads);
}

static void *draw_and_leave(void *unused)
{
    scene_begin();
    for (int i = 0; i < SCENE_FRAMES; i++)
        one_frame();
    return unused;
}

static void thread_exits_while_current(void)
{
    in_thread(draw_and_leave, NULL);
    test_context_destroy(scene.context);
}

static void *destroy_context(void *unused)
{
    if (scene.context->config.glx)
        glXDestroyContext(scene.context->glx.display, scene.context->glx.context);
    else
        eglDestroyContext(scene.context->egl.display, scene.context->egl.context);
    return unused;
}

/* A context stays usable until it is released. */
static void destroyed_while_current(void)
{
    scene_begin();
    one_frame();
    if (test_number(0, 0))
        in_thread(destroy_context, NULL);
    else
        destroy_context(NULL);
    scene_draw();
    scene_show_errors();
    scene_show_pixels();
    test_release(scene.context);
}

static void show_egl(const char *what, EGLBoolean result)
{
    printf("%s: %u, error %x\n", what, result, eglGetError());
}

#define SHOW_EGL(call) show_egl(#call, call)

static void terminated_while_current(void)
{
    for (int i = 0; i < SCENE_FRAMES; i++) {
        scene_begin();
        one_frame();
        SHOW_EGL(eglTerminate(scene.context->egl.display));
        SHOW_EGL(((PFNEGLRELEASETHREADPROC)eglGetProcAddress("eglReleaseThread"))());
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void fail_egl_calls(void)
{
    EGLDisplay display = scene.context->egl.display;
    EGLSurface surface = scene.context->egl.surface;

    SHOW_EGL(eglSwapBuffers(display, EGL_NO_SURFACE));
    SHOW_EGL(eglSwapBuffers(EGL_NO_DISPLAY, surface));
    SHOW_EGL(eglMakeCurrent(display, surface, surface, &scene));
    SHOW_EGL(eglMakeCurrent(display, surface, surface, EGL_NO_CONTEXT));
    SHOW_EGL(eglDestroyContext(EGL_NO_DISPLAY, scene.context->egl.context));
    SHOW_EGL(eglTerminate(&scene));
    test_release(scene.context);
    test_make_current(scene.context);
    scene_draw();
}

static void failed_egl_calls(void)
{
    scene_begin();
    scene_run(fail_egl_calls);
}

/* Any EGL call resets the thread's error, even one that only looks up a function. */
static void pending_egl_error(void)
{
    struct test_context *context = test_context_create(test_config_from_environment());
    void (*draw)(GLenum, GLint, GLsizei) =
        (void (*)(GLenum, GLint, GLsizei))eglGetProcAddress("glDrawArrays");
    void (*clear)(GLbitfield) = (void (*)(GLbitfield))eglGetProcAddress("glClear");

    SHOW_EGL(eglBindAPI(EGL_NONE));
    eglBindAPI(EGL_NONE);
    clear(GL_COLOR_BUFFER_BIT);
    printf("error %x\n", eglGetError());
    test_program(NULL, TEST_SHOW_TEXTURE);
    test_noise_texture(SCENE_TEXTURE_SIZE, SCENE_TEXTURE_SIZE, 1);
    test_bind_quad();
    for (int i = 0; i < SCENE_FRAMES; i++) {
        eglBindAPI(EGL_NONE);
        draw(GL_TRIANGLE_STRIP, 0, 4);
        printf("error %x\n", eglGetError());
        test_swap(context);
    }
}

static void used_after_release(void)
{
    scene_begin();
    for (int i = 0; i < SCENE_FRAMES; i++)
        one_frame();
    test_release(scene.context);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    SHOW_EGL(eglSwapBuffers(scene.context->egl.display, scene.context->egl.surface));
    SHOW_EGL(eglDestroyContext(scene.context->egl.display, scene.context->egl.context));
    SHOW_EGL(eglTerminate(scene.context->egl.display));
}

static void swap_with_damage(void)
{
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap = (PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress(
        test_argument(0, "eglSwapBuffersWithDamageKHR"));
    EGLint area[] = {0, 0, 8, 8};

    scene_begin();
    for (int i = 0; i < SCENE_FRAMES; i++) {
        scene_draw();
        scene_show_pixels();
        SHOW_EGL(swap(scene.context->egl.display, scene.context->egl.surface, area, 1));
    }
    test_context_destroy(scene.context);
}

static void old_glx_context(void)
{
    struct test_context *context = test_context_create((struct test_config){.glx = true});
    Display *display = context->glx.display;
    Window window = context->glx.window;
    int wanted[] = {GLX_FBCONFIG_ID, 0, None};
    int count = 0;

    glXQueryContext(display, context->glx.context, GLX_FBCONFIG_ID, &wanted[1]);
    GLXFBConfig format = *glXChooseFBConfig(display, 0, wanted, &count);
    GLXContext contexts[] = {
        glXCreateContext(display, glXGetVisualFromFBConfig(display, format), NULL, True),
        glXCreateNewContext(display, format, GLX_RGBA_TYPE, NULL, True),
        glXCreateContextWithConfigSGIX(display, format, GLX_RGBA_TYPE, NULL, True),
    };
    PFNGLXMAKECURRENTREADSGIPROC make_current[] = {
        glXMakeContextCurrent,
        glXMakeCurrentReadSGI,
        glXMakeContextCurrent,
    };

    for (size_t i = 0; i < GF_COUNT(contexts); i++) {
        TEST_REQUIRE(make_current[i](display, window, window, contexts[i]));
        test_program(NULL, "void main() { color = vec4(uv, 0.0, 1.0); }");
        test_draw_quad();
        printf("colour %08x\n", test_read_pixel_hash(GL_UNSIGNED_BYTE));
        glXSwapBuffers(display, window);
        glXDestroyContext(display, contexts[i]);
    }
    test_context_destroy(context);
}

/* The driver goes away with the display, while the context is still current. */
static void display_closed_while_current(void)
{
    scene_begin();
    for (int i = 0; i < SCENE_FRAMES; i++)
        one_frame();
    XCloseDisplay(scene.context->glx.display);
}

/* Prints on stderr how much the heap grew in the last three quarters of the steps. */
static void repeat(void (*step)(void), long count)
{
    size_t before = 0;

    for (long i = 0; i < count; i++) {
        if (i == count / 4)
            before = mallinfo2().uordblks + mallinfo2().hblkhd;
        step();
    }
    fprintf(stderr, "grew %zd\n", (ssize_t)(mallinfo2().uordblks + mallinfo2().hblkhd - before));
    printf("done\n");
}

static void draw_nothing(void)
{
    glDrawArrays(GL_POINTS, 0, 0);
}

static void live_briefly(void)
{
    struct test_context *context = test_context_create(test_config_from_environment());

    draw_nothing();
    test_swap(context);
    test_context_destroy(context);
}

static void short_lived_contexts(void)
{
    repeat(live_briefly, test_number(0, 1000));
}

static void huge_frames(void)
{
    scene_begin();
    for (int i = 0; i < 2; i++) {
        repeat(draw_nothing, test_number(0, 100000));
        scene_end_frame();
    }
    test_context_destroy(scene.context);
}

static void clear_and_draw(void)
{
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_nothing();
    usleep(1000);
}

static void no_frame_ends(void)
{
    scene_begin();
    repeat(clear_and_draw, test_number(0, 2500));
}

static void finish_frame(void)
{
    scene_draw();
    glFinish();
}

static void fence_frame(void)
{
    scene_draw();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);

    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
}

static void never_swaps(void)
{
    scene_begin();
    scene_show_errors();
    test_framebuffer(GL_RGBA8, SCENE_SIZE, SCENE_SIZE, 0, NULL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (int i = 0; i < SCENE_FRAMES; i++)
        (test_number(0, 0) ? fence_frame : finish_frame)();
    scene_show_pixels();
    test_context_destroy(scene.context);
}

TEST_MAIN(TEST_SCENARIO(two_threads), TEST_SCENARIO(moved_between_threads),
          TEST_SCENARIO(thread_exits_while_current), TEST_SCENARIO(destroyed_while_current),
          TEST_SCENARIO(terminated_while_current), TEST_SCENARIO(failed_egl_calls),
          TEST_SCENARIO(pending_egl_error), TEST_SCENARIO(used_after_release),
          TEST_SCENARIO(swap_with_damage), TEST_SCENARIO(old_glx_context),
          TEST_SCENARIO(display_closed_while_current), TEST_SCENARIO(short_lived_contexts),
          TEST_SCENARIO(huge_frames), TEST_SCENARIO(no_frame_ends), TEST_SCENARIO(never_swaps))
