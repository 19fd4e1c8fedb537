/* --format json. Rows are written one at a time, because there may be 100,000. */
#include "tools/render/diff/words.h"
#include "tools/render/report/words.h"

static const char *const side_keys[GF_SIDES] = {"before", "after"};

static const char *const figure_kinds[] = {
    [GF_FIGURE_TIME] = "time",
    [GF_FIGURE_TOTAL] = "total",
    [GF_FIGURE_COUNTER] = "counter",
    [GF_FIGURE_RATIO] = "ratio",
};

static void add_interval(struct json_object *object, const char *key, struct gf_interval interval)
{
    gf_json_add_number(object, key, interval.estimate);
    gf_json_add_number(object, gf_phrase("%s_low", key).text, interval.low);
    gf_json_add_number(object, gf_phrase("%s_high", key).text, interval.high);
}

static void add_change(struct json_object *object, const struct gf_change *change)
{
    add_interval(object, "delta", change->delta);
    add_interval(object, "change", change->relative);
    gf_json_add_number(object, "p", change->chance);
}

static struct json_object *figure_json(const struct gf_context_change *context,
                                       const struct gf_figure_change *figure)
{
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "name", figure->figure.name);
    gf_json_add_text(object, "kind", figure_kinds[figure->kind]);
    gf_json_add_text(object, "unit", figure->figure.unit);
    gf_json_add_flag(object, "estimate", figure->figure.is_estimate);
    for (size_t when = 0; when < GF_SIDES; when++) {
        gf_json_add_number(object, side_keys[when], figure->change.values[when]);
        gf_json_add_flag(object, gf_phrase("%s_is_lower_bound", side_keys[when]).text,
                         figure->is_lower_bound[when]);
    }
    add_change(object, &figure->change);
    gf_json_add_text(object, "verdict", gf_diff_verdict_text(figure));
    gf_json_add_words(object, "note", gf_diff_disagreement(context, figure).text);
    return object;
}

struct json_object *gf_diff_figures_json(const struct gf_context_change *context)
{
    struct json_object *figures = gf_json_array();
    for (size_t i = 0; i < context->figure_count; i++)
        json_object_array_add(figures, figure_json(context, &context->figures[i]));
    return figures;
}

static void add_place(struct json_object *object, const struct gf_section *section)
{
    gf_json_add_integer(object, "context", section->context->serial);
    gf_json_add_integer(object, "surface", section->surface ? section->surface : GF_ABSENT);
}

static struct json_object *context_json(const struct gf_context_change *context)
{
    struct json_object *object = gf_json_object();
    add_place(object, gf_context_change_section(context));
    gf_json_add_text(object, "verdict", gf_verdict_names[context->verdict]);
    gf_json_add_flag(object, "fails_gate", context->fails_gate);
    gf_json_add_flag(object, "missing", context->is_missing);
    gf_json_add_number(object, "unexplained_ns", round(context->unexplained_ns) + 0.0);
    gf_json_add_number(object, "unexplained", context->unexplained + 0.0);
    gf_json_add_flag(object, "paired", context->schedule == GF_SCHEDULE_ALTERNATING);
    if (context->metric) {
        gf_json_add_text(object, "metric", context->metric->figure.name);
        add_change(object, &context->metric->change);
    }
    for (size_t when = 0; when < GF_SIDES; when++) {
        if (!context->sides[when].count)
            continue;
        struct json_object *side = gf_json_add(object, side_keys[when], gf_json_object());
        add_place(side, context->sides[when].of[0]);
        gf_json_add_integer(side, "runs", (int64_t)context->sides[when].count);
        if (context->grouped_ns[when] > 0)
            gf_json_add_ns(side, "grouped_ns", context->grouped_ns[when]);
    }
    gf_json_add(object, "figures", gf_diff_figures_json(context));
    return object;
}

static void add_draw_side(struct json_object *object, const struct gf_draw_change *draw,
                          enum gf_when when)
{
    const struct gf_row *row = draw->rows[when];
    gf_json_add(object, "id", gf_json_id(row->id));
    gf_json_add_integer(object, "index", row->index.value);
    gf_json_add_hex(object, "program", row->program, 16);
    gf_json_add_number(object, "share", draw->shares[when]);
    gf_json_add_ns(object, "gpu_ns", draw->change.values[when]);
}

static struct json_object *draw_json(const struct gf_diff *diff, const struct gf_draw_change *draw)
{
    struct json_object *object = gf_json_object();
    const struct gf_row *row = draw->rows[gf_draw_change_side(draw)];
    add_place(object, gf_context_change_section(draw->context));
    gf_json_add_text(object, "kind", row->kind == GF_ROW_OP ? "op" : "draw");
    gf_json_add_text(object, "name",
                     gf_words_draw(diff->sides[gf_draw_change_side(draw)].profile, row).text);
    gf_json_add_text(object, "call", row->call);
    gf_json_add_text(object, "label", row->label);
    add_draw_side(object, draw, gf_draw_change_side(draw));
    gf_json_add_text(object, "verdict", gf_verdict_names[draw->verdict]);
    gf_json_add_words(object, "edits", gf_diff_draw_edits(draw).text);
    add_change(object, &draw->change);
    gf_json_add_number(object, "explains", draw->explains);
    for (size_t when = 0; when < GF_SIDES; when++) {
        if (draw->rows[when])
            add_draw_side(gf_json_add(object, side_keys[when], gf_json_object()), draw, when);
    }
    return object;
}

static void print_rows(FILE *out, const struct gf_diff *diff)
{
    const struct gf_draw_change **ranking = NULL;
    size_t count = 0, top = diff->options.top ? diff->options.top : SIZE_MAX;
    for (size_t i = 0; i < diff->context_count; i++) {
        for (size_t j = 0; j < GF_MIN(diff->contexts[i].draw_count, top); j++)
            *GF_APPEND(ranking, count) = &diff->contexts[i].draws[j];
    }
    if (ranking)
        qsort(ranking, count, sizeof(const struct gf_draw_change *), gf_draw_change_compare);
    for (size_t i = 0; i < count; i++)
        gf_json_print_item(out, i, draw_json(diff, ranking[i]));
    free(ranking);
}

static struct json_object *finding_json(const struct gf_context_change *context,
                                        const struct gf_finding_change *finding)
{
    struct json_object *object = gf_json_object();
    add_place(object, gf_context_change_section(context));
    gf_json_add_text(object, "kind", finding->kind);
    gf_json_add_text(object, "verdict", gf_verdict_names[finding->verdict]);
    add_change(object, &finding->change);
    for (size_t when = 0; when < GF_SIDES; when++) {
        if (!finding->dearest[when])
            continue;
        struct json_object *side = gf_json_add(object, side_keys[when], gf_json_object());
        gf_json_add_integer(side, "runs", (int64_t)finding->runs[when]);
        if (finding->change.values[when] > 0) {
            gf_json_add_ns(side, "cost_ns", finding->change.values[when]);
            gf_json_add_text(side, "basis", finding->is_estimate[when] ? "estimated" : "measured");
        }
        gf_json_add_words(side, "evidence", finding->dearest[when]->evidence.text);
        gf_json_add_words(side, "fix", finding->dearest[when]->fix.text);
    }
    return object;
}

static void print_findings(FILE *out, const struct gf_diff *diff)
{
    for (size_t i = 0, count = 0; i < diff->context_count; i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        for (size_t j = 0; j < context->finding_count; j++)
            gf_json_print_item(out, count++, finding_json(context, &context->findings[j]));
    }
}

static struct json_object *difference_json(const struct gf_difference *difference)
{
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "name", difference->name);
    for (size_t when = 0; when < GF_SIDES; when++)
        gf_json_add_words(object, side_keys[when], difference->values[when].text);
    return object;
}

static struct json_object *gate_json(const struct gf_diff *diff)
{
    struct json_object *object = gf_json_object();
    gf_json_add_number(object, "fail_over", diff->options.fail_over);
    gf_json_add_integer(object, "compared", (int64_t)diff->comparable_count);
    gf_json_add_integer(object, "failed", (int64_t)diff->failed_count);
    if (diff->cut_short_count)
        gf_json_add_integer(object, "cut_short", (int64_t)diff->cut_short_count);
    return object;
}

void gf_diff_print_json(FILE *out, const struct gf_diff *diff)
{
    fputs("{\"metric\":", out);
    gf_json_print(out, gf_need(json_object_new_string(diff->options.metric)));
    if (!isnan(diff->options.fail_over)) {
        fputs(",\"gate\":", out);
        gf_json_print(out, gate_json(diff));
    }
    fputs(",\n\"differences\":[", out);
    for (size_t i = 0; i < diff->difference_count; i++)
        gf_json_print_item(out, i, difference_json(&diff->differences[i]));
    fputs("],\n", out);
    gf_notes_print_json(out, &diff->notes);
    fputs(",\n\"contexts\":[", out);
    for (size_t i = 0; i < diff->context_count; i++)
        gf_json_print_item(out, i, context_json(&diff->contexts[i]));
    fputs("],\n\"findings\":[", out);
    print_findings(out, diff);
    fputs("],\n\"rows\":[", out);
    print_rows(out, diff);
    fputs("]}\n", out);
}
