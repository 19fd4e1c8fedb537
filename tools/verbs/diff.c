/* gpuframe diff */
#include "tools/render/diff/words.h"
#include "tools/verbs/options.h"

#define MAX_FAIL_OVER_PERCENT 1e6

static struct gf_diff diff = {.options.fail_over = NAN};
static struct gf_profile_options filter;
static enum gf_style style;
static const char *output;

static void take_percent(void *part)
{
    *(double *)part = gf_option_number(0, MAX_FAIL_OVER_PERCENT) / 100;
}

static const struct gf_option options[] = {
    {"metric", "NAME", "Judge by gpu (default), median, p95, p99, cpu or a counter", gf_take_text,
     &diff.options.metric},
    {"fail-over", "PERCENT", "Exit with 1 if a context is surely this much worse", take_percent,
     &diff.options.fail_over},
    {"context", "N", "Only this context of each run", gf_take_context, &filter},
    {"frames", "RANGE", "Only these frames of each context, such as 100-", gf_take_frames, &filter},
    {"top", "N", "Draws for each context (default: 10 as text, else all)", gf_take_count,
     &diff.options.top},
    {"format", "NAME", "text (default) or json", gf_take_style, &style},
    {"output", "FILE", "Write the comparison here, not to standard output", gf_take_text, &output,
     'o'},
};

static void check_metric(void)
{
    const struct gf_context_change *richest = diff.contexts;
    for (size_t i = 0; i < diff.context_count; i++) {
        if (diff.contexts[i].metric)
            return;
        if (diff.contexts[i].figure_count > richest->figure_count)
            richest = &diff.contexts[i];
    }
    struct gf_phrase names = {0};
    for (size_t i = 0; i < richest->figure_count; i++)
        gf_phrase_add(&names, ", ", "%s", richest->figures[i].figure.name);
    gf_warn("--metric takes a figure that the logs hold, not '%s'", diff.options.metric);
    gf_text_print_wrapped(stderr, "They hold: ", names.text[0] ? names.text : "none");
    exit(GF_EXIT_BAD_INPUT);
}

/* A failure is told on stderr too, because the comparison may have gone to a file. */
static int gate_status(void)
{
    if (isnan(diff.options.fail_over) || (diff.comparable_count && !diff.failed_count))
        return EXIT_SUCCESS;
    gf_text_print_wrapped(stderr, "gpuframe: ", gf_diff_gate_text(&diff).text);
    return diff.failed_count ? GF_EXIT_GATE_FAILED : GF_EXIT_BAD_INPUT;
}

static int diff_main(size_t operand_count, char **operands)
{
    if (operand_count != GF_SIDES)
        gf_fail_usage("diff needs BEFORE and AFTER, each a log or a directory of logs");
    if (strcmp(operands[GF_BEFORE], "-") == 0 && strcmp(operands[GF_AFTER], "-") == 0)
        gf_fail_usage("only one side can come from standard input");
    for (size_t when = 0; when < GF_SIDES; when++) {
        gf_log_paths_init(&diff.sides[when].logs, operands[when], output);
        gf_side_load(&diff.sides[when], filter);
    }
    bool names_metric = diff.options.metric;
    if (!names_metric)
        diff.options.metric = "gpu";
    gf_diff_compare(&diff);
    if (names_metric)
        check_metric();
    gf_diff_gather_notes(&diff);
    FILE *out = gf_output_open(output);
    (style == GF_STYLE_JSON ? gf_diff_print_json : gf_diff_print_text)(out, &diff);
    gf_output_close(out, output);
    return gate_status();
}

const struct gf_verb gf_diff_verb = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Show what a change helped and hurt; each side is a log or a directory of runs",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = diff_main,
};
