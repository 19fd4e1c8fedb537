/* gpuframe report */
#include <getopt.h>

#include "tools/verbs/reporting.h"

static struct gf_report_request request = GF_REPORT_DEFAULTS;

static uint64_t kinds_named(const char *name)
{
    struct gf_phrase known = gf_phrase("'any' or kinds of finding");
    for (size_t i = 0; gf_finding_rules[i]; i++) {
        if (strcmp(name, gf_finding_rules[i]->kind) == 0)
            return UINT64_C(1) << i;
        gf_phrase_add(&known, i ? ", " : " (", "%s%s", gf_finding_rules[i]->kind,
                      gf_finding_rules[i + 1] ? "" : ")");
    }
    if (strcmp(name, "any") != 0)
        gf_option_refuse(known.text);
    return UINT64_MAX;
}

static void take_kinds(void *kinds)
{
    char *list = gf_copy(optarg), *rest = list;
    for (const char *name; (name = strsep(&rest, ","));)
        *(uint64_t *)kinds |= kinds_named(name);
    free(list);
}

static const struct gf_option options[] = {
    {"fail-on", "KIND,...", "Exit with 1 if a finding is of one of these kinds, or of 'any'",
     take_kinds, &request.failing_kinds},
    {"top", "N", "Rows for each context (default: 10 as text, else all)", gf_take_count,
     &request.options.top},
    GF_REPORT_OPTIONS(request),
    GF_FILTER_OPTIONS(&request.filter),
};

static int report(size_t operand_count, char **operands)
{
    if (!operand_count)
        gf_fail_usage("report needs a log, or - for standard input");
    if (!gf_report_write(&request, (const char *const *)operands, operand_count))
        return GF_EXIT_BAD_INPUT;
    return request.failures ? GF_EXIT_GATE_FAILED : EXIT_SUCCESS;
}

const struct gf_verb gf_report_verb = {
    .name = "report",
    .operands = "LOG...",
    .summary = "Show why a log's frames are slow, and its heaviest draws",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = report,
};
