/* A report's hardware figures as text: traffic and stalls row by row, then every metric. */
#include "counters/backends/mali/mali.h"
#include "tools/analysis/findings/finding.h"
#include "tools/render/metrics/print.h"
#include "tools/render/report/words.h"

#define CELL_COLUMNS 9
#define NAME_COLUMNS 30
/* The frame, and the groups that rank first. */
#define FULL_COLUMNS 3

/* The first table has those of these that have a value, and then the kinds of stall that do. */
static const struct headline {
    const char *metric;
    const char *heading[2];
} traffic_headlines[] = {
    {"external_read_bytes", {"memory", "read"}},
    {"external_write_bytes", {"memory", "written"}},
    {"external_gib_s", {"", "GiB/s"}},
    {"bandwidth_share", {"share of", "ceiling"}},
    {"core_use", {"core", "use"}},
};

struct table {
    FILE *out;
    const struct gf_report *report;
    const struct gf_groups *groups;
    struct gf_summary columns[FULL_COLUMNS];
    size_t column_count;
    struct headline headlines[GF_COUNT(traffic_headlines) + GF_STALL_KIND_COUNT];
    size_t headline_count;
};

static void print_cell(FILE *out, const char *text)
{
    fprintf(out, " %*s", CELL_COLUMNS - 1, text);
}

static bool has_value(const struct table *table, const char *metric)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (!isnan(gf_metrics_find(&table->columns[i].metrics, metric)->value))
            return true;
    }
    return false;
}

static void offer_headline(struct table *table, struct headline headline)
{
    if (has_value(table, headline.metric))
        table->headlines[table->headline_count++] = headline;
}

static void print_headline(const struct table *table, const struct gf_summary *summary,
                           const char *name)
{
    fputs("  ", table->out);
    for (size_t i = 0; i < table->headline_count; i++)
        print_cell(
            table->out,
            gf_figure_text(gf_metrics_find(&summary->metrics, table->headlines[i].metric)).text);
    int used = 2 + (int)table->headline_count * CELL_COLUMNS;
    used += fprintf(table->out, "  %s", summary->overflow ? "(overflow) " : "");
    gf_text_end_line(table->out, used, name);
}

static void print_group_headline(const struct table *table, const struct gf_group *group)
{
    struct gf_summary summary;
    gf_summarize_group(&summary, group, &table->report->options->metrics);
    struct gf_phrase name = gf_group_is_whole_pass(group)
                                ? gf_phrase("pass %" PRId64 ", whole", group->pass->number)
                                : gf_words_name(table->report, group);
    print_headline(table, &summary, name.text);
}

static void print_remarks(const struct table *table, const struct gf_section *section,
                          const struct gf_groups *passes)
{
    struct gf_findings findings = table->report->findings;
    struct gf_notes remarks = gf_remarks_gather(
        &(struct gf_inquiry){section, &table->columns[0], passes, &table->report->options->metrics,
                             .findings = &findings});
    gf_notes_print(table->out, &remarks, "  ");
    gf_notes_finish(&remarks);
    for (size_t i = 0; i < findings.count; i++) {
        if (findings.of[i].section == section && findings.of[i].rule->reads_counters)
            gf_text_print_wrapped(table->out, "  ", gf_words_finding(&findings.of[i]).text);
    }
}

static void print_headlines(struct table *table, const struct gf_section *section, size_t top)
{
    if (!has_value(table, "external_read_bytes"))
        return;
    for (size_t i = 0; i < GF_COUNT(traffic_headlines); i++)
        offer_headline(table, traffic_headlines[i]);
    for (const struct gf_stall_kind *kind = gf_stall_kinds; kind->name; kind++)
        offer_headline(table, (struct headline){kind->ratio_name, {kind->name, "stall"}});
    for (int line = 0; line < 2; line++) {
        fputs("  ", table->out);
        for (size_t i = 0; i < table->headline_count; i++)
            print_cell(table->out, table->headlines[i].heading[line]);
        fputc('\n', table->out);
    }
    print_headline(table, &table->columns[0], "frame");
    struct gf_groups passes;
    gf_groups_init(&passes, section, GF_BY_PASS, "time");
    for (size_t i = 0; i < GF_MIN(passes.count, GF_LISTED_PASSES); i++) {
        if (table->report->options->by != GF_BY_PASS && gf_group_is_whole_pass(&passes.of[i]))
            print_group_headline(table, &passes.of[i]);
    }
    for (size_t i = 0; i < GF_MIN(table->groups->count, top); i++)
        print_group_headline(table, &table->groups->of[i]);

    print_remarks(table, section, &passes);
    gf_groups_finish(&passes);
    fputc('\n', table->out);
}

/* A line of the second table: one figure in each column. */
struct line {
    const struct gf_figure *cells[FULL_COLUMNS];
};

/* Mali's memory set is summed up by the metrics. Any other counter is shown as it is. */
static bool is_worth_a_line(const struct gf_counter_info *counter)
{
    const struct gf_mali_counter *mali = gf_mali_find_counter(counter->name);
    return !gf_backend_is(counter->backend, GF_BACKEND_PORTABLE) && !(mali && mali->in_memory_set);
}

static size_t gather_lines(const struct table *table, const struct gf_context *context,
                           struct line *lines)
{
    size_t metric_count = table->columns[0].metrics.count;
    size_t count = 0;
    for (size_t i = 0; i < metric_count + context->counter_count; i++) {
        bool is_known = false;
        for (size_t column = 0; column < table->column_count; column++) {
            const struct gf_summary *summary = &table->columns[column];
            lines[count].cells[column] =
                i < metric_count ? &summary->metrics.of[i] : &summary->counters[i - metric_count];
            is_known |= !isnan(lines[count].cells[column]->value);
        }
        if (is_known && (i < metric_count || is_worth_a_line(&context->counters[i - metric_count])))
            count++;
    }
    return count;
}

static void print_basis_heading(const struct table *table, const char *basis, int name_columns)
{
    fprintf(table->out, "  %-*s", name_columns + 1, basis);
    print_cell(table->out, "frame");
    for (size_t i = 1; i < table->column_count; i++) {
        const struct gf_group *group = &table->groups->of[i - 1];
        if (table->report->options->by == GF_BY_DRAW && group->rows[0]->kind == GF_ROW_DRAW)
            print_cell(table->out, gf_brief("#%" PRId64, group->rows[0]->index.value).text);
        else if (gf_group_is_whole_pass(group))
            print_cell(table->out, gf_brief("pass %" PRId64, group->pass->number).text);
        else
            print_cell(table->out, gf_brief("row %zu", i).text);
    }
    fputc('\n', table->out);
}

/* Returns whether it has an estimate. */
static bool print_line(const struct table *table, const struct line *line, int name_columns)
{
    const struct gf_figure *first = line->cells[0];
    bool has_estimate = false;
    fputs("   ", table->out);
    gf_text_print_padded(table->out, first->name, name_columns);
    for (size_t i = 0; i < table->column_count; i++) {
        print_cell(table->out, gf_figure_text(line->cells[i]).text);
        has_estimate |= line->cells[i]->is_estimate;
    }
    const char *legend = gf_figure_legend(first);
    fputs(*legend ? "  " : "", table->out);
    gf_text_print(table->out, legend,
                  GF_COLUMNS - 5 - name_columns - (int)table->column_count * CELL_COLUMNS);
    fputc('\n', table->out);
    return has_estimate;
}

static void print_all_figures(const struct table *table, const struct gf_context *context)
{
    struct line lines[GF_MAX_METRICS + GF_MAX_CONTEXT_COUNTERS];
    size_t count = gather_lines(table, context, lines);
    int name_columns = NAME_COLUMNS;
    for (size_t i = 0; i < count; i++)
        name_columns = GF_MAX(name_columns, (int)strnlen(lines[i].cells[0]->name, GF_COLUMNS / 2));

    bool has_estimate = false;
    for (enum gf_basis basis = 0; basis < GF_BASIS_COUNT; basis++) {
        size_t printed = 0;
        for (size_t i = 0; i < count; i++) {
            if (lines[i].cells[0]->basis != basis)
                continue;
            if (!printed++)
                print_basis_heading(table, gf_basis_names[basis], name_columns);
            has_estimate |= print_line(table, &lines[i], name_columns);
        }
    }
    if (has_estimate)
        fputs(GF_ESTIMATE_NOTE, table->out);
}

static void print_title(FILE *out, const struct gf_context *context)
{
    struct gf_phrase title = gf_phrase("Hardware counters per frame");
    for (size_t i = 0; i < context->counter_count; i++) {
        if (gf_backend_is(context->counters[i].backend, GF_BACKEND_MALI)) {
            gf_phrase_add(&title, ", ", "for the whole GPU and every program on it");
            break;
        }
    }
    fputc('\n', out);
    gf_text_print_wrapped(out, "  ", title.text);
    if (context->line->gpu.model)
        gf_text_print_wrapped(out, "  ", gf_gpu_text(&context->line->gpu).text);
}

static bool is_blank(const struct gf_summary *summary, const struct gf_context *context)
{
    for (size_t i = 0; i < summary->counter_count; i++) {
        if (!isnan(summary->counters[i].value) &&
            !gf_backend_is(context->counters[i].backend, GF_BACKEND_PORTABLE))
            return false;
    }
    return true;
}

void gf_metrics_print_section(FILE *out, const struct gf_report *report, size_t index, size_t top)
{
    const struct gf_section *section = report->profile->sections[index];
    if (!gf_has_hardware_counters(section->context))
        return;
    struct table *table = &(struct table){out, report, &report->groups[index]};
    table->column_count = GF_MIN(1 + GF_MIN(table->groups->count, top), FULL_COLUMNS);
    gf_summarize_frame(&table->columns[0], section, &report->options->metrics);
    for (size_t i = 1; i < table->column_count; i++)
        gf_summarize_group(&table->columns[i], &table->groups->of[i - 1],
                           &report->options->metrics);
    while (table->column_count &&
           is_blank(&table->columns[table->column_count - 1], section->context))
        table->column_count--;

    if (table->column_count) {
        print_title(out, section->context);
        print_headlines(table, section, top);
        print_all_figures(table, section->context);
    }
}
