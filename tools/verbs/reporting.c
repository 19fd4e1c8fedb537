#include "tools/analysis/report/report.h"

#include <getopt.h>
#include <stdlib.h>

#include "tools/log/paths.h"
#include "tools/util/text.h"

static const struct gf_report_format *const formats[] = {
    &gf_text_format,
    &gf_json_format,
    &gf_csv_format,
    &gf_html_format,
};

struct gf_report_options gf_report_defaults(void)
{
    return (struct gf_report_options){.sort = "time", .format = formats[0]};
}

static const struct gf_report_format *chosen_format(void)
{
    const char *names[GF_COUNT(formats)];
    for (size_t i = 0; i < GF_COUNT(formats); i++)
        names[i] = formats[i]->name;
    return formats[gf_option_choice(names, GF_COUNT(names))];
}

void gf_report_take_option(struct gf_report_options *options, enum gf_report_option option)
{
    if (option == GF_REPORT_BY)
        options->by = gf_option_choice(gf_grouping_names, GF_GROUPING_COUNT);
    else if (option == GF_REPORT_SORT)
        options->sort = optarg;
    else if (option == GF_REPORT_TOP)
        options->top = gf_option_integer(1, INT32_MAX);
    else if (option == GF_REPORT_PER)
        options->metrics.per = gf_option_per();
    else if (option == GF_REPORT_BANDWIDTH)
        options->metrics.bandwidth_gib_s = gf_option_bandwidth();
    else if (option == GF_REPORT_FORMAT)
        options->format = chosen_format();
    else
        options->output = optarg;
}

static bool can_sort(const struct gf_profile *profile, const char *sort)
{
    if (!gf_sort_names_counter(sort))
        return true;
    const struct gf_context *richest = NULL;
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_context *context = profile->sections[i]->context;
        if (gf_context_counter(context, sort) != SIZE_MAX)
            return true;
        if (!richest || context->counter_count > richest->counter_count)
            richest = context;
    }
    struct gf_phrase names = {0};
    for (size_t i = 0; richest && i < richest->counter_count; i++)
        gf_phrase_add(&names, ", ", "%s", richest->counters[i].name);
    gf_warn("--sort takes time, stall or one of the log's counters, not '%s'", sort);
    gf_text_print_wrapped(stderr, "Counters: ", names.text[0] ? names.text : "none");
    return false;
}

/* Asking for a part of a log that is not there is a mistake; a log with no frame yet is not. */
static bool passes_filter(const struct gf_profile *profile, const struct gf_profile_options *filter)
{
    bool is_filtered = filter->context || filter->has_frames;
    if (!profile->section_count && is_filtered)
        gf_warn("no frame matches --context and --frames; without them, the report lists all");
    return profile->section_count || !is_filtered;
}

static void print(struct gf_report *report)
{
    const struct gf_report_options *options = report->options;
    size_t count = report->profile->section_count;
    report->groups = gf_new(count, sizeof(*report->groups));
    for (size_t i = 0; i < count; i++)
        gf_groups_init(&report->groups[i], report->profile->sections[i], options->by,
                       options->sort);
    report->sites = gf_sites_create();
    gf_report_gather_notes(report);

    FILE *out = gf_output_open(options->output);
    options->format->print(out, report);
    gf_output_close(out, options->output);

    for (size_t i = 0; i < report->note_count; i++)
        free(report->notes[i]);
    free(report->notes);
    gf_sites_destroy(report->sites);
    for (size_t i = 0; i < count; i++)
        gf_groups_finish(&report->groups[i]);
    free(report->groups);
}

bool gf_report_write(const struct gf_report_options *options, const char *const *paths,
                     size_t path_count)
{
    if (!gf_output_spares_logs(options->output, paths, path_count))
        return false;
    const struct gf_report_format *format = options->format;
    struct gf_profile_options filter = options->filter;
    filter.observe = format->observe;
    filter.observer = format->observe ? format->create_observer() : NULL;

    struct gf_profile *profile = gf_profile_load(paths, path_count, &filter);
    bool is_usable = profile && passes_filter(profile, &filter) && can_sort(profile, options->sort);
    if (is_usable)
        print(&(struct gf_report){options, profile, .observer = filter.observer});
    gf_profile_destroy(profile);
    if (format->observe)
        format->destroy_observer(filter.observer);
    return is_usable;
}

static int by_rank(const void *left, const void *right)
{
    return gf_group_compare(*(const struct gf_group *const *)left,
                            *(const struct gf_group *const *)right);
}

const struct gf_group **gf_report_ranking(const struct gf_report *report)
{
    const struct gf_group **ranking = NULL;
    size_t count = 0, top = report->options->top ? report->options->top : SIZE_MAX;
    for (size_t section = 0; section < report->profile->section_count; section++) {
        const struct gf_groups *groups = &report->groups[section];
        for (size_t i = 0; i < GF_MIN(groups->count, top); i++)
            *GF_APPEND(ranking, count) = &groups->of[i];
    }
    *GF_APPEND(ranking, count) = NULL;
    qsort(ranking, count - 1, sizeof(const struct gf_group *), by_rank);
    return ranking;
}
