/* gpuframe show */
#include <getopt.h>
#include <unistd.h>

#include "tools/log/paths.h"
#include "tools/render/report/words.h"
#include "tools/render/show/marked.h"
#include "tools/render/show/text.h"
#include "tools/verbs/options.h"

static struct gf_profile_options filter;
static struct gf_clues clues;
static struct gf_places places;
static struct gf_profile *profile;
static struct gf_report report;
static const char *output;

static void take_id(void *id)
{
    size_t digits = strspn(optarg, "0123456789abcdefABCDEF");
    if (digits != 8 || optarg[digits])
        gf_option_refuse("a draw's id: the 8 hex digits that a report gives");
    *(uint32_t *)id = strtoul(optarg, NULL, 16);
}

static const struct gf_option options[] = {
    {"draw", "ID", "The draw, by its id in a report", take_id, &places.id},
    GF_FILTER_OPTIONS(&filter),
    {"output", "FILE.png", "Also write the frame with the draw marked", gf_take_text, &output, 'o'},
};

static void observe(const struct gf_line *line, void *unused)
{
    (void)unused;
    gf_clues_add(line, &clues);
    gf_places_add(line, &places);
}

/* Where it is heaviest, of the sections in which it has a footprint if there are any. */
static const struct gf_group *find_draw(size_t *sections)
{
    const struct gf_group **ranking = gf_report_ranking(&report), *found = NULL;
    for (const struct gf_group **each = ranking; *each; each++) {
        const struct gf_row *row = (*each)->rows[0];
        if (row->kind > GF_ROW_OP || row->id != places.id)
            continue;
        ++*sections;
        if (!found || (!gf_places_find(&places, found->section->context) &&
                       gf_places_find(&places, row->section->context)))
            found = *each;
    }
    free(ranking);
    return found;
}

static void write_picture(const struct gf_context *context)
{
    static struct gf_marked marked;
    const struct gf_place *place = gf_places_find(&places, context);
    const char *problem =
        place ? gf_marked_init(&marked, place) : gf_show_explain_no_place(&places);
    if (problem) {
        fflush(stdout);
        gf_text_print_wrapped(
            stderr, "gpuframe: ", gf_phrase("there is no picture of this draw: %s", problem).text);
        exit(GF_EXIT_BAD_INPUT);
    }
    FILE *out = gf_output_open(output);
    gf_marked_write_png(out, &marked);
    gf_output_close(out, output);
}

static int show(size_t operand_count, char **operands)
{
    static const struct gf_report_options whole = {
        .sort = "time", .all_findings = true, .clues = &clues};
    const char *const *logs = (const char *const *)operands;
    bool pipes_picture = output && strcmp(output, "-") == 0;
    if (!operand_count || !places.id)
        gf_fail_usage("show needs a log, and --draw with an id from its report");
    if (pipes_picture && isatty(STDOUT_FILENO))
        gf_fail_usage("a picture is binary; name a file for it with -o");
    filter.observe = observe;
    if (!gf_output_spares_logs(output, logs, operand_count) ||
        !(profile = gf_profile_load(logs, operand_count, &filter)))
        return GF_EXIT_BAD_INPUT;

    size_t sections = 0;
    gf_report_init(&report, profile, &whole);
    const struct gf_group *group = find_draw(&sections);
    if (!group)
        gf_fail("no draw %08" PRIx32 " was measured%s; 'gpuframe report' lists the ids", places.id,
                filter.context || filter.has_frames ? " within --context and --frames" : "");
    if (!pipes_picture) {
        gf_show_print(stdout, &report, group, &places,
                      isatty(STDOUT_FILENO) && !getenv("NO_COLOR"));
        if (sections > 1)
            printf("It is in %zu contexts; --context N picks one.\n", sections);
    }
    if (output)
        write_picture(group->section->context);
    if (!pipes_picture)
        gf_output_close(stdout, NULL);
    return EXIT_SUCCESS;
}

const struct gf_verb gf_show_verb = {
    .name = "show",
    .operands = "LOG... --draw ID",
    .summary = "Show all that is known of one draw, and where it is on the screen",
    .options = options,
    .option_count = GF_COUNT(options),
    .main = show,
};
