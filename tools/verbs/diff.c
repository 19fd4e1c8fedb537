/* gpuframe diff */
#include <getopt.h>
#include <sys/stat.h>

#include "tools/render/diff/words.h"
#include "tools/verbs/options.h"

#define MAX_FAIL_OVER_PERCENT 1e6

static struct gf_diff diff = {.options.fail_over = NAN};
static struct gf_profile_options filter;
static struct gf_metric_options metric_options;
static enum gf_style style;
static const char *output;

static void take_percent(void *part)
{
    *(double *)part = gf_option_number(0, MAX_FAIL_OVER_PERCENT) / 100;
}

/* "3" for both sides, or "2,5". */
static void take_contexts(void *target)
{
    struct gf_side *sides = target;
    const char *next = optarg;
    for (size_t when = 0; when < GF_SIDES; when++) {
        char *end;
        long long serial = strtoll(next, &end, 10);
        bool has_next = when == GF_BEFORE && *end == ',';
        if (serial < 1 || serial > INT32_MAX || (*end && !has_next))
            gf_option_refuse("a context's number, from 1, or two of them as in 2,5");
        sides[when].context = (uint32_t)serial;
        next = has_next ? end + 1 : next;
    }
}

static const struct gf_option options[] = {
    {"metric", "NAME", "Judge by gpu (default), median, p95, p99, cpu or a counter", gf_take_text,
     &diff.options.metric},
    {"fail-over", "PERCENT", "Exit with 1 if a context is surely this much worse", take_percent,
     &diff.options.fail_over},
    {"context", "N[,M]", "Only context N; or N against M, for which one log is enough",
     take_contexts, diff.sides},
    {"frames", "RANGE", "Only these frames of each context, such as 100-", gf_take_frames, &filter},
    {"top", "N", "Draws for each context (default: 10 as text, else all)", gf_take_count,
     &diff.options.top},
    {"bandwidth", "GIB_S", "The board's ceiling, from 'gpuframe doctor --bandwidth'",
     gf_take_bandwidth, &metric_options},
    {"format", "NAME", "text (default) or json", gf_take_style, &style},
    {"output", "FILE", "Write the comparison here, not to standard output", gf_take_text, &output,
     'o'},
};

static bool is_counted_on_draws(const struct gf_profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_context *context = profile->sections[i]->context;
        size_t index = gf_context_counter(context, name);
        if (index != SIZE_MAX &&
            gf_backend_is(context->counters[index].backend, GF_BACKEND_PORTABLE))
            return true;
    }
    return false;
}

static void check_metric(void)
{
    const struct gf_context_change *richest = diff.contexts;
    for (size_t i = 0; i < diff.context_count; i++) {
        if (diff.contexts[i].metric)
            return;
        if (diff.contexts[i].figure_count > richest->figure_count)
            richest = &diff.contexts[i];
    }
    if (is_counted_on_draws(diff.sides[GF_AFTER].profile, diff.options.metric))
        gf_fail("%s is counted only in draws that were timed one by one, and the others take over "
                "%g%% of the time; record with GPUFRAME_DETAIL=all",
                diff.options.metric, 100 * GF_MOST_UNCOUNTED);
    struct gf_phrase names = {0};
    for (size_t i = 0; i < richest->figure_count; i++)
        gf_phrase_add(&names, ", ", "%s", richest->figures[i].figure.name);
    gf_warn("--metric takes a figure that the logs hold, not '%s'", diff.options.metric);
    gf_text_print_wrapped(stderr, "They hold: ", names.text[0] ? names.text : "none");
    exit(GF_EXIT_BAD_INPUT);
}

/* A failure or a doubt is told on stderr too, because the comparison may have gone to a file. */
static int gate_status(void)
{
    if (isnan(diff.options.fail_over))
        return EXIT_SUCCESS;
    int status = diff.failed_count || diff.cut_short_count ? GF_EXIT_GATE_FAILED : EXIT_SUCCESS;
    status = diff.comparable_count ? status : GF_EXIT_BAD_INPUT;
    if (status != EXIT_SUCCESS || *gf_diff_gate_doubts(&diff).text)
        gf_text_print_wrapped(stderr, "gpuframe: ", gf_diff_gate_text(&diff).text);
    return status;
}

static bool is_stream(const char *path)
{
    struct stat file;
    return strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode));
}

static void check_operands(size_t count, char **operands)
{
    bool has_two_contexts = diff.sides[GF_BEFORE].context != diff.sides[GF_AFTER].context;
    if (count != GF_SIDES && !(count == 1 && has_two_contexts))
        gf_fail_usage("diff needs BEFORE and AFTER, each a log or a directory of logs; or one of "
                      "them and two different contexts, as in --context 2,5");
    if (count == 1 && is_stream(operands[0]))
        gf_fail_usage("a log is read once for each of two contexts, so it has to be a file");
    if (strcmp(operands[0], "-") == 0 && strcmp(operands[count - 1], "-") == 0)
        gf_fail_usage("only one side can come from standard input");
}

static int diff_main(size_t operand_count, char **operands)
{
    check_operands(operand_count, operands);
    for (size_t when = 0; when < GF_SIDES; when++) {
        gf_log_paths_init(&diff.sides[when].logs, operands[GF_MIN(when, operand_count - 1)],
                          output);
        gf_side_load(&diff.sides[when], filter, &metric_options);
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
    .operands = "BEFORE [AFTER]",
    .summary = "Show what a change helped and hurt; each side is a log or a directory of runs",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = diff_main,
};
