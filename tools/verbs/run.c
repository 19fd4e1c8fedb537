/* gpuframe run */
#include <getopt.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/verbs/reporting.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/run/logs.h"

static struct gf_report_request report = GF_REPORT_DEFAULTS;
static struct gf_logs logs;

/* The library would only warn and go on, and the user would have played the level for nothing. */
static void pass_on(void *variable)
{
    char accepted[GF_ACCEPTED_SIZE];
    const char *text = optarg ? optarg : "1";
    if (!gf_settings_check(variable, text, accepted))
        gf_option_refuse(accepted);
    setenv(variable, text, true);
}

static const struct gf_option options[] = {
    GF_REPORT_OPTIONS(report),
    {"log", "PATH", "Where the log goes; %e is the program's name, %p its pid", pass_on,
     "GPUFRAME_OUTPUT"},
    {"detail", "LEVEL", "auto (default), all, pass or off", pass_on, "GPUFRAME_DETAIL"},
    {"budget", "PERCENT", "How much of the run time auto may cost (default: 3)", pass_on,
     "GPUFRAME_BUDGET"},
    {"frames", "RANGE", "Record only these frames of each context: 100-200 or 500-", pass_on,
     "GPUFRAME_FRAMES"},
    {"frame-end", "CALL", "auto (default), swap, finish, readback, fence or flush", pass_on,
     "GPUFRAME_FRAME_END"},
    {"backends", "LIST", "Backends to use, or -NAME to leave one out", pass_on,
     "GPUFRAME_BACKENDS"},
    {"counters", "LIST", "Hardware counters by name or glob, or all", pass_on, "GPUFRAME_COUNTERS"},
    {"shaders", NULL, "Record shader sources and compiler statistics", pass_on, "GPUFRAME_SHADERS"},
    {"process", "GLOB", "Record only programs of this name", pass_on, "GPUFRAME_PROCESS"},
};

static void check_output(const char *path)
{
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        gf_fail("cannot write %s: %s", path, strerror(EISDIR));
    if (!path || strcmp(path, "-") == 0 || access(path, W_OK) == 0)
        return;
    if (errno != ENOENT || access(dirname(strdupa(path)), W_OK) != 0)
        gf_fail("cannot write %s: %s", path, strerror(errno));
}

static void explain_silence(const char *program)
{
    gf_warn("nothing was recorded, so no GL or GLES draw of %s was seen. If it did draw:", program);
    if (getenv("GPUFRAME_PROCESS") || getenv("GPUFRAME_FRAMES"))
        fputs("- It may not match --process, or may have ended before --frames.\n", stderr);
    fputs("- It may use Vulkan, which gpuframe does not see. Look for its GL renderer option.\n"
          "- It may have GL linked statically, or load its renderer with RTLD_DEEPBIND.\n"
          "  LD_DEBUG=bindings shows where its GL calls go.\n"
          "- LD_PRELOAD may not reach it: a wrapper, sudo or a sandbox may drop the variable,\n"
          "  a setuid or 32-bit program ignores it, or a copy that was already running drew.\n"
          "  Run gpuframe on the innermost program.\n",
          stderr);
}

static int run(size_t operand_count, char **operands)
{
    if (!operand_count)
        gf_fail_usage("run needs a program");
    check_output(report.output);

    gf_logs_init(&logs);
    gf_launch_preload();
    int status = gf_launch(operands);

    if (!gf_logs_are_streamed(&logs)) {
        gf_logs_find(&logs);
        if (logs.count)
            gf_report_write(&report, (const char *const *)logs.paths, logs.count);
        else
            explain_silence(operands[0]);
    }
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
