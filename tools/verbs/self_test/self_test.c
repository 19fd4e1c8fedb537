#include "tools/verbs/self_test/self_test.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/analysis/metrics/metrics.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/self_test/print.h"

/* Set in the child, to the descriptor of the plan. */
#define PLAN_VARIABLE "GPUFRAME_SELF_TEST_PLAN"
#define PATIENCE_S 45

/* The user's choice of backends and counters stands. NULL is a setting's default. */
static const struct {
    const char *name, *value;
} settings[] = {
    {"GPUFRAME_BUDGET", "100"}, {"GPUFRAME_FRAME_END", "finish"},
    {"GPUFRAME_QUIET", "1"},    {"GPUFRAME_CONTROL"},
    {"GPUFRAME_DETAIL"},        {"GPUFRAME_FRAMES"},
    {"GPUFRAME_PROCESS"},       {"GPUFRAME_SHADERS"},
    {"GPUFRAME_SLOW_MS"},       {"GPUFRAME_MAX_MB"},
    {"GPUFRAME_WHAT_IF"},
};

/* A file that the child inherits, and that no Ctrl-C can leave behind. */
static int create_shared_file(size_t size)
{
    int fd = memfd_create("self-test", 0);
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0)
        gf_fail("cannot make a file in memory: %s", strerror(errno));
    return fd;
}

static struct gf_scene_plan *map_plan(int fd)
{
    struct gf_scene_plan *plan =
        mmap(NULL, sizeof(*plan), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (plan == MAP_FAILED)
        gf_fail("cannot map " PLAN_VARIABLE ": %s", strerror(errno));
    return plan;
}

static int play_as_child(struct gf_scene_plan *plan)
{
    alarm(PATIENCE_S);
    struct gf_probe *probe =
        gf_probe_create((struct gf_probe_options){plan->gles, .without_backends = true});
    gf_scenes_play(plan, &probe->gl);
    gf_probe_destroy(probe);
    return EXIT_SUCCESS;
}

/* Boards have the newer GLES, and PCs both. */
static struct gf_probe *create_able_probe(bool gles)
{
    struct gf_probe *probe = gf_probe_create((struct gf_probe_options){gles});
    if (!probe->gl.is_es && epoxy_gl_version() < 43) {
        gf_probe_destroy(probe);
        probe = gf_probe_create((struct gf_probe_options){.gles = true});
    }
    if (probe->gl.is_es && epoxy_gl_version() < 31)
        gf_fail("the self-test needs GL 4.3 or GLES 3.1, and this driver has %s",
                probe->gl.version_text);
    return probe;
}

static void describe_bed(struct gf_test_bed *bed, const struct gf_probe *probe)
{
    struct utsname system = {0};
    uname(&system);
    *bed = (struct gf_test_bed){
        .renderer = gf_phrase("%s", probe->gl.renderer),
        .gl_version = gf_phrase("%s", probe->gl.version_text),
        .gpu = gf_gpu_text(&probe->sources.gpu),
        .machine = gf_phrase("%s", system.machine),
    };
    for (size_t i = 0; i < probe->sources.active_count; i++)
        gf_phrase_add(&bed->backends, ", ", "%s", probe->sources.active[i]->name);
}

static void learn(struct gf_scene_plan *plan, struct gf_test_bed *bed, bool gles)
{
    struct gf_probe *probe = create_able_probe(gles);
    describe_bed(bed, probe);
    plan->gles = probe->gl.is_es;
    plan->counts_bytes = gf_checks_can_count_bytes(&probe->sources);
    gf_scenes_learn(plan);
    gf_probe_destroy(probe);
}

/* Returns what went wrong, or NULL. */
static const char *play_with_library(int plan_fd, const char *log)
{
    static struct gf_phrase mishap;
    for (size_t i = 0; i < GF_COUNT(settings); i++)
        setenv(settings[i].name, settings[i].value ? settings[i].value : "", true);
    setenv("GPUFRAME_OUTPUT", log, true);
    setenv(PLAN_VARIABLE, gf_brief("%d", plan_fd).text, true);
    gf_launch_preload();

    int status = gf_launch((char *[]){"/proc/self/exe", "doctor", "--self-test", NULL}, NULL);
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP)
        gf_launch_exit_like(status);
    if (number == SIGALRM)
        mishap = gf_phrase("with the library they took over %d s", PATIENCE_S);
    else if (number)
        mishap = gf_phrase("with the library they died: %s", strsignal(number));
    else
        mishap = gf_phrase("with the library they exited with %d", WEXITSTATUS(status));
    return status ? mishap.text : NULL;
}

static struct gf_profile *load_scene(const char *log, const struct gf_played *played)
{
    struct gf_profile_options only = {
        .has_frames = true,
        .keeps_history = true,
        .first_frame = played->first_frame,
        .last_frame = played->first_frame + played->frames - 1,
    };
    return played->frames ? gf_profile_load(&log, 1, &only) : NULL;
}

static struct gf_checks examine(const struct gf_scene_plan *plan, int plan_fd)
{
    struct gf_brief log = gf_brief("/dev/fd/%d", create_shared_file(0));
    struct gf_profile *profiles[GF_SCENE_COUNT] = {NULL};
    struct gf_evidence evidence = {plan};
    evidence.mishap = plan->is_drawn ? play_with_library(plan_fd, log.text)
                                     : "the driver draws nothing, even without the library";
    for (size_t scene = 0; !evidence.mishap && scene < GF_SCENE_COUNT; scene++) {
        profiles[scene] = load_scene(log.text, &plan->played[scene]);
        if (profiles[scene] && profiles[scene]->section_count)
            evidence.sections[scene] = profiles[scene]->sections[0];
    }
    struct gf_checks checks = gf_checks_make(&evidence);
    for (size_t scene = 0; scene < GF_SCENE_COUNT; scene++)
        gf_profile_destroy(profiles[scene]);
    return checks;
}

int gf_self_test(bool gles, bool as_json)
{
    const char *inherited = getenv(PLAN_VARIABLE);
    if (inherited)
        return play_as_child(map_plan((int)strtol(inherited, NULL, 10)));

    int plan_fd = create_shared_file(sizeof(struct gf_scene_plan));
    struct gf_scene_plan *plan = map_plan(plan_fd);
    struct gf_test_bed bed;
    learn(plan, &bed, gles);
    struct gf_checks checks = examine(plan, plan_fd);
    (as_json ? gf_checks_print_json : gf_checks_print_text)(stdout, &bed, &checks);
    gf_output_close(stdout, NULL);

    bool has_failed = false;
    for (size_t i = 0; i < checks.count; i++)
        has_failed |= checks.of[i].verdict == GF_CHECK_FAIL;
    free(checks.of);
    return has_failed ? GF_EXIT_GATE_FAILED : EXIT_SUCCESS;
}
