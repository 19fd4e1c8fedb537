/*
 * Plays a scene in a window, or with --off-screen in an EGL pbuffer, and times itself. Scenes with
 * a slash between them are played in turn. It prints
 *
 *     frame NUMBER WALL_NS CPU_NS   for each frame, with the CPU time of all threads
 *     scene NUMBER                  the first frame of each scene
 *     step LABEL NS FRAME           with --time-steps: the step between two glFinish calls
 *     small LABEL NS FRAME          likewise, in the frames that use small textures or twins
 *     turn NUMBER                   with --bypass: the first frame of each turn
 *     peak_kib KIB                  at the end
 *
 * --time-twins prints those two for a frame now and then, and leaves the others as they are.
 * --bypass=FROM,TURN hides every other turn from the library, in seconds on CLOCK_BOOTTIME.
 */
#include "tests/bench/workload.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bypass.h"
#include "util/util.h"

#define MAX_STEPS 64
#define FRAMES_PER_TWIN 7
#define LEAST_TWINS 16
/* Textures change size this seldom so that the caches settle in between. */
#define FRAMES_PER_TEXTURE_SIZE 4

struct playback playback;

static struct live_step steps[MAX_STEPS];
static size_t step_count;
static bool time_steps;
static bool time_twins;
static bool always_small;
static bool off_screen;
static long least_frames = 2;
static int columns = 512;
static double next_turn_s = INFINITY, turn_s;

static void add_step(const struct step *step, int copy)
{
    TEST_REQUIRE(step_count < MAX_STEPS);
    struct live_step *live = &steps[step_count++];

    *live = (struct live_step){.step = step, .copy = copy};
    if (step->label)
        snprintf(live->label, sizeof(live->label), step->copies ? "%s-%d" : "%s", step->label,
                 copy);
    if (!step->texture)
        return;
    if (copy == 0 && live > steps && live[-1].step->texture == step->texture)
        live->texture = live[-1].texture;
    else
        live->texture = texture_create(step->texture);
    live->small_texture = texture_create_small(step->texture);
}

static void load_scene(const char *name)
{
    const struct step *scene = scene_find(name);

    if (!scene)
        test_fail("no scene is named %s", name);
    for (const struct step *step = scene; step->issue; step++) {
        if (step->needs_version_3 && epoxy_gl_version() < 30)
            continue;
        for (int copy = 0; copy < GF_MAX(step->copies, 1); copy++)
            add_step(step, copy);
    }
}

static void issue_timed(const struct live_step *live)
{
    glFinish();
    int64_t start_ns = gf_now_ns();

    live->step->issue(live);
    glFinish();
    printf("%s %s %" PRId64 " %ld\n", playback.small_textures ? "small" : "step", live->label,
           gf_now_ns() - start_ns, playback.frame);
}

/* Drawn twice, to be in cache, and in a group of its own, to be another draw than the step. */
static void time_twin(struct live_step *live)
{
    playback.small_textures = true;
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "twin");
    step_bind(live);
    live->step->issue(live);
    issue_timed(live);
    glPopDebugGroup();
    playback.small_textures = false;
}

static void play_step(struct live_step *live)
{
    if (!live->step->label) {
        live->step->issue(live);
        return;
    }
    bool has_twin = time_twins && playback.frame > 0 && playback.frame % FRAMES_PER_TWIN == 0;

    if (has_twin)
        time_twin(live);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, live->label);
    step_bind(live);
    if (has_twin || (time_steps && playback.frame > 0))
        issue_timed(live);
    else
        live->step->issue(live);
    glPopDebugGroup();
}

/* A pbuffer's swap waits for nothing, so the frame before is waited for as a window's would be. */
static void swap(const struct test_context *context)
{
    static GLsync frame_before;

    test_swap(context);
    if (!off_screen)
        return;
    GLsync frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);

    glFlush();
    if (frame_before) {
        glClientWaitSync(frame_before, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(frame_before);
    }
    frame_before = frame;
}

static void begin_turn(void)
{
    static bool is_bypassed;

    is_bypassed = !is_bypassed;
    bypass_library(is_bypassed);
    next_turn_s += turn_s;
    printf("turn %ld\n", playback.frame);
}

/* The first frame compiles the shaders, and does not count towards `seconds`. */
static void play(const struct test_context *context, struct live_step *first, struct live_step *end,
                 double seconds)
{
    long first_frame = playback.frame;
    int64_t wall_ns = gf_now_ns();
    int64_t cpu_ns = gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    int64_t stop_ns = 0;

    printf("scene %ld\n", first_frame);
    for (; playback.frame < first_frame + least_frames || wall_ns < stop_ns; playback.frame++) {
        int64_t last_wall_ns = wall_ns;
        int64_t last_cpu_ns = cpu_ns;

        if (playback.frame > 0 && (double)wall_ns >= next_turn_s * GF_NS_PER_S)
            begin_turn();
        playback.small_textures =
            always_small || (time_steps && playback.frame / FRAMES_PER_TEXTURE_SIZE % 2);
        for (struct live_step *live = first; live < end; live++)
            play_step(live);
        swap(context);
        wall_ns = gf_now_ns();
        cpu_ns = gf_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        printf("frame %ld %" PRId64 " %" PRId64 "\n", playback.frame, wall_ns - last_wall_ns,
               cpu_ns - last_cpu_ns);
        if (playback.frame == first_frame)
            stop_ns = wall_ns + (int64_t)(seconds * GF_NS_PER_S);
    }
}

/* getrusage() would count the parent's memory too. */
static void print_peak_memory(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];

    TEST_REQUIRE(status);
    while (fgets(line, sizeof(line), status)) {
        if (strncmp(line, key, strlen(key)) == 0)
            printf("peak_kib %ld\n", strtol(line + strlen(key), NULL, 10));
    }
    fclose(status);
}

static void parse_turns(char *text)
{
    next_turn_s = strtod(text, &text);
    TEST_REQUIRE(*text == ',');
    turn_s = strtod(text + 1, NULL);
}

static char **parse_options(int argc, char **argv)
{
    static const struct option options[] = {
        {"time-steps", no_argument, NULL, 't'},
        {"time-twins", no_argument, NULL, 'w'},
        {"bypass", required_argument, NULL, 'b'},
        {"small", no_argument, NULL, 's'},
        {"finish-draws", no_argument, NULL, 'f'},
        {"off-screen", no_argument, NULL, 'o'},
        {"frames", required_argument, NULL, 'n'},
        {"columns", required_argument, NULL, 'c'},
        {NULL},
    };
    int option;

    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1 && option != '?') {
        time_steps |= option == 't';
        time_twins |= option == 'w';
        always_small |= option == 's';
        playback.finish_draws |= option == 'f';
        off_screen |= option == 'o';
        if (option == 'b')
            parse_turns(optarg);
        if (option == 'n')
            least_frames = strtol(optarg, NULL, 10);
        if (option == 'c')
            columns = (int)strtol(optarg, NULL, 10);
    }
    if (option == '?' || argc - optind != 4)
        test_fail("usage: workload [--time-steps] [--time-twins] [--small] [--finish-draws] "
                  "[--bypass=FROM,TURN] [--off-screen] [--frames=LEAST] [--columns=N] SCENE "
                  "gl|gles ROWS SECONDS");
    if (time_steps)
        least_frames = GF_MAX(least_frames, 2 * FRAMES_PER_TEXTURE_SIZE);
    if (time_twins)
        least_frames = GF_MAX(least_frames, LEAST_TWINS * FRAMES_PER_TWIN);
    return argv + optind;
}

int main(int argc, char **argv)
{
    char **arguments = parse_options(argc, argv);
    struct test_context *context = test_context_create((struct test_config){
        .api = strcmp(arguments[1], "gles") == 0 ? TEST_GLES : TEST_GL_CORE,
        .glx = !off_screen,
        .width = columns,
        .height = (int)strtol(arguments[2], NULL, 10),
    });

    test_bind_quad();
    for (const char *name; (name = strsep(&arguments[0], "/"));) {
        struct live_step *first = steps + step_count;
        load_scene(name);
        play(context, first, steps + step_count, strtod(arguments[3], NULL));
    }
    TEST_REQUIRE(glGetError() == GL_NO_ERROR);
    print_peak_memory();
    test_context_destroy(context);
    return 0;
}
