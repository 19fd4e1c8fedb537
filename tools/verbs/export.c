/* gpuframe export */
#include <unistd.h>

#include "tools/log/paths.h"
#include "tools/render/export/timeline.h"
#include "tools/verbs/options.h"

static struct gf_perfetto trace = {.path = "-"};
static struct gf_trace_timeline timeline = {&trace};

static const struct gf_option options[] = {
    {"output", "FILE", "Write the trace here, not to standard output", gf_take_text, &trace.path,
     'o'},
    GF_FILTER_OPTIONS(&timeline.filter),
};

static int write_trace(const char *log)
{
    struct gf_profile_options filter = timeline.filter;
    filter.observe = gf_trace_timeline_add;
    filter.observer = &timeline;
    struct gf_profile *profile = gf_profile_load(&log, 1, &filter);
    bool is_read = profile;
    if (timeline.placed_lines && profile)
        gf_trace_timeline_add_findings(&timeline, profile);
    gf_profile_destroy(profile);
    if (trace.out)
        gf_output_close(trace.out, trace.path);
    if (timeline.timeless_lines)
        gf_warn("lines left out because they have no start_ns: %" PRId64, timeline.timeless_lines);
    if (timeline.lacks_origin)
        gf_warn("the log lacks a run line with its origin, so the trace will not line up with "
                "others");
    if (is_read && !timeline.placed_lines)
        gf_fail("%s: there is no frame to export", log);
    return is_read ? EXIT_SUCCESS : GF_EXIT_BAD_INPUT;
}

static int export_main(size_t operand_count, char **operands)
{
    if (operand_count != 1)
        gf_fail_usage("export needs one log, or - for standard input");
    if (strcmp(trace.path, "-") == 0 && isatty(STDOUT_FILENO))
        gf_fail_usage("a trace is binary; name a file for it with -o");
    const char *log = operands[0];
    return gf_output_spares_logs(trace.path, &log, 1) ? write_trace(log) : GF_EXIT_BAD_INPUT;
}

const struct gf_verb gf_export_verb = {
    .name = "export",
    .operands = "LOG",
    .summary = "Write a log's frames, passes, draws and counters as a Perfetto trace",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = export_main,
};
