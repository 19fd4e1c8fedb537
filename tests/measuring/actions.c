/* Actions that draw, end frames and spend time. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/player.h"
#include "util/util.h"

#define US_PER_MS 1000
#define CONTROL_INTERVAL_MS 110

/* draw[=VERTICES[,TIMES]] */
static void draw(struct step *step)
{
    /* Fetched this way, the function is the fake GPU's where that is preloaded. */
    PFNGLDRAWARRAYSPROC draw_arrays = (PFNGLDRAWARRAYSPROC)eglGetProcAddress("glDrawArrays");

    for (long i = 0; i < GF_MAX(step->numbers[1], 1); i++)
        draw_arrays(GL_TRIANGLE_STRIP, 0, step->numbers[0] ? step->numbers[0] : 4);
}

/* The same as a plain draw, from another call site. */
static void draw_elsewhere(struct step *step)
{
    (void)step;
    test_draw_quad();
}

/* dispatch=COLUMNS,ROWS */
static void dispatch(struct step *step)
{
    glDispatchCompute(step->numbers[0], step->numbers[1], 1);
}

/* viewport=WIDTH,HEIGHT */
static void viewport(struct step *step)
{
    glViewport(0, 0, step->numbers[0], step->numbers[1]);
}

/* scissor=WIDTH,HEIGHT */
static void scissor(struct step *step)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, step->numbers[0], step->numbers[1]);
}

static void push(struct step *step)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, step->text);
}

static void swap(struct step *step)
{
    (void)step;
    test_swap(context);
}

/* surface=0 or 1: draws to that pbuffer from here on. */
static void surface(struct step *step)
{
    static const EGLint size[] = {EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE};
    static EGLSurface surfaces[2];

    if (!surfaces[0]) {
        surfaces[0] = context->egl.surface;
        surfaces[1] = eglCreatePbufferSurface(context->egl.display, context->egl.config, size);
    }
    context->egl.surface = surfaces[step->numbers[0] != 0];
    test_make_current(context);
}

/* replace_surface: draws to a new pbuffer, and destroys the old. destroy_surface: only the last. */
static void destroy_surface(struct step *step)
{
    (void)step;
    TEST_REQUIRE(eglDestroySurface(context->egl.display, context->egl.surface));
}

static void replace_surface(struct step *step)
{
    static const EGLint size[] = {EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE};

    test_release(context);
    destroy_surface(step);
    context->egl.surface = eglCreatePbufferSurface(context->egl.display, context->egl.config, size);
    test_make_current(context);
}

static void failing_swap(struct step *step)
{
    (void)step;
    TEST_REQUIRE(!eglSwapBuffers(context->egl.display, context->egl.surface));
}

/* fence[=wait] */
static void fence(struct step *step)
{
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);

    if (*step->text)
        glClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, 60 * GF_NS_PER_S);
    glDeleteSync(sync);
}

static void sleep_ms(struct step *step)
{
    usleep(step->numbers[0] * US_PER_MS);
}

/* Uses this much of the thread's CPU time, on the virtual clock. */
static void spin_ms(struct step *step)
{
    __typeof__(fake_clock_work) *work = dlsym(RTLD_DEFAULT, "fake_clock_work");

    TEST_REQUIRE(work);
    work(step->numbers[0] * GF_NS_PER_MS);
}

/* control=WORD: sends the word to $GPUFRAME_CONTROL, and waits until the next frame will read it.
 */
static void control(struct step *step)
{
    const char *path = getenv("GPUFRAME_CONTROL");

    TEST_REQUIRE(path);
    int fifo = open(path, O_WRONLY | O_NONBLOCK);

    TEST_REQUIRE(fifo >= 0 && dprintf(fifo, "%s\n", step->text) > 0);
    usleep(CONTROL_INTERVAL_MS * US_PER_MS);
    close(fifo);
}

/* print=ENUM: prints that integer of the state. */
static void print(struct step *step)
{
    GLint value = 0;

    glGetIntegerv(step->numbers[0], &value);
    printf("%d\n", value);
}

const struct action frame_actions[] = {
    {"call", call_by_name},
    {"control", control},
    {"destroy_surface", destroy_surface},
    {"dispatch", dispatch},
    {"draw", draw},
    {"draw_elsewhere", draw_elsewhere},
    {"failing_swap", failing_swap},
    {"fence", fence},
    {"print", print},
    {"push", push},
    {"replace_surface", replace_surface},
    {"scissor", scissor},
    {"sleep", sleep_ms},
    {"spin", spin_ms},
    {"surface", surface},
    {"swap", swap},
    {"viewport", viewport},
    {NULL},
};
