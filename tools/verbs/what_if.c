/* gpuframe what-if */
#include <getopt.h>

#include "tools/render/what_if/print.h"
#include "tools/verbs/options.h"
#include "tools/verbs/run/launch.h"
#include "tools/verbs/what_if/runs.h"
#include "tools/verbs/what_if/steering.h"

/* The user is waiting for the findings, and the frames that it pays for are never compared. */
#define DEFAULT_BUDGET "20"
#define DEFAULT_RUNS 3
#define LISTED_DRAWS 5

static bool is_asked[GF_CHANGE_COUNT];
static struct gf_test chosen;
static const char *assignment, *output;
static size_t runs;
static enum gf_style style;
static const struct gf_report_options report_options = {.sort = "time"};
static struct gf_logs logs;
static struct gf_diff diff;

static void take_changes(void *asked)
{
    char *rest = strdupa(optarg);
    while ((optarg = strsep(&rest, ",")))
        ((bool *)asked)[gf_option_choice(gf_change_names, GF_CHANGE_COUNT)] = true;
}

static void take_draws(void *target)
{
    struct gf_test *test = target;
    for (char *rest = strdupa(optarg), *id; (id = strsep(&rest, ","));) {
        if (strlen(id) != 8 || strspn(id, "0123456789abcdefABCDEF") != 8 ||
            test->id_count == GF_MAX_TESTED_DRAWS)
            gf_option_refuse("up to 32 ids from a report, of eight hex digits each");
        if (!gf_test_has_draw(test, strtoul(id, NULL, 16)))
            test->ids[test->id_count++] = strtoul(id, NULL, 16);
    }
}

static void take_assignment(void *text)
{
    if (optarg[0] == '=' || !strchr(optarg, '=') || *(const char **)text)
        gf_option_refuse("one NAME=VALUE");
    gf_take_text(text);
}

static const struct gf_option options[] = {
    {"change", "NAME,...", "What to try (default: what the findings suggest)", take_changes,
     is_asked},
    {"draw", "ID,...", "Change only these draws (default: the whole frame)", take_draws, &chosen},
    {"env", "NAME=VALUE", "Compare whole runs without and with this variable", take_assignment,
     &assignment},
    {"runs", "N", "With --env, runs of each side (default: 3)", gf_take_count, &runs},
    {"format", "NAME", "text (default) or json", gf_take_style, &style},
    {"output", "FILE", "Write the gains here, not to standard output", gf_take_text, &output, 'o'},
    GF_RECORDING_OPTIONS,
    {"budget", "PERCENT", "How much of the run time profiling may cost (default: 20)", gf_pass_on,
     "GPUFRAME_BUDGET"},
};

/* Draws with no change named get every change that can be kept to them. */
static struct gf_plan asked_plan(void)
{
    struct gf_plan plan = {0};
    bool names_any = memchr(is_asked, true, sizeof(is_asked));
    for (enum gf_change_id id = 0; id < GF_CHANGE_COUNT; id++) {
        if (is_asked[id] && chosen.id_count && !gf_change_takes_draws[id])
            gf_fail_usage("%s changes no draws, so it takes no --draw", gf_change_names[id]);
        chosen.change = id;
        if (names_any ? is_asked[id] : chosen.id_count && gf_change_takes_draws[id])
            plan.tests[plan.count++] = chosen;
    }
    return plan;
}

static void print(const struct gf_report *report)
{
    FILE *out = gf_output_open(output);
    (style == GF_STYLE_JSON ? gf_gains_print_json : gf_gains_print_text)(out, report);
    gf_output_close(out, output);
}

static noreturn void refuse_draws(const struct gf_report *report)
{
    struct gf_phrase asked = {0}, known = {0};
    const struct gf_group **ranking = gf_report_ranking(report);
    for (size_t i = 0; i < chosen.id_count; i++)
        gf_phrase_add(&asked, " or ", "%08" PRIx32, chosen.ids[i]);
    for (size_t i = 0, listed = 0; ranking[i] && listed < LISTED_DRAWS; i++) {
        if (ranking[i]->rows[0]->kind == GF_ROW_DRAW)
            gf_phrase_add(&known, ", ", "%s%08" PRIx32, listed++ ? "" : "; the heaviest are ",
                          ranking[i]->rows[0]->id);
    }
    free(ranking);
    gf_fail("no draw had the id %s%s", asked.text, known.text);
}

static void explain_no_gains(struct gf_report *report, const struct gf_steering *steering)
{
    if (chosen.id_count && report->profile->contests.latest)
        refuse_draws(report);
    bool had_plan = !steering->follows_findings;
    for (size_t i = 0; i < report->findings.count; i++)
        had_plan |= report->findings.of[i].what_if != NULL;
    gf_notes_add_text(&report->notes,
                      had_plan ? "The program ended too soon to tell: nothing was tried yet."
                               : "No finding suggests a change. Name one with --change, or let "
                                 "the program run for longer.");
}

static void conclude(const struct gf_steering *steering)
{
    const char *const *paths = (const char *const *)logs.paths;
    struct gf_profile *profile =
        gf_profile_load(paths, logs.count, &(struct gf_profile_options){0});
    if (!profile || !gf_output_spares_logs(output, paths, logs.count))
        exit(GF_EXIT_BAD_INPUT);
    struct gf_report report;
    gf_report_init(&report, profile, &report_options);
    /* The report's notes are about figures that are not shown here. */
    gf_notes_finish(&report.notes);
    report.notes = (struct gf_notes){0};
    if (!report.gains.count)
        explain_no_gains(&report, steering);
    print(&report);
    gf_report_finish(&report);
    gf_profile_destroy(profile);
}

static noreturn void try_changes(char **command, const struct gf_plan *plan)
{
    static struct gf_steering steering;
    gf_logs_init(&logs);
    if (gf_logs_are_streamed(&logs))
        gf_fail("what-if reads its log as it grows, so --log has to name a plain file");
    setenv("GPUFRAME_BUDGET", DEFAULT_BUDGET, false);
    gf_steering_init(&steering, &logs, plan);
    int status = gf_launch(command, &(struct gf_launch_ticker){gf_steering_tick, &steering});
    gf_logs_find(&logs);
    if (logs.count)
        conclude(&steering);
    else
        gf_logs_explain_silence(command[0]);
    gf_steering_finish(&steering);
    gf_launch_exit_like(status);
}

static int try_variable(char **command)
{
    unsetenv("GPUFRAME_WHAT_IF");
    gf_compare_runs(&diff, command, assignment, runs ? runs : DEFAULT_RUNS);
    struct gf_report report = {&report_options, diff.sides[GF_AFTER].profile,
                               .gains = gf_gains_of_runs(&diff, assignment)};
    if (!report.gains.count)
        gf_fail("the runs with and without %s have no context in common", assignment);
    print(&report);
    free(report.gains.of);
    return EXIT_SUCCESS;
}

static int what_if(size_t operand_count, char **operands)
{
    struct gf_plan plan = asked_plan();
    if (!operand_count)
        gf_fail_usage("what-if needs a program");
    if (assignment ? plan.count : runs)
        gf_fail_usage("--env takes no --change or --draw, and --runs goes only with --env");
    gf_check_output(output);
    /* It would leave out the very frames that got faster. */
    unsetenv("GPUFRAME_SLOW_MS");
    gf_launch_preload();
    if (assignment)
        return try_variable(operands);
    try_changes(operands, &plan);
}

const struct gf_verb gf_what_if_verb = {
    .name = "what-if",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .summary = "Measure what a fix would gain, by trying it on the running program",
    .options = options,
    .option_count = GF_COUNT(options),
    .takes_command = true,
    .main = what_if,
};
