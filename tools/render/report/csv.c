/* --format csv: the rows of --format json, with a column for each counter and metric. */
#include "tools/render/metrics/print.h"
#include "tools/render/report/format.h"

static const struct {
    const char *heading;
    const char *object; /* Within the row, or NULL */
    const char *key;    /* NULL if it is the heading */
} columns[] = {
    {"run"},
    {"context"},
    {"surface"},
    {"kind"},
    {"id"},
    {"index"},
    {"name"},
    {"share"},
    {"gpu_ns"},
    {"per_frame"},
    {"bound"},
    {"stall_ratio", "memory_stall", "ratio"},
    {"stall_kind", "memory_stall", "kind"},
    {"stall_source", "memory_stall", "source"},
    {"stall_coverage", "memory_stall", "coverage"},
    {"in_floor"},
    {"call"},
    {"vertices"},
    {"program"},
    {"pass"},
    {"label"},
    {"site"},
    {"evidence"},
    {"stall_is_lower_bound", "memory_stall", "lower_bound"}, /* Last, as older logs lack it */
};

static void print_text(FILE *out, const char *text)
{
    /* A spreadsheet would run a cell that opens like a formula. */
    fputs(text[0] && strchr("=+-@", text[strspn(text, " ")]) ? "\"'" : "\"", out);
    char *copy = gf_copy(text), *rest = copy;
    while (rest) {
        gf_text_print(out, strsep(&rest, "\""), INT32_MAX);
        fputs(rest ? "\"\"" : "\"", out);
    }
    free(copy);
}

static void print_cell(FILE *out, const struct json_object *row, const char *object,
                       const char *key)
{
    struct json_object *value =
        json_object_object_get(object ? json_object_object_get(row, object) : row, key);
    if (json_object_is_type(value, json_type_string))
        print_text(out, json_object_get_string(value));
    else if (value)
        fputs(json_object_get_string(value), out);
}

/* The names of all contexts' counters, as the keys of an object. */
static struct json_object *counter_names(const struct gf_profile *profile)
{
    struct json_object *names = gf_json_object();
    for (size_t i = 0; i < profile->section_count; i++) {
        const struct gf_context *context = profile->sections[i]->context;
        for (size_t counter = 0; counter < context->counter_count; counter++)
            gf_json_add_flag(names, context->counters[counter].name, true);
    }
    return names;
}

static size_t count_columns(const struct gf_profile *profile)
{
    bool splits_stalls = false;
    for (size_t i = 0; i < profile->section_count; i++)
        splits_stalls |= profile->sections[i]->context->splits_stalls;
    return GF_COUNT(columns) - !splits_stalls;
}

/* Prints the headings if `row` is NULL. */
static void print_row(FILE *out, const struct json_object *row, size_t column_count,
                      struct json_object *counters)
{
    for (size_t i = 0; i < column_count; i++) {
        fputs(i ? "," : "", out);
        if (row)
            print_cell(out, row, columns[i].object,
                       columns[i].key ? columns[i].key : columns[i].heading);
        else
            fputs(columns[i].heading, out);
    }
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(counters)); entry;
         entry = lh_entry_next(entry)) {
        fputc(',', out);
        if (row)
            print_cell(out, row, "counters", lh_entry_k(entry));
        else
            print_text(out, lh_entry_k(entry));
    }
    fputc('\n', out);
}

static void print(FILE *out, const struct gf_report *report)
{
    struct json_object *counters = counter_names(report->profile);
    const struct gf_group **ranking = gf_report_ranking(report);
    for (size_t i = 0; ranking[i]; i++)
        gf_metrics_add_cells(counters, report, ranking[i]);
    size_t column_count = count_columns(report->profile);
    print_row(out, NULL, column_count, counters);
    for (size_t i = 0; ranking[i]; i++) {
        struct json_object *row = gf_report_group_json(report, ranking[i]);
        struct json_object *cells = gf_json_get(row, "counters", json_type_object);
        if (cells)
            gf_metrics_add_cells(cells, report, ranking[i]);
        print_row(out, row, column_count, counters);
        json_object_put(row);
    }
    free(ranking);
    json_object_put(counters);
    gf_notes_print(stderr, &report->notes, "gpuframe: ");
}

const struct gf_report_format gf_csv_format = {"csv", print};
