/* gpuframe export */
#include <inttypes.h>
#include <unistd.h>

#include "tools/log/paths.h"
#include "tools/render/export/timeline.h"
#include "tools/verbs/options.h"

static const char *output = "-";
static struct gf_profile_options filter;

static const struct gf_option options[] = {
    {"output", "FILE", "Write the trace here, not to standard output", gf_take_text, &output, 'o'},
    GF_FILTER_OPTIONS(&filter),
};

static void warn_of_gaps(const struct gf_trace_timeline *timeline)
{
    if (timeline->timeless_lines)
        gf_warn("lines left out because they have no start_ns: %" PRId64, timeline->timeless_lines);
    if (timeline->lacks_origin)
        gf_warn("the log lacks a run line with its origin, so the trace will not line up with "
                "others");
}

static int write_trace(const char *log)
{
    struct gf_trace_timeline timeline = {gf_perfetto_create(output), filter};
    bool is_read = gf_log_read(log, gf_trace_timeline_add, &timeline, NULL);
    gf_trace_timeline_finish(&timeline);
    gf_perfetto_destroy(timeline.trace);
    warn_of_gaps(&timeline);
    if (is_read && !timeline.placed_lines)
        gf_warn("%s: there is no frame to export", log);
    return is_read && timeline.placed_lines ? EXIT_SUCCESS : GF_EXIT_BAD_INPUT;
}

static int export_main(size_t operand_count, char **operands)
{
    if (operand_count != 1)
        gf_fail_usage("export needs one log, or - for standard input");
    if (strcmp(output, "-") == 0 && isatty(STDOUT_FILENO))
        gf_fail_usage("a trace is binary; name a file for it with -o");
    const char *log = operands[0];
    return gf_output_spares_logs(output, &log, 1) ? write_trace(log) : GF_EXIT_BAD_INPUT;
}

const struct gf_verb gf_export_verb = {
    .name = "export",
    .operands = "LOG",
    .summary = "Write a log's frames, passes, draws and counters as a Perfetto trace",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = export_main,
};
