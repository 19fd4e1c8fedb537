/* Hosts that fork, die, and care about the state of their process. */
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/host/scene.h"

enum {
    EXIT_STATUS = 3,
    WAIT_LIMIT_S = 60
};

static void draw_frames(void)
{
    for (int i = 0; i < SCENE_FRAMES; i++) {
        scene_draw();
        scene_end_frame();
    }
}

static void show_children(void)
{
    int status = 0;

    while (wait(&status) > 0)
        printf("child status %x\n", status);
}

/* Starts a child in the middle of a frame. */
static void with_child(void (*child)(void))
{
    scene_begin();
    draw_frames();
    scene_draw();
    if (fork() == 0)
        child();
    show_children();
    scene_end_frame();
    scene_run(scene_draw);
}

static void leave(void)
{
    exit(EXIT_STATUS);
}

static void child_exits(void)
{
    with_child(leave);
}

static void list_descriptors(void)
{
    execlp("sh", "sh", "-c", "ls /proc/self/fd", NULL);
}

static void child_runs_shell(void)
{
    with_child(list_descriptors);
}

static void run_again(void)
{
    execl("/proc/self/exe", "process", "plain", NULL);
}

static void child_draws(void)
{
    with_child(run_again);
}

static void plain(void)
{
    scene_begin();
    scene_run(scene_draw);
}

static void forks_before_drawing(void)
{
    if (fork() != 0)
        show_children();
    plain();
}

/* Returns when the log holds all the frames, or at once if there is no log. */
static void wait_for_log(void)
{
    const char *path = getenv("GPUFRAME_OUTPUT");
    char line[8192];
    int frames = 0;

    alarm(WAIT_LIMIT_S);
    while (path && frames < SCENE_FRAMES) {
        FILE *log = fopen(path, "r");

        for (frames = 0; log && fgets(line, sizeof(line), log);)
            frames += strstr(line, "\"type\":\"frame\"") != NULL;
        if (log)
            fclose(log);
        usleep(10000);
    }
}

static void dies(void)
{
    const char *how = test_argument(0, "_exit");

    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    scene_begin();
    /* The later frames push the first ones off the GPU. */
    draw_frames();
    draw_frames();
    wait_for_log();
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(how, "exit_group") == 0)
        syscall(SYS_exit_group, EXIT_STATUS);
    _exit(EXIT_STATUS);
}

static void finish_scene(void)
{
    scene_run(scene_draw);
}

static void draws_at_exit(void)
{
    scene_begin();
    atexit(finish_scene);
    draw_frames();
}

static pthread_barrier_t started;

static void *draw_and_wait(void *unused)
{
    scene_begin();
    draw_frames();
    pthread_barrier_wait(&started);
    pause();
    return unused;
}

static void exits_while_thread_has_context(void)
{
    pthread_t thread;

    pthread_barrier_init(&started, NULL, 2);
    TEST_REQUIRE(pthread_create(&thread, NULL, draw_and_wait, NULL) == 0);
    pthread_barrier_wait(&started);
    leave();
}

/* A process ends with its last thread. */
static void last_thread_exits(void)
{
    scene_begin();
    EGLDisplay display = scene.context->egl.display;

    scene_run(scene_draw);
    eglTerminate(display);
    alarm(WAIT_LIMIT_S);
    pthread_exit(NULL);
}

static sigjmp_buf recovery;

static void recover(int signal_number)
{
    siglongjmp(recovery, signal_number);
}

static void show_signals(void)
{
    sigset_t blocked;
    sigset_t pending;

    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigpending(&pending);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};

        sigaction(number, NULL, &action);
        printf("%d%d%d ", action.sa_handler == SIG_DFL ? 0 : 1 + (action.sa_handler == recover),
               sigismember(&blocked, number), sigismember(&pending, number));
    }
    printf("\n");
}

static void signals(void)
{
    volatile char *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigset_t awaited;
    int number = 0;

    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);
    scene_begin();
    draw_frames();
    if (!sigsetjmp(recovery, true))
        *forbidden = 1;
    /* Any other thread that accepted this signal would end the process. */
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    kill(getpid(), SIGUSR1);
    draw_frames();
    show_signals();
    sigwait(&awaited, &number);
    printf("signal %d\n", number);
}

#define SHOW_ERRNO(call) (errno = EDOM, (call), printf("%s: errno %d\n", #call, errno))

static void draw_and_show_errno(void)
{
    SHOW_ERRNO(glClear(GL_DEPTH_BUFFER_BIT));
    SHOW_ERRNO(glDrawArrays(GL_TRIANGLE_STRIP, 0, 4));
    SHOW_ERRNO(glLinkProgram(scene.program));
    SHOW_ERRNO(glFinish());
    SHOW_ERRNO(test_release(scene.context));
    SHOW_ERRNO(test_make_current(scene.context));
    SHOW_ERRNO(test_swap(scene.context));
}

static void process_state(void)
{
    srand(1);
    scene_begin();
    feclearexcept(FE_ALL_EXCEPT);
    for (int i = 0; i < SCENE_FRAMES; i++)
        draw_and_show_errno();
    printf("floating point %x\n", fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    printf("rand %d\n", rand());
    SHOW_ERRNO(test_context_destroy(scene.context));
}

static void closes_descriptors(void)
{
    enum {
        FILES = 32
    };
    struct stat status;
    int file = -1;

    scene_begin();
    draw_frames();
    wait_for_log();
    closefrom(3);
    for (int i = 0; i < FILES; i++)
        file = open("host-file", O_CREAT | O_WRONLY | O_APPEND, 0600);
    TEST_REQUIRE(chdir("/") == 0);
    scene_run(scene_draw);
    TEST_REQUIRE(fstat(file, &status) == 0);
    printf("size %lld\n", (long long)status.st_size);
}

static void sets_locale(void)
{
    TEST_REQUIRE(setlocale(LC_ALL, ""));
    plain();
    printf("%s %.1f\n", setlocale(LC_NUMERIC, NULL), 0.5);
}

static void *draw_with_little_stack(void *unused)
{
    test_make_current(scene.context);
    scene_run(scene_draw);
    return unused;
}

static void small_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;

    scene_begin();
    test_release(scene.context);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    TEST_REQUIRE(pthread_create(&thread, &attributes, draw_with_little_stack, NULL) == 0);
    pthread_join(thread, NULL);
}

TEST_MAIN(TEST_SCENARIO(plain), TEST_SCENARIO(child_exits), TEST_SCENARIO(child_runs_shell),
          TEST_SCENARIO(child_draws), TEST_SCENARIO(forks_before_drawing), TEST_SCENARIO(dies),
          TEST_SCENARIO(draws_at_exit), TEST_SCENARIO(exits_while_thread_has_context),
          TEST_SCENARIO(last_thread_exits), TEST_SCENARIO(signals), TEST_SCENARIO(process_state),
          TEST_SCENARIO(closes_descriptors), TEST_SCENARIO(sets_locale), TEST_SCENARIO(small_stack))
