/* gpuframe run */
#include "tools/verbs/reporting.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/run/logs.h"

static struct gf_report_request report = GF_REPORT_DEFAULTS;
static struct gf_logs logs;

static const struct gf_option options[] = {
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

static int run(size_t operand_count, char **operands)
{
    if (!operand_count)
        gf_fail_usage("run needs a program");
    gf_check_output(report.output);

    gf_logs_init(&logs);
    gf_launch_preload();
    int status = gf_launch(operands, NULL);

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
