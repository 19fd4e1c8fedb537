/* gpuframe report */
#include "tools/verbs/reporting.h"

static struct gf_report_request request = GF_REPORT_DEFAULTS;

static const struct gf_option options[] = {
    GF_REPORT_OPTIONS(request),
    GF_FILTER_OPTIONS(&request.filter),
};

static int report(size_t operand_count, char **operands)
{
    if (!operand_count)
        gf_fail_usage("report needs a log, or - for standard input");
    bool is_written = gf_report_write(&request, (const char *const *)operands, operand_count);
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
