/*
 * Hosts that exit while a thread of theirs is in a trial. The fake GPU holds that trial in its
 * first repeat, and an exit handler that was registered after all others says if it is still there.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/support.h"

enum {
    EXIT_STATUS = 3,
    /* Far longer than an exit takes to reach its first handler, if nothing holds it. */
    HOLD_NS = 300000000,
};

static sem_t trial_began, exit_began, drew_in_exit;
static atomic_int repeats;
static atomic_bool is_held;

/* The fake GPU calls this in each draw. Only a trial has a scissor. */
static void watch_draw(void)
{
    if (!glIsEnabled(GL_SCISSOR_TEST) || repeats++ > 0)
        return;
    is_held = true;
    sem_post(&trial_began);
    nanosleep(&(struct timespec){.tv_nsec = HOLD_NS}, NULL);
    is_held = false;
}

static void *draw(void *unused)
{
    struct test_context *context = test_context_create(test_config_from_environment());

    test_program(NULL, TEST_SHOW_TEXTURE);
    test_noise_texture(256, 256, 1);
    test_draw_quad();
    test_swap(context);

    /* These would all be tried, as the second is a new draw. */
    sem_wait(&exit_began);
    test_draw_quad();
    test_draw_quad();
    glFinish();
    sem_post(&drew_in_exit);
    pause();
    return unused;
}

/* Stands for a driver's destructor. */
static void check(void)
{
    printf("held %d\n", is_held);
    int before = repeats;

    sem_post(&exit_began);
    sem_wait(&drew_in_exit);
    printf("repeats during the exit %d\n", repeats - before);
}

static void start_trial(void)
{
    void (**hook)(void) = dlsym(RTLD_DEFAULT, "fake_draw_hook");
    pthread_t thread;

    TEST_REQUIRE(hook);
    *hook = watch_draw;
    sem_init(&trial_began, 0, 0);
    sem_init(&exit_began, 0, 0);
    sem_init(&drew_in_exit, 0, 0);
    TEST_REQUIRE(pthread_create(&thread, NULL, draw, NULL) == 0);
    sem_wait(&trial_began);
    atexit(check);
}

static void returns(void)
{
    start_trial();
}

static void exits(void)
{
    start_trial();
    exit(EXIT_STATUS);
}

static void *exit_here(void *unused)
{
    exits();
    return unused;
}

static void exits_in_thread(void)
{
    pthread_t thread;

    TEST_REQUIRE(pthread_create(&thread, NULL, exit_here, NULL) == 0);
    pthread_join(thread, NULL);
}

TEST_MAIN(TEST_SCENARIO(returns), TEST_SCENARIO(exits), TEST_SCENARIO(exits_in_thread))
