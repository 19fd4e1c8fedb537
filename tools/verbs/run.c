/* gpuframe run */
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/analysis/report/report.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/run/logs.h"
#include "tools/verbs/verbs.h"

enum {
    LOG = GF_REPORT_OPTION_COUNT,
    DETAIL,
    BUDGET,
    FRAMES,
    FRAME_END,
    BACKENDS,
    COUNTERS,
    SHADERS,
    PROCESS,
    OPTION_COUNT,
};

static const struct gf_option options[OPTION_COUNT] = {
    GF_REPORT_OPTIONS,
    [LOG] = {"log", "PATH", "Where the log goes; %e is the program's name, %p its pid"},
    [DETAIL] = {"detail", "LEVEL", "auto (default), all, pass or off"},
    [BUDGET] = {"budget", "PERCENT", "How much of the run time auto may cost (default: 3)"},
    [FRAMES] = {"frames", "RANGE", "Record only these frames of each context: 100-200 or 500-"},
    [FRAME_END] = {"frame-end", "CALL", "auto (default), swap, finish, readback, fence or flush"},
    [BACKENDS] = {"backends", "LIST", "Backends to use, or -NAME to leave one out"},
    [COUNTERS] = {"counters", "LIST", "Hardware counters by name or glob, or all"},
    [SHADERS] = {"shaders", NULL, "Record shader sources and compiler statistics"},
    [PROCESS] = {"process", "GLOB", "Record only programs of this name"},
};

static const char *const variables[OPTION_COUNT] = {
    [LOG] = "GPUFRAME_OUTPUT",          [DETAIL] = "GPUFRAME_DETAIL",
    [BUDGET] = "GPUFRAME_BUDGET",       [FRAMES] = "GPUFRAME_FRAMES",
    [FRAME_END] = "GPUFRAME_FRAME_END", [BACKENDS] = "GPUFRAME_BACKENDS",
    [COUNTERS] = "GPUFRAME_COUNTERS",   [SHADERS] = "GPUFRAME_SHADERS",
    [PROCESS] = "GPUFRAME_PROCESS",
};

/* The library would only warn and go on, and the user would have played the level for nothing. */
static void pass_on_setting(int option, const char *text)
{
    char accepted[GF_ACCEPTED_SIZE];
    if (!gf_settings_check(variables[option], text, accepted))
        gf_fail_usage("--%s takes %s, not '%s'", options[option].name, accepted, text);
    setenv(variables[option], text, true);
}

static void check_output(const char *path)
{
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        gf_fail("cannot write %s: %s", path, strerror(EISDIR));
    if (!path || strcmp(path, "-") == 0 || access(path, W_OK) == 0)
        return;
    char *copy = gf_copy(path);
    if (errno != ENOENT || access(dirname(copy), W_OK) != 0)
        gf_fail("cannot write %s: %s", path, strerror(errno));
    free(copy);
}

static void explain_silence(const char *program)
{
    gf_warn("nothing was recorded, so no GL or GLES draw of %s was seen. If it did draw:", program);
    if (getenv(variables[PROCESS]) || getenv(variables[FRAMES]))
        fputs("- It may not match --process, or may have ended before --frames.\n", stderr);
    fputs("- It may use Vulkan, which gpuframe does not see. Look for its GL renderer option.\n"
          "- It may have GL linked statically, or load its renderer with RTLD_DEEPBIND.\n"
          "  LD_DEBUG=bindings shows where its GL calls go.\n"
          "- LD_PRELOAD may not reach it: a wrapper, sudo or a sandbox may drop the variable,\n"
          "  a setuid or 32-bit program ignores it, or a copy that was already running drew.\n"
          "  Run gpuframe on the innermost program.\n",
          stderr);
}

static int run(int argc, char **argv)
{
    struct gf_report_options report = gf_report_defaults();
    for (int option; (option = gf_option_next(argc, argv)) >= 0;) {
        if (option < GF_REPORT_OPTION_COUNT)
            gf_report_take_option(&report, option);
        else
            pass_on_setting(option, options[option].value ? optarg : "1");
    }
    if (optind == argc)
        gf_fail_usage("run needs a program");
    check_output(report.output);

    struct gf_logs logs;
    gf_logs_init(&logs);
    gf_launch_preload();
    int status = gf_launch(argv + optind);

    if (!gf_logs_are_streamed(&logs)) {
        gf_logs_find(&logs);
        if (logs.count)
            gf_report_write(&report, (const char *const *)logs.paths, logs.count);
        else
            explain_silence(argv[optind]);
    }
    gf_logs_finish(&logs);
    gf_launch_exit_like(status);
}

const struct gf_verb gf_run_verb = {
    .name = "run",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .summary = "Record a program, then show its report",
    .options = options,
    .option_count = GF_COUNT(options),
    .takes_command = true,
    .main = run,
};
