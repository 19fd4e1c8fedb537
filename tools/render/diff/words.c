#include "tools/render/diff/words.h"

#include "tools/render/metrics/print.h"

struct gf_phrase gf_diff_context_name(const struct gf_context_change *context)
{
    const struct gf_section *section = gf_context_change_section(context);
    struct gf_phrase name = gf_phrase("%" PRIu32, section->context->serial);
    if (section->context->section_count > 1)
        gf_phrase_add(&name, "/", "%" PRIu32, section->surface);
    const struct gf_repeats *before = &context->sides[GF_BEFORE];
    if (before->count && before->of[0]->context->serial != section->context->serial)
        gf_phrase_add(&name, " ", "(was %" PRIu32 ")", before->of[0]->context->serial);
    return name;
}

struct gf_phrase gf_diff_draw_edits(const struct gf_draw_change *draw)
{
    const struct gf_row *before = draw->rows[GF_BEFORE], *after = draw->rows[GF_AFTER];
    struct gf_phrase edits = {0};
    if (!before || !after)
        return edits;
    if (before->program != after->program)
        gf_phrase_add(&edits, "; ", "shaders changed: program %08" PRIx64 " to %08" PRIx64,
                      before->program >> 32, after->program >> 32);
    if (before->vertices != after->vertices && before->vertices >= 0 && after->vertices >= 0)
        gf_phrase_add(&edits, "; ", "%" PRId64 " to %" PRId64 " vertices", before->vertices,
                      after->vertices);
    if (before->instances != after->instances && before->instances >= 0 && after->instances >= 0)
        gf_phrase_add(&edits, "; ", "%" PRId64 " to %" PRId64 " instances", before->instances,
                      after->instances);
    return edits;
}

struct gf_brief gf_diff_value_text(const struct gf_figure_change *figure, enum gf_when when)
{
    struct gf_figure valued = figure->figure;
    valued.value = figure->change.values[when];
    return gf_brief("%s%.24s", figure->is_lower_bound[when] ? "≥" : "",
                    gf_figure_text(&valued).text);
}

const char *gf_diff_verdict_text(const struct gf_figure_change *figure)
{
    if (figure->kind == GF_FIGURE_RATIO && gf_verdict_is_change(figure->verdict))
        return figure->verdict == GF_HELPED ? "fell" : "rose";
    return gf_verdict_names[figure->verdict];
}

static bool moved(const struct gf_figure_change *figure, enum gf_verdict direction)
{
    return figure && figure->verdict == direction;
}

static void add_move(struct gf_phrase *phrase, const char *joint,
                     const struct gf_figure_change *figure)
{
    gf_phrase_add(phrase, joint, "%s %s from %s to %s", figure->figure.name,
                  figure->change.delta.estimate < 0 ? "fell" : "rose",
                  gf_diff_value_text(figure, GF_BEFORE).text,
                  gf_diff_value_text(figure, GF_AFTER).text);
}

struct gf_phrase gf_diff_disagreement(const struct gf_context_change *context,
                                      const struct gf_figure_change *ratio)
{
    const struct gf_figure_change *above = gf_context_change_figure(context, ratio->numerator);
    const struct gf_figure_change *below = gf_context_change_figure(context, ratio->denominator);
    enum gf_verdict opposite = ratio->verdict == GF_HURT ? GF_HELPED : GF_HURT;
    struct gf_phrase note = {0};
    if (!gf_verdict_is_change(ratio->verdict) || !moved(above, opposite))
        return note;
    gf_phrase_add(&note, "", "%s %s although", ratio->figure.name, gf_diff_verdict_text(ratio));
    add_move(&note, " ", above);
    if (moved(below, opposite))
        add_move(&note, " and ", below);
    gf_phrase_add(&note, ". ", "The ratio and the totals point in opposite directions: %s",
                  opposite == GF_HELPED ? "by the totals, this is an improvement."
                                        : "by the totals, this is a regression.");
    return note;
}

struct gf_phrase gf_diff_gate_text(const struct gf_diff *diff)
{
    const char *metric = diff->options.metric;
    double percent = 100 * diff->options.fail_over;
    if (!diff->comparable_count)
        return gf_phrase("The gate has nothing to compare: no context has enough samples of %s on "
                         "both sides.",
                         metric);
    if (!diff->failed_count)
        return gf_phrase("The gate passed: %s is nowhere surely over %g%% worse.", metric, percent);
    struct gf_phrase failed = {0};
    for (size_t i = 0; i < diff->context_count; i++) {
        if (diff->contexts[i].fails_gate)
            gf_phrase_add(&failed, ", ", "%s", gf_diff_context_name(&diff->contexts[i]).text);
    }
    return gf_phrase("The gate failed: %s is over %g%% worse in context%s %s.", metric, percent,
                     gf_text_plural((double)diff->failed_count), failed.text);
}
