/*
 * --format html: the page in page/, with the report inside it as JSON.
 *
 * The element `report` has what the page needs at once. Each section and each program has an
 * element of its own, which is parsed only when it is looked at.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "tools/render/html/data.h"
#include "tools/render/html/history.h"
#include "tools/render/html/page.h"
#include "tools/render/html/programs.h"
#include "tools/render/html/tables.h"
#include "tools/render/report/words.h"

#define MAX_TABLE_BYTES (16 << 20)

struct observer {
    struct gf_history *history;
    struct gf_programs *programs;
};

/* The sections that the page shows: those that have a track. */
struct shown {
    const struct gf_section *sections[GF_HISTORY_MAX_SECTIONS];
    const struct gf_track *tracks[GF_HISTORY_MAX_SECTIONS];
    const struct gf_groups *groups[GF_HISTORY_MAX_SECTIONS];
    size_t count;
};

static void *create_observer(void)
{
    struct observer *observer = gf_new(1, sizeof(*observer));
    *observer = (struct observer){gf_history_create(), gf_programs_create()};
    return observer;
}

static void observe(const struct gf_line *line, void *data)
{
    struct observer *observer = data;
    gf_history_add(observer->history, line);
    gf_programs_add(observer->programs, line);
}

static void destroy_observer(void *data)
{
    struct observer *observer = data;
    gf_history_destroy(observer->history);
    gf_programs_destroy(observer->programs);
    free(observer);
}

static void choose_sections(struct shown *shown, const struct gf_report *report)
{
    const struct observer *observer = report->observer;
    for (size_t i = 0; i < report->profile->section_count; i++) {
        const struct gf_section *section = report->profile->sections[i];
        const struct gf_track *track = gf_history_track(observer->history, section);
        if (!track || shown->count == GF_HISTORY_MAX_SECTIONS)
            continue;
        shown->sections[shown->count] = section;
        shown->tracks[shown->count] = track;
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

static void print_overview(FILE *out, const struct gf_report *report, const struct shown *shown)
{
    const struct observer *observer = report->observer;
    gf_data_open(out, "report");
    fprintf(out, "{\"by\":\"%s\",\"sections_left_out\":%zu,\"shader_lines_lost\":%" PRId64,
            gf_grouping_names[report->options->by], report->profile->section_count - shown->count,
            gf_programs_lines_lost(observer->programs));
    fputs(",\"sort\":", out);
    gf_data_print_item(out, 0, gf_need(json_object_new_string(report->options->sort)));
    fputs(",\n\"notes\":[", out);
    for (size_t i = 0; i < report->note_count; i++)
        gf_data_print_item(out, i, gf_need(json_object_new_string(report->notes[i])));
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
        gf_track_print(out, shown->tracks[i]);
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
    const struct observer *observer = report->observer;
    struct shown shown = {0};
    choose_sections(&shown, report);
    fputs(page_head, out);
    print_overview(out, report, &shown);
    print_sections(out, report, &shown);
    gf_programs_print(out, observer->programs, shown.sections, shown.count);
    fputs(page_tail, out);
}

const struct gf_report_format gf_html_format = {"html", print, create_observer, observe,
                                                destroy_observer};
