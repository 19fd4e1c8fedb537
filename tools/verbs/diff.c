/* gpuframe diff */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>

#include "tools/analysis/diff/diff.h"
#include "tools/log/paths.h"
#include "tools/verbs/verbs.h"

#define MAX_FAIL_OVER_PERCENT 1e6

enum {
    METRIC,
    FAIL_OVER,
    CONTEXT,
    FRAMES,
    TOP,
    FORMAT,
    OUTPUT,
};

static const struct gf_option options[] = {
    [METRIC] = {"metric", "NAME", "Judge by gpu (default), median, p95, p99, cpu or a counter"},
    [FAIL_OVER] = {"fail-over", "PERCENT", "Exit with 1 if a context is surely this much worse"},
    [CONTEXT] = {"context", "N", "Only this context of each run"},
    [FRAMES] = {"frames", "RANGE", "Only these frames of each context, such as 100-"},
    [TOP] = {"top", "N", "Draws for each context (default: 10 as text, else all)"},
    [FORMAT] = {"format", "NAME", "text (default) or json"},
    [OUTPUT] = {"output", "FILE", "Write the comparison here, not to standard output", 'o'},
};

static const char *const format_names[] = {"text", "json"};
static void (*const printers[])(FILE *, const struct gf_diff *) = {gf_diff_print_text,
                                                                   gf_diff_print_json};

struct request {
    struct gf_diff_options options;
    bool names_metric;
    struct gf_profile_options filter;
    size_t format;
    const char *output;
};

static struct request parse(int argc, char **argv)
{
    struct request request = {{"gpu", NAN}};
    for (int option; (option = gf_option_next(argc, argv)) >= 0;) {
        request.names_metric |= option == METRIC;
        if (option == METRIC)
            request.options.metric = optarg;
        else if (option == FAIL_OVER)
            request.options.fail_over = gf_option_number(0, MAX_FAIL_OVER_PERCENT) / 100;
        else if (option == CONTEXT)
            gf_profile_take_context(&request.filter);
        else if (option == FRAMES)
            gf_profile_take_frames(&request.filter);
        else if (option == TOP)
            request.options.top = gf_option_integer(1, INT32_MAX);
        else if (option == FORMAT)
            request.format = gf_option_choice(format_names, GF_COUNT(format_names));
        else
            request.output = optarg;
    }
    if (argc - optind != GF_SIDES)
        gf_fail_usage("diff needs BEFORE and AFTER, each a log or a directory of logs");
    if (strcmp(argv[optind], "-") == 0 && strcmp(argv[optind + 1], "-") == 0)
        gf_fail_usage("only one side can come from standard input");
    return request;
}

static bool read_side(struct gf_side *side, const char *operand, const struct request *request)
{
    struct gf_log_paths paths;
    gf_log_paths_init(&paths, operand);
    bool is_read = gf_output_spares_logs(request->output, paths.of, paths.count) &&
                   gf_side_init(side, operand, &paths, request->filter);
    gf_log_paths_finish(&paths);
    return is_read;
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

static int conclude(struct gf_diff *diff, const struct request *request)
{
    gf_diff_compare(diff);
    if (request->names_metric && !has_metric(diff))
        return GF_EXIT_BAD_INPUT;
    FILE *out = gf_output_open(request->output);
    printers[request->format](out, diff);
    gf_output_close(out, request->output);
    return gate_status(diff);
}

static int diff_main(int argc, char **argv)
{
    struct request request = parse(argc, argv);
    struct gf_diff diff = {request.options};
    bool is_read = read_side(&diff.sides[GF_BEFORE], argv[optind], &request) &&
                   read_side(&diff.sides[GF_AFTER], argv[optind + 1], &request);
    int status = is_read ? conclude(&diff, &request) : GF_EXIT_BAD_INPUT;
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
