/* A report's hardware figures as JSON. Its `counters` stay as the hardware gave them. */
#include "tools/render/metrics/print.h"

static void drop_plain_counters(struct gf_summary *summary)
{
    for (size_t i = 0; i < summary->counter_count; i++) {
        if (!summary->counters[i].is_converted)
            summary->counters[i].value = NAN;
    }
}

static void add_summary(struct json_object *object, struct gf_summary *summary)
{
    drop_plain_counters(summary);
    gf_figures_add_json(object, "metrics", summary->metrics.of, summary->metrics.count);
    gf_figures_add_json(object, "converted_counters", summary->counters, summary->counter_count);
    gf_json_add_flag(object, "overflow", summary->overflow);
}

void gf_metrics_add_group_json(struct json_object *object, const struct gf_report *report,
                               const struct gf_group *group)
{
    if (!gf_has_hardware_counters(group->section->context))
        return;
    struct gf_summary summary;
    gf_summarize_group(&summary, group, &report->options->metrics);
    add_summary(object, &summary);
    gf_json_add_number(object, "draws_traffic_excess", gf_pass_departure(group));
}

void gf_metrics_add_section_json(struct json_object *object, const struct gf_report *report,
                                 const struct gf_section *section)
{
    if (!gf_has_hardware_counters(section->context))
        return;
    struct gf_summary summary;
    gf_summarize_frame(&summary, section, &report->options->metrics);
    add_summary(object, &summary);

    struct gf_groups passes;
    gf_groups_init(&passes, section, GF_BY_PASS, "time");
    struct json_object *array = gf_json_add(object, "whole_passes", gf_json_array());
    for (size_t i = 0; i < passes.count; i++) {
        const struct gf_group *pass = &passes.of[i];
        if (!gf_group_is_whole_pass(pass))
            continue;
        struct json_object *entry = gf_json_object();
        gf_json_add_integer(entry, "pass", pass->pass->number);
        gf_metrics_add_group_json(entry, report, pass);
        json_object_array_add(array, entry);
    }
    gf_groups_finish(&passes);
}

static void add_cells(struct json_object *cells, const struct gf_figure *figures, size_t count)
{
    for (const struct gf_figure *figure = figures; figure < figures + count; figure++) {
        struct gf_phrase heading =
            gf_phrase("%s (%s%s)", figure->name, gf_basis_names[figure->basis],
                      figure->is_estimate ? ", estimate" : "");
        gf_json_add_number(cells, heading.text, figure->value);
    }
}

void gf_metrics_add_cells(struct json_object *cells, const struct gf_report *report,
                          const struct gf_group *group)
{
    if (!gf_has_hardware_counters(group->section->context))
        return;
    struct gf_summary summary;
    gf_summarize_group(&summary, group, &report->options->metrics);
    drop_plain_counters(&summary);
    add_cells(cells, summary.metrics.of, summary.metrics.count);
    add_cells(cells, summary.counters, summary.counter_count);
    gf_json_add_flag(cells, "overflow", summary.overflow);
    gf_json_add_number(cells, "draws_traffic_excess", gf_pass_departure(group));
}
