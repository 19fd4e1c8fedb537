/*
 * --format html: the page in page/, with the report inside it as JSON.
 *
 * The element `report` has what the page needs at once. Each section and each program has an
 * element of its own, which is parsed only when it is looked at.
 */
#include "tools/render/html/data.h"
#include "tools/render/html/page.h"
#include "tools/render/html/sections.h"
#include "tools/render/report/words.h"

#define MAX_TABLE_BYTES (16 << 20)

/* The sections that the page shows: those that have a track. */
struct shown {
    const struct gf_section *sections[GF_HISTORY_MAX_SECTIONS];
    const struct gf_groups *groups[GF_HISTORY_MAX_SECTIONS];
    size_t count;
};

static void choose_sections(struct shown *shown, const struct gf_report *report)
{
    for (size_t i = 0; i < report->profile->section_count; i++) {
        if (!report->profile->sections[i]->track)
            continue;
        shown->sections[shown->count] = report->profile->sections[i];
        shown->groups[shown->count++] = &report->groups[i];
    }
}

static struct json_object *run_json(const struct gf_run *run)
{
    struct json_object *object = gf_json_object();
    gf_json_add_integer(object, "run", run->serial);
    if (run->json)
        gf_json_add(object, "line", json_object_get(run->json));
    return object;
}

static struct json_object *summary_json(const struct gf_report *report,
                                        const struct gf_section *section,
                                        const struct gf_groups *groups)
{
    struct json_object *summary = gf_report_section_json(report, section);
    if (groups->count)
        gf_json_add_text(summary, "top", gf_words_name(report, groups->of).text);
    struct json_object *units = gf_json_add(summary, "units", gf_json_object());
    for (size_t i = 0; i < section->context->counter_count; i++)
        gf_json_add_text(units, section->context->counters[i].name,
                         section->context->counters[i].unit);
    return summary;
}

static struct json_object *trial_sources_json(void)
{
    struct json_object *names = gf_json_array();
    for (const char *const *name = gf_backend_names; *name; name++) {
        if (gf_backend_is(*name, GF_BACKEND_REPEATS))
            json_object_array_add(names, json_object_new_string(*name));
    }
    return names;
}

static void print_overview(FILE *out, const struct gf_report *report, const struct shown *shown)
{
    gf_data_open(out, "report");
    fprintf(out, "{\"by\":\"%s\",\"sections_left_out\":%zu,\"shader_lines_lost\":%" PRId64,
            gf_grouping_names[report->options->by], report->profile->section_count - shown->count,
            gf_programs_lines_lost(report->observer));
    fputs(",\"sort\":", out);
    gf_data_print_item(out, 0, gf_need(json_object_new_string(report->options->sort)));
    fputs(",\"trial_sources\":", out);
    gf_data_print(out, trial_sources_json(), GF_DATA_TEXT_BYTES);
    gf_report_print_findings(out, report, gf_data_print_item);
    fputs(",\n\"notes\":[", out);
    for (size_t i = 0; i < report->notes.count; i++)
        gf_data_print_item(out, i, gf_need(json_object_new_string(report->notes.of[i])));
    fputs("],\n\"runs\":[", out);
    for (size_t i = 0; i < shown->count; i++) {
        const struct gf_run *run = shown->sections[i]->context->run;
        if (!i || run != shown->sections[i - 1]->context->run)
            gf_data_print_item(out, i, run_json(run));
    }
    fputs("],\n\"sections\":[", out);
    for (size_t i = 0; i < shown->count; i++)
        gf_data_print_item(out, i, summary_json(report, shown->sections[i], shown->groups[i]));
    fputs("]}", out);
    gf_data_close(out);
}

static void print_sections(FILE *out, const struct gf_report *report, const struct shown *shown)
{
    size_t spare_bytes = MAX_TABLE_BYTES;
    for (size_t i = 0; i < shown->count; i++) {
        gf_data_open(out, "section-%zu", i);
        fputc('{', out);
        gf_track_print(out, shown->sections[i]->track);
        fputs(",\n\"tables\":", out);
        size_t share_bytes = spare_bytes / (shown->count - i);
        size_t used_bytes = gf_tables_print(out, report, shown->sections[i], share_bytes);
        spare_bytes -= GF_MIN(used_bytes, share_bytes);
        fputc('}', out);
        gf_data_close(out);
    }
}

static void print(FILE *out, const struct gf_report *report)
{
    struct shown shown = {0};
    choose_sections(&shown, report);
    fputs(page_head, out);
    print_overview(out, report, &shown);
    print_sections(out, report, &shown);
    gf_programs_print(out, report->observer, shown.sections, shown.count);
    fputs(page_tail, out);
}

const struct gf_report_format gf_html_format = {
    "html", print, true, gf_programs_create, gf_programs_add, gf_programs_destroy};
