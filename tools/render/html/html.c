/*
 * --format html: the page in page/, with the report inside it as JSON.
 *
 * The element `report` has what the page needs at once. Each section, its pictures and each
 * program have an element of their own, which is parsed only when it is looked at.
 */
#include "tools/render/html/data.h"
#include "tools/render/html/page.h"
#include "tools/render/html/sections.h"
#include "tools/render/report/words.h"
#include "tools/render/what_if/print.h"

#define MAX_TABLE_BYTES (16 << 20)

/* What the page needs of the log beside the profile. */
struct observer {
    struct gf_programs *programs;
    struct gf_page_pictures *pictures;
    struct gf_sightings sightings;
};

/* The sections that the page shows: those that have a track. */
struct shown {
    const struct gf_section *sections[GF_HISTORY_MAX_SECTIONS];
    const struct gf_groups *groups[GF_HISTORY_MAX_SECTIONS];
    size_t count;
};

static void *create_observer(void)
{
    struct observer *observer = gf_new(1, sizeof(*observer));
    observer->programs = gf_programs_create();
    observer->pictures = gf_page_pictures_create();
    gf_sightings_init(&observer->sightings);
    return observer;
}

static void observe(const struct gf_line *line, void *data)
{
    struct observer *observer = data;
    gf_programs_add(observer->programs, line);
    gf_page_pictures_add(observer->pictures, line);
    gf_sightings_add(&observer->sightings, line);
}

static void destroy_observer(void *data)
{
    struct observer *observer = data;
    gf_programs_destroy(observer->programs);
    gf_page_pictures_destroy(observer->pictures);
    gf_sightings_finish(&observer->sightings);
    free(observer);
}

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
    gf_json_add_flag(summary, "isolated", section->is_isolated);
    if (section->opening_frames)
        gf_json_add_integer(summary, "opening_last", section->opening_last);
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

static void print_gains(FILE *out, const struct gf_report *report)
{
    fputs(",\n\"gains\":[", out);
    for (size_t i = 0; i < report->gains.count; i++) {
        struct json_object *object = gf_gain_json(report, &report->gains.of[i]);
        gf_json_add_text(object, "words", gf_gain_words(&report->gains.of[i]).text);
        gf_data_print_item(out, i, object);
    }
    fputc(']', out);
}

static void print_overview(FILE *out, const struct gf_report *report, const struct shown *shown)
{
    const struct observer *observer = report->observer;
    gf_data_open(out, "report");
    fprintf(out, "{\"by\":\"%s\",\"sections_left_out\":%zu,\"shader_lines_lost\":%" PRId64,
            gf_grouping_names[report->options->by], report->profile->section_count - shown->count,
            gf_programs_lines_lost(observer->programs));
    fputs(",\"sort\":", out);
    gf_data_print_item(out, 0, gf_need(json_object_new_string(report->options->sort)));
    fputs(",\"trial_sources\":", out);
    gf_data_print(out, trial_sources_json(), GF_DATA_TEXT_BYTES);
    fprintf(out, ",\"firm_stall_error\":%g,\n", GF_FIRM_STALL_ERROR);
    gf_findings_print_for_page(out, report, &observer->sightings);
    print_gains(out, report);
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

/* Returns the bytes that its tables took. */
static size_t print_section(FILE *out, const struct gf_report *report,
                            const struct gf_section *section, size_t table_bytes)
{
    struct gf_map printed_sites = GF_MAP_OF(bool);
    struct gf_strays strays = {section, GF_MAP_OF(size_t)};
    fputc('{', out);
    gf_track_print(out, section->track, &strays);
    fputs(",\n", out);
    gf_strays_print(out, report, &strays, &printed_sites);
    fputs(",\n\"tables\":", out);
    size_t used_bytes = gf_tables_print(out, report, section, table_bytes, &printed_sites);
    fputc('}', out);
    gf_map_clear(&printed_sites);
    return used_bytes;
}

static void print_sections(FILE *out, const struct gf_report *report, const struct shown *shown)
{
    const struct observer *observer = report->observer;
    size_t spare_bytes = MAX_TABLE_BYTES;
    for (size_t i = 0; i < shown->count; i++) {
        gf_data_open(out, "section-%zu", i);
        size_t share_bytes = spare_bytes / (shown->count - i);
        size_t used_bytes = print_section(out, report, shown->sections[i], share_bytes);
        spare_bytes -= GF_MIN(used_bytes, share_bytes);
        gf_data_close(out);
        gf_data_open(out, "pictures-%zu", i);
        gf_page_pictures_print(out, observer->pictures, shown->sections[i]);
        gf_data_close(out);
    }
}

static void print(FILE *out, const struct gf_report *report)
{
    struct observer *observer = report->observer;
    struct shown shown = {0};
    choose_sections(&shown, report);
    fputs(page_head, out);
    print_overview(out, report, &shown);
    print_sections(out, report, &shown);
    gf_programs_print(out, observer->programs, shown.sections, shown.count);
    fputs(page_tail, out);
}

const struct gf_report_format gf_html_format = {"html",          print,   true,
                                                create_observer, observe, destroy_observer};
