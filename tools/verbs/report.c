/* gpuframe report */
#include <getopt.h>
#include <stdlib.h>

#include "tools/analysis/report/report.h"
#include "tools/verbs/verbs.h"

enum {
    CONTEXT = GF_REPORT_OPTION_COUNT,
    FRAMES,
};

static const struct gf_option options[] = {
    GF_REPORT_OPTIONS,
    [CONTEXT] = {"context", "N", "Only this context"},
    [FRAMES] = {"frames", "RANGE", "Only these frames of each context: 7, 100-200 or 500-"},
};

static int report(int argc, char **argv)
{
    struct gf_report_options chosen = gf_report_defaults();
    for (int option; (option = gf_option_next(argc, argv)) >= 0;) {
        if (option == CONTEXT)
            gf_profile_take_context(&chosen.filter);
        else if (option == FRAMES)
            gf_profile_take_frames(&chosen.filter);
        else
            gf_report_take_option(&chosen, option);
    }
    if (optind == argc)
        gf_fail_usage("report needs a log, or - for standard input");
    bool is_written = gf_report_write(&chosen, (const char *const *)argv + optind, argc - optind);
    return is_written ? EXIT_SUCCESS : GF_EXIT_BAD_INPUT;
}

const struct gf_verb gf_report_verb = {
    .name = "report",
    .operands = "LOG...",
    .summary = "Show a log's frame times and its heaviest draws",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = report,
};
