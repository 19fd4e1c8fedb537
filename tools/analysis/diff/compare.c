/* Compares the contexts of two sides, ranks them, and applies the gate. */
#include "tools/analysis/diff/diff.h"

/* The ends of an interval that is too wide to judge by are this factor apart. */
#define WIDE_FACTOR 1.2

enum gf_when gf_context_change_side(const struct gf_context_change *context)
{
    return context->sides[GF_AFTER].count ? GF_AFTER : GF_BEFORE;
}

const struct gf_section *gf_context_change_section(const struct gf_context_change *context)
{
    return context->sides[gf_context_change_side(context)].of[0];
}

bool gf_diff_has_one_source(const struct gf_diff *diff)
{
    const struct gf_side *before = &diff->sides[GF_BEFORE], *after = &diff->sides[GF_AFTER];
    return before->context != after->context &&
           strcmp(before->logs.operand, after->logs.operand) == 0;
}

bool gf_context_change_is_comparable(const struct gf_context_change *context)
{
    return context->metric && !isnan(context->metric->change.chance);
}

/*
 * Other work on the machine only adds time, and may add it to most frames. It seldom reaches all,
 * so the fastest frames can narrow what the usual ones leave open. They never contradict it.
 */
static bool is_narrowed_by(const struct gf_figure_change *usual,
                           const struct gf_figure_change *fastest)
{
    const struct gf_interval *wide = &usual->change.relative, *narrow = &fastest->change.relative;
    double least_change = narrow->estimate > 0 ? narrow->low : narrow->high;
    return 1 + wide->high > WIDE_FACTOR * (1 + wide->low) &&
           gf_verdict_is_change(fastest->verdict) && narrow->estimate * wide->estimate > 0 &&
           least_change > wide->low && least_change < wide->high;
}

static void choose_metric(const struct gf_diff *diff, struct gf_context_change *context)
{
    const struct gf_figure_change *named = gf_context_change_figure(context, diff->options.metric);
    const struct gf_figure_change *fastest = gf_context_change_figure(context, "fastest_gpu");
    context->is_noisy = named && fastest && named == gf_context_change_figure(context, "gpu") &&
                        is_narrowed_by(named, fastest);
    context->metric = context->is_noisy ? fastest : named;
    context->seems_over = named && named->change.relative.estimate > diff->options.fail_over;
}

static enum gf_verdict verdict_of(const struct gf_context_change *context)
{
    if (!context->sides[GF_BEFORE].count || !context->sides[GF_AFTER].count)
        return context->sides[GF_AFTER].count ? GF_GAINED : GF_LOST;
    return context->metric ? context->metric->verdict : GF_INCONCLUSIVE;
}

/* Any one context fails the gate, so they share the risk that an unchanged one does. */
static bool fails_gate(const struct gf_diff *diff, const struct gf_context_change *context)
{
    if (context->is_missing)
        return !isnan(diff->options.fail_over);
    return gf_context_change_is_comparable(context) &&
           context->metric->change.relative.low > diff->options.fail_over + 1e-9 &&
           context->metric->change.chance < GF_RISK / (double)diff->comparable_count;
}

/* Contexts differ too much in size to rank by time. */
static double size_of_change(const void *context)
{
    const struct gf_figure_change *metric = ((const struct gf_context_change *)context)->metric;
    return metric ? fabs(log1p(metric->change.relative.estimate)) : NAN;
}

void gf_diff_compare(struct gf_diff *diff)
{
    gf_diff_match_contexts(diff);
    for (size_t i = 0; i < diff->context_count; i++) {
        struct gf_context_change *context = &diff->contexts[i];
        gf_diff_compare_figures(diff, context);
        choose_metric(diff, context);
        context->verdict = verdict_of(context);
        diff->comparable_count += gf_context_change_is_comparable(context);
    }
    gf_rank(diff->contexts, diff->context_count, sizeof(*diff->contexts), size_of_change);
    gf_diff_check_endings(diff);
    for (size_t i = 0; i < diff->context_count; i++) {
        struct gf_context_change *context = &diff->contexts[i];
        gf_diff_compare_draws(diff, context);
        gf_diff_compare_findings(diff, context);
        context->fails_gate = fails_gate(diff, context);
        diff->failed_count += context->fails_gate;
    }
    gf_diff_find_differences(diff);
}
