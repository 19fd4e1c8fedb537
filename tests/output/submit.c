/*
 * A host that submits records without GL. Its arguments are steps, each NAME or NAME=VALUE, such as
 * `submit context=1 draws=3 frames=20 fork frames=1`. The log is closed at exit, as in the library.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "preload/backend_list.h"
#include "preload/control.h"
#include "preload/message.h"
#include "tests/output/samples.h"

#define CHECK(condition) check(condition, #condition)
#define THREADS 4

static _Thread_local uint32_t context;
static _Thread_local int64_t next_frame[64];
static int64_t draws_per_frame;
static int64_t wall_ms = 1;
static int64_t idle_ms;
static bool is_captured;
static const char *label;

/* The current step's value. */
static const char *text;
static int64_t number;

static void check(bool holds, const char *condition)
{
    if (!holds) {
        printf("failed: %s\n", condition);
        exit(3);
    }
}

static void submit_draws(void)
{
    for (int64_t i = 0; i < draws_per_frame; i++) {
        struct gf_work_record draw = sample_draw(context, next_frame[context % 64], i);
        draw.label = label;
        gf_log_work(&draw);
    }
}

static void end_frame(void)
{
    struct gf_frame_record frame = sample_frame(context, next_frame[context % 64]++);
    frame.draws = draws_per_frame;
    frame.wall_ns = wall_ms * GF_NS_PER_MS;
    frame.idle_ns = idle_ms * GF_NS_PER_MS;
    frame.captured = is_captured;
    gf_log_frame(&frame);
}

static void frames(void)
{
    errno = EDOM;
    for (int64_t i = 0; i < number; i++) {
        submit_draws();
        end_frame();
    }
    CHECK(errno == EDOM);
}

static void start_context(uint32_t serial)
{
    context = serial;
    errno = EDOM;
    gf_log_context(&(struct gf_context_record){.context = serial, .renderer = "test"});
    CHECK(errno == EDOM);
}

static void new_context(void)
{
    start_context(number);
}

static void short_lived_contexts(void)
{
    for (int64_t i = 0; i < number; i++) {
        start_context(context + 1);
        submit_draws();
        end_frame();
        submit_draws();
        gf_log_context_gone(context);
    }
}

static void *render(void *serial)
{
    start_context(*(uint32_t *)serial);
    for (int64_t i = 0; i < number; i++) {
        submit_draws();
        end_frame();
        gf_control_poll(i * GF_NS_PER_S);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t thread[THREADS];
    uint32_t serial[THREADS] = {1, 2, 3, 4};
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&thread[i], NULL, render, &serial[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(thread[i], NULL);
}

static void definitions(void)
{
    static uint32_t serial;
    submit_definitions(++serial, number);
}

/* The child runs the steps up to `exit`, and then the parent those after it. */
static char **fork_at(char **step)
{
    fflush(stdout);
    pid_t child = strcmp(*step, "fork") == 0 ? fork() : _Fork();
    if (child == 0)
        return step;
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    while (strcmp(*step, "exit") != 0)
        step++;
    return step;
}

/* Says that it has got here, and waits for a line. */
static void wait_for_test(void)
{
    puts("waiting");
    fflush(stdout);
    for (int c = 0; c != '\n' && c != EOF;)
        c = getchar();
}

static void wait_until_unusable(void)
{
    while (gf_log_is_usable())
        usleep(1000);
}

/* Closes every descriptor from `number` up, and gives all the numbers to one file. */
static void take_descriptors(void)
{
    closefrom(number);
    int fd = open("host-file", O_WRONLY | O_CREAT, 0600);
    for (int other = fd + 1; other < 720; other++)
        CHECK(dup2(fd, other) == other);
}

static void limit_file_size(void)
{
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){number, number}) == 0);
}

/* With no value, only checks that the locale still has its decimal comma. */
static void set_locale(void)
{
    CHECK(!*text || setlocale(LC_ALL, text));
    CHECK(strcmp(localeconv()->decimal_point, ",") == 0);
}

static void poll_control(void)
{
    static int64_t now_ns;
    errno = EDOM;
    struct gf_control_state state = gf_control_poll(now_ns += GF_NS_PER_S);
    CHECK(errno == EDOM);
    printf("%s %" PRIu32 "\n", state.stopped ? "stopped" : "recording", state.captures);
}

static void complain(void)
{
    errno = EDOM;
    gf_error("%s", text);
    CHECK(errno == EDOM);
}

static void print_heap(void)
{
    struct mallinfo2 heap = mallinfo2();
    printf("%zu\n", heap.uordblks + heap.hblkhd);
}

static void check_stdout_blocks(void)
{
    CHECK(!(fcntl(STDOUT_FILENO, F_GETFL) & O_NONBLOCK));
}

static void check_cost(void)
{
    CHECK(gf_log_take_cost_ns() > 0);
    CHECK(gf_log_take_cost_ns() == 0);
}

static bool allows_backend(const char *name)
{
    int id = 0;
    while (gf_backend_names[id] && strcmp(gf_backend_names[id], name) != 0)
        id++;
    return !(gf_settings()->backends_left_out & 1U << id);
}

/* clang-format off */
static void use_context(void) { context = number; }
static void remove_context(void) { gf_log_context_gone(number); }
static void set_draws(void) { draws_per_frame = number; }
static void set_wall(void) { wall_ms = number; }
static void set_idle(void) { idle_ms = number; }
static void set_captured(void) { is_captured = number; }
static void set_label(void) { label = text; }
static void count_dropped(void) { gf_log_count_dropped(number); }
static void change_directory(void) { CHECK(chdir(text) == 0); }
static void print(void) { puts(text); fflush(stdout); }
static void print_backend(void) { printf("%d\n", allows_backend(text)); }
static void leave(void) { exit(0); }
static void leave_thread(void) { pthread_exit(NULL); }

static const struct {
    const char *name;
    void (*run)(void);
} steps[] = {
    {"everything", submit_everything}, {"nothing-measured", submit_nothing_measured},
    {"context", new_context}, {"use", use_context}, {"gone", remove_context},
    {"contexts", short_lived_contexts}, {"definitions", definitions}, {"threads", threads},
    {"draws", set_draws}, {"wall", set_wall}, {"idle", set_idle}, {"captured", set_captured},
    {"label", set_label}, {"frames", frames}, {"begin", submit_draws}, {"end", end_frame},
    {"drop", count_dropped}, {"close", gf_log_close}, {"cost", check_cost},
    {"wait", wait_for_test}, {"until-unusable", wait_until_unusable},
    {"closefrom", take_descriptors}, {"fsize", limit_file_size}, {"locale", set_locale},
    {"chdir", change_directory}, {"control", poll_control}, {"complain", complain},
    {"print", print}, {"heap", print_heap}, {"backend", print_backend},
    {"stdout-blocks", check_stdout_blocks}, {"exit", leave}, {"pthread-exit", leave_thread},
};
/* clang-format on */

static void run_step(const char *step)
{
    size_t length = strcspn(step, "=");
    text = step + length + (step[length] == '=');
    number = strtoll(text, NULL, 10);
    for (size_t i = 0; i < GF_COUNT(steps); i++) {
        if (strlen(steps[i].name) == length && strncmp(steps[i].name, step, length) == 0) {
            steps[i].run();
            return;
        }
    }
    check(false, step);
}

__attribute__((destructor)) static void at_exit(void)
{
    gf_log_close();
}

int main(int argc, char **argv)
{
    (void)argc;
    for (char **step = argv + 1; *step; step++) {
        if (strcmp(*step, "fork") == 0 || strcmp(*step, "raw-fork") == 0)
            step = fork_at(step);
        else
            run_step(*step);
    }
    return 0;
}
