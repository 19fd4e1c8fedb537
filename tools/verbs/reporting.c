#include "tools/verbs/reporting.h"

#include "tools/log/paths.h"
#include "tools/render/report/words.h"

static const struct gf_report_format *const formats[] = {
    &gf_text_format,
    &gf_json_format,
    &gf_csv_format,
    &gf_html_format,
};

void gf_take_report_format(void *format)
{
    const char *names[GF_COUNT(formats)];
    for (size_t i = 0; i < GF_COUNT(formats); i++)
        names[i] = formats[i]->name;
    *(const struct gf_report_format **)format = formats[gf_option_choice(names, GF_COUNT(names))];
}

void gf_take_grouping(void *by)
{
    *(enum gf_grouping *)by = gf_option_choice(gf_grouping_names, GF_GROUPING_COUNT);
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

static void count_failures(struct gf_report_request *request, const struct gf_report *report)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct gf_finding *finding = &report->findings.of[i];
        size_t rule = 0;
        while (gf_finding_rules[rule] != finding->rule)
            rule++;
        if (request->failing_kinds >> rule & 1 && !request->failures++)
            gf_warn("--fail-on: %s", gf_words_finding_title(report, finding).text);
    }
}

struct observers {
    struct gf_clues clues;
    const struct gf_report_format *format;
    void *formats_own;
};

static void observe(const struct gf_line *line, void *data)
{
    struct observers *observers = data;
    gf_clues_add(line, &observers->clues);
    if (observers->format->observe)
        observers->format->observe(line, observers->formats_own);
}

static void print(struct gf_report_request *request, const struct gf_profile *profile,
                  const struct observers *observers)
{
    struct gf_report report;
    struct gf_report_options options = request->options;
    options.clues = &observers->clues;
    gf_report_init(&report, profile, &options);
    report.observer = observers->formats_own;
    FILE *out = gf_output_open(request->output);
    request->format->print(out, &report);
    gf_output_close(out, request->output);
    count_failures(request, &report);
    gf_report_finish(&report);
}

bool gf_report_write(struct gf_report_request *request, const char *const *paths, size_t path_count)
{
    if (!gf_output_spares_logs(request->output, paths, path_count))
        return false;
    const struct gf_report_format *format = request->format;
    struct gf_profile_options filter = request->filter;
    filter.keeps_history = format->needs_history;
    struct observers observers = {
        .format = format, .formats_own = format->observe ? format->create_observer() : NULL};
    filter.observe = observe;
    filter.observer = &observers;

    struct gf_profile *profile = gf_profile_load(paths, path_count, &filter);
    bool is_usable =
        profile && passes_filter(profile, &filter) && can_sort(profile, request->options.sort);
    if (is_usable)
        print(request, profile, &observers);
    gf_profile_destroy(profile);
    if (format->observe)
        format->destroy_observer(observers.formats_own);
    gf_clues_finish(&observers.clues);
    return is_usable;
}
