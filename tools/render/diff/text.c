/* --format text: did the change help, and where. */
#include "tools/render/diff/words.h"
#include "tools/render/report/words.h"

/* With more contexts than this, all get a line and only this many get detail. */
#define DETAILED_CONTEXTS 3
#define LISTED_CONTEXTS 60
#define TOP_ALONE 10
#define TOP_AMONG_MANY 5
#define MORE_EDITS 3
#define TOP_COUNTERS 10
#define MAX_FACTOR 9999
#define NAME_COLUMNS 32
#define CONTEXT_COLUMNS 20
#define VALUE_COLUMNS 9
#define VERDICT_COLUMNS 12
#define FINDING_COLUMNS 11
#define CHANGE_FORMAT "%*s %*s %7s  %-15s %-*s"

/* "+5.0%", "-25%", or "x13" from ten times as much. */
static struct gf_brief change_text(double change)
{
    if (change + 1 > MAX_FACTOR)
        return gf_brief(">x%d", MAX_FACTOR);
    if (change + 1 >= 10)
        return gf_brief("x%.0f", change + 1);
    return isfinite(change) ? gf_brief("%+.*f%%", fabs(change) < 0.0995, 100 * change)
                            : gf_brief("-");
}

static struct gf_phrase interval_text(const struct gf_interval *relative)
{
    struct gf_phrase text = gf_phrase("%s", change_text(relative->low).text);
    if (isfinite(relative->low) && relative->low + 1 <= MAX_FACTOR)
        gf_phrase_add(&text, " to ", "%s", change_text(relative->high).text);
    return text;
}

/* The cells of a line of a table. */
struct cells {
    struct gf_phrase name;
    struct gf_brief values[GF_SIDES];
    struct gf_interval relative;
    const char *verdict;
    struct gf_phrase tail;
};

static const struct gf_interval no_interval = {NAN, NAN, NAN};

static void print_columns(FILE *out, int name_columns, const char *name, const char *tail)
{
    fprintf(out, "  %-*s" CHANGE_FORMAT "%s\n", name_columns, name, VALUE_COLUMNS, "before",
            VALUE_COLUMNS, "after", "change", "95% interval", *tail ? VERDICT_COLUMNS : 0,
            "verdict", tail);
}

static void print_cells(FILE *out, int name_columns, const struct cells *cells)
{
    int used = fprintf(out, "  ") + name_columns;
    gf_text_print_padded(out, cells->name.text, name_columns);
    used += fprintf(out, CHANGE_FORMAT, gf_text_field(VALUE_COLUMNS, cells->values[GF_BEFORE].text),
                    cells->values[GF_BEFORE].text,
                    gf_text_field(VALUE_COLUMNS, cells->values[GF_AFTER].text),
                    cells->values[GF_AFTER].text, change_text(cells->relative.estimate).text,
                    interval_text(&cells->relative).text, *cells->tail.text ? VERDICT_COLUMNS : 0,
                    cells->verdict);
    gf_text_end_line(out, used, cells->tail.text);
}

/* Takes a NULL figure. */
static struct cells cells_of(const struct gf_figure_change *figure, const char *verdict)
{
    struct cells cells = {.values = {{"-"}, {"-"}}, .relative = no_interval, .verdict = verdict};
    for (size_t when = 0; figure && when < GF_SIDES; when++)
        cells.values[when] = gf_diff_value_text(figure, when);
    if (figure)
        cells.relative = figure->change.relative;
    return cells;
}

static struct gf_phrase draw_name(const char *lead, const struct gf_draw_change *draw)
{
    return gf_phrase("%s%s", lead, gf_words_call(draw->rows[gf_draw_change_side(draw)]).text);
}

static void print_side(FILE *out, const char *lead, const struct gf_side *side)
{
    size_t runs = gf_side_run_count(side);
    struct gf_phrase line = gf_phrase("%-8s", lead);
    if (side->context)
        gf_phrase_add(&line, "", "context %" PRIu32 " of ", side->context);
    gf_phrase_add(&line, "", "%s, %zu run%s", side->logs.operand, runs,
                  gf_text_plural((double)runs));
    struct gf_phrase command = gf_words_command(side->profile->sections[0]->context->run);
    if (command.text[0])
        gf_phrase_add(&line, " of ", "%s", command.text);
    gf_text_end_line(out, 0, line.text);
}

static void print_differences(FILE *out, const struct gf_diff *diff)
{
    if (diff->difference_count)
        fputs("\nThese differ too, and may be the cause of what follows:\n", out);
    for (size_t i = 0; i < diff->difference_count; i++) {
        const struct gf_difference *difference = &diff->differences[i];
        struct gf_phrase line = gf_phrase("%s:", difference->name);
        for (size_t when = 0; when < GF_SIDES; when++) {
            const char *value = difference->values[when].text;
            gf_phrase_add(&line, when == GF_BEFORE ? " " : " -> ", "%s", *value ? value : "(none)");
        }
        gf_text_print_wrapped(out, "  ", line.text);
    }
}

static const char *context_verdict(const struct gf_context_change *context)
{
    return context->metric && context->verdict == context->metric->verdict
               ? gf_diff_verdict_text(context->metric)
               : gf_verdict_names[context->verdict];
}

/* Those of the contexts that get no detail. */
static void print_other_findings(FILE *out, const struct gf_diff *diff)
{
    for (size_t i = DETAILED_CONTEXTS; i < GF_MIN(diff->context_count, LISTED_CONTEXTS); i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        struct gf_phrase news = {0};
        for (size_t j = 0; j < context->finding_count; j++) {
            const struct gf_finding_change *finding = &context->findings[j];
            if (finding->verdict == GF_GAINED || finding->verdict == GF_LOST)
                gf_phrase_add(&news, ", ", "%s is %s", finding->kind,
                              gf_diff_finding_verdict_text(finding));
        }
        struct gf_phrase name = gf_diff_context_name(context);
        gf_text_print_wrapped(out, gf_phrase("Problems in context %s: ", name.text).text,
                              news.text);
    }
}

static void print_summary(FILE *out, const struct gf_diff *diff)
{
    fprintf(out, "\nEach context, by %s:\n", diff->options.metric);
    print_columns(out, CONTEXT_COLUMNS, "context", " changed most");
    for (size_t i = 0; i < GF_MIN(diff->context_count, LISTED_CONTEXTS); i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        struct cells cells = cells_of(context->metric, context_verdict(context));
        cells.name = gf_diff_context_name(context);
        gf_phrase_add(&cells.name, "", "%s", context->is_noisy ? "*" : "");
        if (context->draw_count)
            cells.tail = draw_name(" ", context->draws);
        print_cells(out, CONTEXT_COLUMNS, &cells);
    }
    if (diff->context_count > LISTED_CONTEXTS)
        fprintf(out, "and %zu more, which --format json lists.\n",
                diff->context_count - LISTED_CONTEXTS);
    print_other_findings(out, diff);
    fprintf(out, "\nThe %d that changed most follow; --context N shows any other.\n",
            DETAILED_CONTEXTS);
}

/* A GPU may have hundreds of counters, and its totals say what matters of them. */
static bool is_shown(const struct gf_context_change *context, const struct gf_figure_change *figure,
                     size_t *counters)
{
    if (figure == context->metric || figure->kind == GF_FIGURE_TIME)
        return true;
    if (figure->kind == GF_FIGURE_COUNTER)
        return gf_verdict_is_change(figure->verdict) && (*counters)++ < TOP_COUNTERS;
    return figure->change.values[GF_BEFORE] > 0 || figure->change.values[GF_AFTER] > 0;
}

static void print_figures(FILE *out, const struct gf_context_change *context)
{
    size_t counters = 0;
    bool has_ratios = false;
    print_columns(out, NAME_COLUMNS, "Per frame", "");
    for (size_t i = 0; i < context->figure_count; i++) {
        const struct gf_figure_change *figure = &context->figures[i];
        if (!is_shown(context, figure, &counters))
            continue;
        if (figure->kind == GF_FIGURE_RATIO && !has_ratios)
            fputs("  Ratios\n", out);
        has_ratios = figure->kind == GF_FIGURE_RATIO;
        struct cells cells = cells_of(figure, gf_diff_verdict_text(figure));
        gf_phrase_add(&cells.name, "", "  %s", figure->figure.name);
        print_cells(out, NAME_COLUMNS, &cells);
    }
    if (counters > TOP_COUNTERS)
        fprintf(out, "  Other counters that changed: %zu. --format json lists them.\n",
                counters - TOP_COUNTERS);
    for (size_t i = 0; i < context->figure_count; i++)
        gf_text_print_wrapped(out,
                              "  Note: ", gf_diff_disagreement(context, &context->figures[i]).text);
}

static void print_draw(FILE *out, const struct gf_draw_change *draw)
{
    struct cells cells = cells_of(NULL, gf_verdict_names[draw->verdict]);
    for (size_t when = 0; when < GF_SIDES; when++)
        cells.values[when] = gf_text_ns(draw->rows[when] ? draw->change.values[when] : NAN);
    if (draw->rows[GF_BEFORE] && draw->rows[GF_AFTER])
        cells.relative = draw->change.relative;
    cells.name = draw_name("  ", draw);
    if (!isnan(draw->explains))
        cells.tail = gf_phrase(" %8s", gf_diff_part_text(draw->explains).text);
    print_cells(out, NAME_COLUMNS, &cells);
    gf_text_print_wrapped(out, "      ", gf_diff_draw_details(draw).text);
}

/* Draws that are too cheap to time would all repeat the same figures. */
static bool is_news(const struct gf_draw_change *draw)
{
    return draw->verdict != GF_UNCHANGED &&
           !(draw->verdict == GF_INCONCLUSIVE && draw->rows[gf_draw_change_side(draw)]->in_floor);
}

/* An edit is worth knowing of even if it changed nothing, so a few are shown past the top. */
static void print_ranking(FILE *out, const struct gf_diff *diff,
                          const struct gf_context_change *context)
{
    size_t top = diff->context_count == 1 ? TOP_ALONE : TOP_AMONG_MANY;
    size_t top_with_edits = diff->options.top ? diff->options.top : top + MORE_EDITS;
    top = diff->options.top ? diff->options.top : top;
    bool has_parts = false;
    for (size_t i = 0; i < context->draw_count; i++)
        has_parts |= !isnan(context->draws[i].explains);
    size_t shown = 0, hidden = 0;
    double hidden_part = 0;
    for (size_t i = 0; i < context->draw_count; i++) {
        const struct gf_draw_change *draw = &context->draws[i];
        if ((shown < top && is_news(draw)) ||
            (shown < top_with_edits && *gf_diff_draw_edits(draw).text)) {
            if (!shown++ && has_parts)
                print_columns(out, NAME_COLUMNS, "", " explains");
            print_draw(out, draw);
        } else if (!isnan(draw->explains)) {
            hidden++;
            hidden_part += draw->explains;
        }
    }
    if (hidden)
        fprintf(out, "    and %zu more that changed, explaining %s. --top N shows more.\n", hidden,
                gf_diff_part_text(hidden_part).text);
}

static void print_draws(FILE *out, const struct gf_diff *diff,
                        const struct gf_context_change *context)
{
    size_t counts[GF_VERDICT_COUNT] = {0};
    for (size_t i = 0; i < context->draw_count; i++)
        counts[context->draws[i].verdict]++;
    struct gf_phrase tally = {0};
    for (size_t verdict = 0; verdict < GF_VERDICT_COUNT; verdict++) {
        if (counts[verdict])
            gf_phrase_add(&tally, ", ", "%zu %s", counts[verdict], gf_verdict_names[verdict]);
    }
    fprintf(out, "  Draws, by GPU time: %s\n", tally.text[0] ? tally.text : "none was measured");
    print_ranking(out, diff, context);
    gf_text_print_wrapped(out, "  ", gf_diff_explanation(context).text);
}

static void print_findings(FILE *out, const struct gf_context_change *context)
{
    if (context->finding_count)
        fputs("  Problems found\n", out);
    for (size_t i = 0; i < context->finding_count; i++) {
        const struct gf_finding_change *finding = &context->findings[i];
        struct gf_brief lead =
            gf_brief("    %-*s", FINDING_COLUMNS, gf_diff_finding_verdict_text(finding));
        gf_text_print_wrapped(out, lead.text, gf_diff_finding_text(finding).text);
    }
}

static void print_context(FILE *out, const struct gf_diff *diff,
                          const struct gf_context_change *context)
{
    fprintf(out, "\nContext %s: %s", gf_diff_context_name(context).text, context_verdict(context));
    if (gf_context_change_is_comparable(context))
        fprintf(out, ", %s %s", context->is_noisy ? "fastest_gpu*" : diff->options.metric,
                change_text(context->metric->change.relative.estimate).text);
    if (context->schedule == GF_SCHEDULE_ALTERNATING)
        fprintf(out, ", over %zu pairs of runs", context->sides[GF_AFTER].count);
    fputc('\n', out);
    print_findings(out, context);
    print_figures(out, context);
    print_draws(out, diff, context);
}

void gf_diff_print_text(FILE *out, const struct gf_diff *diff)
{
    print_side(out, "Before:", &diff->sides[GF_BEFORE]);
    print_side(out, "After:", &diff->sides[GF_AFTER]);
    print_differences(out, diff);
    if (diff->context_count > DETAILED_CONTEXTS)
        print_summary(out, diff);
    for (size_t i = 0; i < GF_MIN(diff->context_count, DETAILED_CONTEXTS); i++)
        print_context(out, diff, &diff->contexts[i]);
    gf_notes_print_list(out, &diff->notes);
    if (!isnan(diff->options.fail_over)) {
        fputc('\n', out);
        gf_text_print_wrapped(out, "", gf_diff_gate_text(diff).text);
    }
}
