#include "tools/render/diff/words.h"

#include "tools/render/metrics/print.h"
#include "tools/render/report/words.h"

#define NAMED_CONTEXTS 10

struct gf_phrase gf_diff_context_name(const struct gf_context_change *context)
{
    const struct gf_section *section = gf_context_change_section(context);
    struct gf_phrase name = gf_phrase("%" PRIu32, section->context->serial);
    if (section->context->section_count > 1)
        gf_phrase_add(&name, " ", "surface %" PRIu32, section->surface);
    const struct gf_repeats *before = &context->sides[GF_BEFORE];
    if (before->count && before->of[0]->context->serial != section->context->serial)
        gf_phrase_add(&name, " ", "(was %" PRIu32 ")", before->of[0]->context->serial);
    return name;
}

static struct gf_phrase target_text(const struct gf_target_info *target)
{
    struct gf_phrase text = gf_phrase(target->framebuffer ? "an off-screen" : "the");
    if (target->width > 0 && target->height > 0)
        gf_phrase_add(&text, " ", "%" PRId64 "x%" PRId64, target->width, target->height);
    gf_phrase_add(&text, " ", target->framebuffer ? "buffer" : "window");
    return text;
}

/* Other calls write elsewhere, whatever is bound. */
static bool writes_target(const struct gf_row *row)
{
    return row->kind == GF_ROW_DRAW ? !gf_row_is_dispatch(row)
                                    : row->call && strcmp(row->call, "glClear") == 0;
}

/* A target is known by its pass's number, which may vary. The same id proves the same kind. */
static bool has_new_target(const struct gf_draw_change *draw)
{
    const struct gf_row *before = draw->rows[GF_BEFORE], *after = draw->rows[GF_AFTER];
    if (!before || !after || before->id == after->id || !writes_target(after))
        return false;
    const struct gf_target_info *old = gf_row_target(before), *new = gf_row_target(after);
    return old && new && !old->framebuffer != !new->framebuffer;
}

struct gf_phrase gf_diff_draw_edits(const struct gf_draw_change *draw)
{
    const struct gf_row *before = draw->rows[GF_BEFORE], *after = draw->rows[GF_AFTER];
    struct gf_phrase edits = {0};
    if (!before || !after)
        return edits;
    if (before->program != after->program)
        gf_phrase_add(&edits, "; ", "shaders changed");
    if (before->vertices != after->vertices && before->vertices >= 0 && after->vertices >= 0)
        gf_phrase_add(&edits, "; ", "%" PRId64 " to %" PRId64 " vertices", before->vertices,
                      after->vertices);
    if (before->instances != after->instances && before->instances >= 0 && after->instances >= 0)
        gf_phrase_add(&edits, "; ", "%" PRId64 " to %" PRId64 " instances", before->instances,
                      after->instances);
    if (has_new_target(draw))
        gf_phrase_add(&edits, "; ", "target changed from %s to %s",
                      target_text(gf_row_target(before)).text,
                      target_text(gf_row_target(after)).text);
    return edits;
}

struct gf_phrase gf_diff_draw_details(const struct gf_draw_change *draw)
{
    const struct gf_row *row = draw->rows[gf_draw_change_side(draw)];
    const struct gf_row *before = draw->rows[GF_BEFORE];
    const struct gf_target_info *target = gf_row_target(row);
    struct gf_phrase details = gf_phrase("id %08" PRIx32, row->id);
    if (row->vertices >= 0 && (!before || before->vertices == row->vertices))
        gf_phrase_add(&details, ", ", "%s verts", gf_text_count((double)row->vertices).text);
    if (target && !has_new_target(draw) && writes_target(row))
        gf_phrase_add(&details, ", ", "on %s", target_text(target).text);
    if (row->in_floor)
        gf_phrase_add(&details, "; ", "too cheap to time, so this is the mean of such draws");
    struct gf_phrase edits = gf_diff_draw_edits(draw);
    if (*edits.text)
        gf_phrase_add(&details, "; ", "%s", edits.text);
    return details;
}

static struct gf_brief delta_text(double ns)
{
    return fabs(ns) < 1 ? gf_brief("none")
                        : gf_brief("%c%.24s", ns < 0 ? '-' : '+', gf_text_ns(fabs(ns)).text);
}

struct gf_phrase gf_diff_explanation(const struct gf_context_change *context)
{
    struct gf_phrase text = {0};
    if (!isnan(context->unexplained) && context->draw_count) {
        text = gf_phrase(
            "GPU time differs by %s. Draws that surely changed explain %s; unexplained: %s",
            delta_text(context->explained_ns + context->unexplained_ns).text,
            delta_text(context->explained_ns).text, delta_text(context->unexplained_ns).text);
        if (fabs(context->unexplained_ns) >= 1)
            gf_phrase_add(&text, " ", "(%s)", gf_diff_part_text(context->unexplained).text);
        gf_phrase_add(&text, "", ".");
    }
    const double *grouped_ns = context->grouped_ns;
    if (grouped_ns[GF_BEFORE] > 0 || grouped_ns[GF_AFTER] > 0)
        gf_phrase_add(
            &text, " ", "Draws that were timed only in groups took %s before and %s after.",
            gf_text_ns(grouped_ns[GF_BEFORE]).text, gf_text_ns(grouped_ns[GF_AFTER]).text);
    return text;
}

struct gf_brief gf_diff_part_text(double part)
{
    /* Adding 0 turns -0 into 0. */
    return isnan(part) ? gf_brief("-") : gf_brief("%.0f%%", round(100 * part) + 0.0);
}

const char *gf_diff_finding_verdict_text(const struct gf_finding_change *finding)
{
    static const char *const words[GF_VERDICT_COUNT] = {
        [GF_HELPED] = "cheaper", [GF_HURT] = "dearer",       [GF_GAINED] = "new",
        [GF_LOST] = "gone",      [GF_UNCHANGED] = "remains", [GF_INCONCLUSIVE] = "remains",
    };
    if (finding->verdict != GF_INCONCLUSIVE ||
        (finding->runs[GF_BEFORE] && finding->runs[GF_AFTER]))
        return words[finding->verdict];
    return finding->runs[GF_AFTER] ? "maybe new" : "maybe gone";
}

struct gf_phrase gf_diff_finding_text(const struct gf_finding_change *finding)
{
    struct gf_phrase text = gf_phrase("%s", finding->kind);
    for (size_t when = 0; when < GF_SIDES; when++) {
        if (finding->change.values[when] > 0)
            gf_phrase_add(&text, ", ", "%s%s a frame %s",
                          finding->is_estimate[when] ? "about " : "",
                          gf_text_ns(finding->change.values[when]).text,
                          when == GF_BEFORE ? "before" : "after");
    }
    const struct gf_finding *after = finding->dearest[GF_AFTER];
    if (after)
        gf_phrase_add(&text, ". ", "%s", gf_words_finding(after).text);
    else
        gf_phrase_add(&text, ". ", "Before: %s", finding->dearest[GF_BEFORE]->evidence.text);
    return text;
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

static bool is_worse(const struct gf_context_change *context)
{
    return context->fails_gate && !context->is_missing;
}

static bool is_missing(const struct gf_context_change *context)
{
    return context->is_missing;
}

static bool is_unjudged(const struct gf_context_change *context)
{
    return context->sides[GF_BEFORE].count && !gf_context_change_is_comparable(context);
}

/* "contexts 2, 5". Empty if there is none. */
static struct gf_phrase contexts_that(const struct gf_diff *diff,
                                      bool (*holds)(const struct gf_context_change *context))
{
    struct gf_phrase names = {0};
    size_t count = 0;
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        if (holds(context) && count++ < NAMED_CONTEXTS)
            gf_phrase_add(&names, ", ", "%s", gf_diff_context_name(context).text);
    }
    if (count > NAMED_CONTEXTS)
        gf_phrase_add(&names, " ", "and %zu more", count - NAMED_CONTEXTS);
    return count ? gf_phrase("context%s %s", gf_text_plural((double)count), names.text) : names;
}

static struct gf_phrase gate_causes(const struct gf_diff *diff)
{
    struct gf_phrase causes = {0};
    struct gf_phrase worse = contexts_that(diff, is_worse),
                     missing = contexts_that(diff, is_missing);
    if (*worse.text)
        gf_phrase_add(&causes, "; ", "%s is over %g%% worse in %s", diff->options.metric,
                      100 * diff->options.fail_over, worse.text);
    if (diff->cut_short_count)
        gf_phrase_add(&causes, "; ",
                      "%zu run%s after the change stopped early, with no end line in the log (a "
                      "crash, a kill, or the older part of a rotated log)",
                      diff->cut_short_count, gf_text_plural((double)diff->cut_short_count));
    if (*missing.text)
        gf_phrase_add(
            &causes, "; ",
            "a run after the change lacks %s (an early exit, a removed scene, or a rotated log)",
            missing.text);
    return causes;
}

struct gf_phrase gf_diff_gate_doubts(const struct gf_diff *diff)
{
    struct gf_phrase doubts = {0}, unjudged = contexts_that(diff, is_unjudged);
    if (*unjudged.text)
        gf_phrase_add(&doubts, " ", "It has too few samples to judge %s.", unjudged.text);
    if (diff->unended_counts[GF_BEFORE])
        gf_phrase_add(&doubts, " ", "A log %s has no end line, as after a timeout or a crash.",
                      diff->unended_counts[GF_AFTER] ? "on each side" : "from before");
    return doubts;
}

struct gf_phrase gf_diff_gate_text(const struct gf_diff *diff)
{
    const char *metric = diff->options.metric;
    struct gf_phrase causes = gate_causes(diff);
    if (!diff->comparable_count)
        return gf_phrase("The gate has nothing to compare: no context has enough samples of %s on "
                         "both sides%s%s.",
                         metric, *causes.text ? "; " : "", causes.text);
    if (*causes.text)
        return gf_phrase("The gate failed: %s.", causes.text);
    struct gf_phrase doubts = gf_diff_gate_doubts(diff);
    return gf_phrase("The gate passed: %s is nowhere surely over %g%% worse.%s%s", metric,
                     100 * diff->options.fail_over, *doubts.text ? " " : "", doubts.text);
}
