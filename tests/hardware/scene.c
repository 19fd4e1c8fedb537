/* Programs for the fake GPU. Every frame is a light draw, a heavy one and another light one. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/support.h"

#define FIRST_HIGH_FD 100

static long frame_count(void)
{
    return test_number(0, 6);
}

static void report_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                           const GLchar *message, const void *data)
{
    (void)source, (void)id, (void)severity, (void)length, (void)data;
    if (type == GL_DEBUG_TYPE_ERROR)
        test_fail("the host got a debug message: %s", message);
}

static struct test_context *start(void)
{
    struct test_context *context = test_context_create(test_config_from_environment());
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(report_message, NULL);
    test_program(NULL, TEST_SHOW_TEXTURE);
    test_noise_texture(512, 512, 1);
    test_bind_quad();
    return context;
}

static void draw_frames(const struct test_context *context, long count)
{
    for (long frame = 0; frame < count; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        test_swap(context);
        TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    }
}

/* This is the host's only wait. It lets the results of the last frames arrive. */
static void frames(void)
{
    struct test_context *context = start();
    draw_frames(context, frame_count());
    glFinish();
    test_context_destroy(context);
}

/* As `frames`, a millisecond apart. */
static void paced_frames(void)
{
    struct test_context *context = start();
    for (long frame = 0; frame < frame_count(); frame++) {
        draw_frames(context, 1);
        usleep(1000);
    }
    glFinish();
    test_context_destroy(context);
}

static void keeps_its_input(void)
{
    int ends[2];
    char byte = 0;
    TEST_REQUIRE(pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) == STDIN_FILENO);
    TEST_REQUIRE(write(ends[1], "!", 1) == 1);
    frames();
    TEST_REQUIRE(read(STDIN_FILENO, &byte, 1) == 1 && byte == '!');
    TEST_REQUIRE(fcntl(STDIN_FILENO, F_GETFD) == 0);
}

static void two_contexts(void)
{
    struct test_context *contexts[] = {start(), start()};
    for (long frame = 0; frame < 2 * frame_count(); frame++) {
        test_make_current(contexts[frame % 2]);
        draw_frames(contexts[frame % 2], 1);
    }
    test_context_destroy(contexts[0]);
    draw_frames(contexts[1], 1);
    test_context_destroy(contexts[1]);
}

static void *run_frames(void *unused)
{
    frames();
    return unused;
}

/* A second context comes and goes while the first stays current. */
static void guest_thread(void)
{
    struct test_context *context = start();
    pthread_t guest;
    draw_frames(context, 1);
    TEST_REQUIRE(pthread_create(&guest, NULL, run_frames, NULL) == 0);
    pthread_join(guest, NULL);
    draw_frames(context, 1);
    test_context_destroy(context);
}

static void two_threads(void)
{
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        TEST_REQUIRE(pthread_create(&threads[i], NULL, run_frames, NULL) == 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

static void duplicated_descriptors(void)
{
    for (int fd = STDERR_FILENO + 1; fd < 10; fd++)
        (void)!dup2(fd, fd + 50);
    frames();
}

/* Spares the GL driver's own, as a program that went on drawing would have to. */
static void closes_descriptors(void)
{
    struct test_context *context = start();
    draw_frames(context, frame_count());
    closefrom(FIRST_HIGH_FD);
    draw_frames(context, frame_count());
    test_context_destroy(context);
}

/* A child that lives on must not keep the counters from the parent's next context. */
static void forks(void)
{
    struct test_context *context = start();
    draw_frames(context, frame_count());
    int child_started[2];
    int parent_finished[2];
    TEST_REQUIRE(pipe(child_started) == 0 && pipe(parent_finished) == 0);
    pid_t child = fork();
    close(child ? child_started[1] : parent_finished[1]);
    char byte;
    if (!child) {
        close(child_started[1]);
        _exit((int)read(parent_finished[0], &byte, 1));
    }
    TEST_REQUIRE(read(child_started[0], &byte, 1) == 0);
    test_context_destroy(context);
    frames();
    close(parent_finished[1]);
    waitpid(child, NULL, 0);
}

static void pending_egl_error(void)
{
    struct test_context *context = start();
    TEST_REQUIRE(!eglBindAPI(EGL_NONE));
    glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
    TEST_REQUIRE(eglGetError() == EGL_BAD_PARAMETER);
    draw_frames(context, 1);
    glFinish();
    test_context_destroy(context);
}

/* Epoxy would refuse these functions, since it sees only llvmpipe's extensions. */
#define EXTENSION(name) ((__typeof__(epoxy_##name))eglGetProcAddress(#name))

/* These two start counting after as many frames as the second argument says, in mid-frame. */
static struct test_context *start_late(void)
{
    struct test_context *context = start();
    draw_frames(context, test_number(1, 0));
    if (test_number(1, 0))
        glClear(GL_COLOR_BUFFER_BIT);
    return context;
}

/* With a third argument, another context draws before the counting starts and while it runs. */
static struct test_context *start_bystander(void)
{
    struct test_context *bystander = test_number(2, 0) ? start() : NULL;
    if (bystander)
        draw_frames(bystander, 1);
    return bystander;
}

static void draw_counted_frames(struct test_context *context, struct test_context *bystander)
{
    if (bystander) {
        test_make_current(bystander);
        draw_frames(bystander, 1);
        test_context_destroy(bystander);
        test_make_current(context);
    }
    draw_frames(context, frame_count());
}

static void own_monitor(void)
{
    struct test_context *bystander = start_bystander();
    struct test_context *context = start_late();
    GLuint monitor = 0;
    GLuint result[4] = {0};
    EXTENSION(glGenPerfMonitorsAMD)(1, &monitor);
    EXTENSION(glSelectPerfMonitorCountersAMD)(monitor, GL_TRUE, 0, 1, &(GLuint){0});
    EXTENSION(glBeginPerfMonitorAMD)(monitor);
    draw_counted_frames(context, bystander);
    EXTENSION(glEndPerfMonitorAMD)(monitor);
    glFinish();
    EXTENSION(glGetPerfMonitorCounterDataAMD)
    (monitor, GL_PERFMON_RESULT_AMD, sizeof(result), result, NULL);
    TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    printf("%u %u\n", monitor, result[2]);
    test_context_destroy(context);
}

static void own_query(void)
{
    struct test_context *bystander = start_bystander();
    struct test_context *context = start_late();
    GLuint query = 0;
    GLuint result[2] = {0};
    EXTENSION(glCreatePerfQueryINTEL)(1, &query);
    EXTENSION(glBeginPerfQueryINTEL)(query);
    draw_counted_frames(context, bystander);
    EXTENSION(glEndPerfQueryINTEL)(query);
    EXTENSION(glGetPerfQueryDataINTEL)
    (query, GL_PERFQUERY_WAIT_INTEL, sizeof(result), result, &(GLuint){0});
    TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    printf("%u %u\n", query, result[0]);
    test_context_destroy(context);
}

TEST_MAIN(TEST_SCENARIO(frames), TEST_SCENARIO(two_contexts), TEST_SCENARIO(two_threads),
          TEST_SCENARIO(duplicated_descriptors), TEST_SCENARIO(closes_descriptors),
          TEST_SCENARIO(forks), TEST_SCENARIO(pending_egl_error), TEST_SCENARIO(own_monitor),
          TEST_SCENARIO(own_query), TEST_SCENARIO(paced_frames), TEST_SCENARIO(keeps_its_input),
          TEST_SCENARIO(guest_thread))
