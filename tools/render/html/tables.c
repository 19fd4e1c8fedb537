/* A section's ranking in every grouping. */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"

#define MAX_ROWS 10000

struct json_object *gf_row_json_spare_stack(struct json_object *row, struct gf_map *printed_sites)
{
    bool *is_printed = gf_need(gf_map_insert(printed_sites, gf_json_integer(row, "site")));
    if (*is_printed)
        json_object_object_del(row, "stack");
    *is_printed = true;
    return row;
}

/* A row of --format json, less what the page has already and with what else it needs. */
static struct json_object *row_json(const struct gf_report *report, const struct gf_group *group,
                                    struct gf_map *printed_sites)
{
    static const char *const known_keys[] = {"run", "context", "surface"};
    struct json_object *row = gf_report_group_json(report, group);
    for (size_t i = 0; i < GF_COUNT(known_keys); i++)
        json_object_object_del(row, known_keys[i]);
    if (group->stall.kind)
        gf_json_add_integer(json_object_object_get(row, "memory_stall"), "samples",
                            group->stall.samples);
    if (report->options->by == GF_BY_PROGRAM && group->rows[0]->kind == GF_ROW_OP)
        gf_json_add_text(row, "call", group->rows[0]->call);
    return gf_row_json_spare_stack(row, printed_sites);
}

static size_t print_table(FILE *out, const struct gf_report *report,
                          const struct gf_section *section, size_t max_bytes,
                          struct gf_map *printed_sites)
{
    const struct gf_report_options *options = report->options;
    struct gf_groups groups;
    gf_groups_init(&groups, section, options->by, options->sort);
    size_t limit = GF_MIN(groups.count, GF_MIN(options->top ? options->top : SIZE_MAX, MAX_ROWS));
    size_t count = 0, bytes = 0;
    fprintf(out, "\"%s\":{\"rows\":[", gf_grouping_names[options->by]);
    for (; count < limit && bytes < max_bytes; count++)
        bytes += gf_data_print_item(out, count, row_json(report, &groups.of[count], printed_sites));
    fprintf(out, "],\"left_out\":%zu}", groups.count - count);
    gf_groups_finish(&groups);
    return bytes;
}

size_t gf_tables_print(FILE *out, const struct gf_report *report, const struct gf_section *section,
                       size_t max_bytes, struct gf_map *printed_sites)
{
    struct gf_report_options options = *report->options;
    struct gf_report regrouped = *report;
    regrouped.options = &options;
    size_t bytes = 0;
    for (options.by = 0; options.by < GF_GROUPING_COUNT; options.by++) {
        size_t parts = options.by == GF_BY_DRAW ? 2 : 2 * (GF_GROUPING_COUNT - 1);
        fputs(options.by ? ",\n" : "{", out);
        bytes += print_table(out, &regrouped, section, max_bytes / parts, printed_sites);
    }
    fputc('}', out);
    return bytes;
}
