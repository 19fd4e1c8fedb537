/* gpuframe diff */
#include <math.h>

#include "tools/log/paths.h"
#include "tools/render/diff/words.h"
#include "tools/verbs/options.h"

#define MAX_FAIL_OVER_PERCENT 1e6

static struct {
    struct gf_diff_options options;
    struct gf_profile_options filter;
    enum gf_style style;
    const char *output;
} request = {{.fail_over = NAN}};

static void take_percent(void *part)
{
    *(double *)part = gf_option_number(0, MAX_FAIL_OVER_PERCENT) / 100;
}

static const struct gf_option options[] = {
    {"metric", "NAME", "Judge by gpu (default), median, p95, p99, cpu or a counter", gf_take_text,
     &request.options.metric},
    {"fail-over", "PERCENT", "Exit with 1 if a context is surely this much worse", take_percent,
     &request.options.fail_over},
    {"context", "N", "Only this context of each run", gf_take_context, &request.filter},
    {"frames", "RANGE", "Only these frames of each context, such as 100-", gf_take_frames,
     &request.filter},
    {"top", "N", "Draws for each context (default: 10 as text, else all)", gf_take_count,
     &request.options.top},
    {"format", "NAME", "text (default) or json", gf_take_style, &request.style},
    {"output", "FILE", "Write the comparison here, not to standard output", gf_take_text,
     &request.output, 'o'},
};

static bool read_side(struct gf_side *side, const char *operand)
{
    struct gf_log_paths paths;
    gf_log_paths_init(&paths, operand);
    bool is_read = gf_output_spares_logs(request.output, paths.of, paths.count) &&
                   gf_side_init(side, operand, &paths, request.filter);
    gf_log_paths_finish(&paths);
    if (is_read && !side->profile->section_count)
        gf_warn("%s: there is no whole frame to compare", operand);
    return is_read && side->profile->section_count;
}

static bool has_metric(const struct gf_diff *diff)
{
    const struct gf_context_change *richest = diff->contexts;
    for (size_t i = 0; i < diff->context_count; i++) {
        if (diff->contexts[i].metric)
            return true;
        if (diff->contexts[i].figure_count > richest->figure_count)
            richest = &diff->contexts[i];
    }
    struct gf_phrase names = {0};
    for (size_t i = 0; i < richest->figure_count; i++)
        gf_phrase_add(&names, ", ", "%s", richest->figures[i].figure.name);
    gf_warn("--metric takes a figure that the logs hold, not '%s'", diff->options.metric);
    gf_text_print_wrapped(stderr, "They hold: ", names.text[0] ? names.text : "none");
    return false;
}

/* A failure is told on stderr too, because the comparison may have gone to a file. */
static int gate_status(const struct gf_diff *diff)
{
    if (isnan(diff->options.fail_over) || (diff->comparable_count && !diff->failed_count))
        return EXIT_SUCCESS;
    gf_text_print_wrapped(stderr, "gpuframe: ", gf_diff_gate_text(diff).text);
    return diff->failed_count ? GF_EXIT_GATE_FAILED : GF_EXIT_BAD_INPUT;
}

static int conclude(struct gf_diff *diff)
{
    gf_diff_compare(diff);
    if (request.options.metric && !has_metric(diff))
        return GF_EXIT_BAD_INPUT;
    gf_diff_gather_notes(diff);
    FILE *out = gf_output_open(request.output);
    (request.style == GF_STYLE_JSON ? gf_diff_print_json : gf_diff_print_text)(out, diff);
    gf_output_close(out, request.output);
    return gate_status(diff);
}

static int diff_main(size_t operand_count, char **operands)
{
    if (operand_count != GF_SIDES)
        gf_fail_usage("diff needs BEFORE and AFTER, each a log or a directory of logs");
    if (strcmp(operands[GF_BEFORE], "-") == 0 && strcmp(operands[GF_AFTER], "-") == 0)
        gf_fail_usage("only one side can come from standard input");
    struct gf_diff diff = {request.options};
    diff.options.metric = request.options.metric ? request.options.metric : "gpu";
    bool is_read = read_side(&diff.sides[GF_BEFORE], operands[GF_BEFORE]) &&
                   read_side(&diff.sides[GF_AFTER], operands[GF_AFTER]);
    int status = is_read ? conclude(&diff) : GF_EXIT_BAD_INPUT;
    gf_diff_finish(&diff);
    return status;
}

const struct gf_verb gf_diff_verb = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Show what a change helped and hurt; each side is a log or a directory of runs",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = diff_main,
};
