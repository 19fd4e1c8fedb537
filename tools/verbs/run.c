/* gpuframe run */
#include <ctype.h>
#include <getopt.h>
#include <unistd.h>

#include "tools/verbs/reporting.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/run/logs.h"
#include "tools/verbs/top/view.h"

#define SEARCH_PAUSE_NS (250 * GF_NS_PER_MS)

static struct gf_report_request report = GF_REPORT_DEFAULTS;
static struct gf_logs logs;
static bool is_watched;

/* getopt has taken the next word as the value. Unless that is a number, it is given back. */
static void take_top(void *rows)
{
    bool is_attached = optarg[-1] == '=';
    if (is_attached || isdigit((unsigned char)optarg[*optarg == '-'])) {
        gf_take_count(rows);
    } else {
        is_watched = true;
        optind--;
    }
}

static const struct gf_option options[] = {
    {"top", "[N]", "Show the live view while it runs; with N, set the report's rows instead",
     take_top, &report.options.top},
    GF_REPORT_OPTIONS(report),
    GF_RECORDING_OPTIONS,
    {"detail", "LEVEL", "auto (default), all, pass or off", gf_pass_on, "GPUFRAME_DETAIL"},
    {"budget", "PERCENT", "How much of the run time auto may cost (default: 3)", gf_pass_on,
     "GPUFRAME_BUDGET"},
    {"shaders", NULL, "Record shader sources and compiler statistics", gf_pass_on,
     "GPUFRAME_SHADERS"},
    {"pictures", NULL, "Record the screen, and where each heavy draw lands", gf_pass_on,
     "GPUFRAME_PICTURES"},
};

/* It follows the first log that appears, and when that has ended, the newest. */
static int64_t watch(void *data)
{
    static char *path;
    struct gf_view *view = data;
    if (!path || view->has_ended)
        gf_logs_find(&logs);
    const char *newest = logs.count ? logs.paths[logs.count - 1] : NULL;
    if (newest && (!path || strcmp(path, newest) != 0)) {
        gf_view_close(view);
        free(path);
        path = gf_copy(newest);
        gf_view_open(view, path);
    }
    if (view->follower && !gf_view_refresh(view))
        gf_view_close(view);
    return view->follower ? view->pause_ns : SEARCH_PAUSE_NS;
}

/* The program keeps the keyboard, and a report that a script may read keeps standard output. */
static int launch_and_watch(char **command)
{
    bool is_in_place = isatty(STDOUT_FILENO);
    bool has_reader =
        report.format != &gf_text_format && (!report.output || strcmp(report.output, "-") == 0);
    struct gf_view view = {has_reader ? stderr : stdout, is_in_place};
    if (gf_logs_are_streamed(&logs))
        gf_fail_usage("--top needs a log that is a plain file");
    int status = gf_launch(command, &(struct gf_launch_ticker){watch, &view});
    gf_view_close(&view);
    return status;
}

static int run(size_t operand_count, char **operands)
{
    if (!operand_count)
        gf_fail_usage("run needs a program");
    gf_check_output(report.output);

    gf_logs_init(&logs);
    gf_launch_preload();
    int status = is_watched ? launch_and_watch(operands) : gf_launch(operands, NULL);

    if (!gf_logs_are_streamed(&logs)) {
        gf_logs_find(&logs);
        if (logs.count)
            gf_report_write(&report, (const char *const *)logs.paths, logs.count);
        else
            gf_logs_explain_silence(operands[0]);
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
