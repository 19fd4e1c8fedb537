/* Compares a context's findings by kind, since a fix moves call sites and may rename draws. */
#include "tools/analysis/diff/diff.h"

/* A kind is listed if any finding of it is shown. The others still count for its cost. */
static bool is_shown(const struct gf_finding *finding)
{
    return !finding->is_minor;
}

static bool is_listed(const struct gf_context_change *context, const struct gf_finding *finding)
{
    for (size_t i = 0; i < context->finding_count; i++) {
        if (strcmp(context->findings[i].kind, finding->rule->kind) == 0)
            return true;
    }
    return false;
}

static bool is_among(const struct gf_repeats *repeats, const struct gf_section *section)
{
    for (size_t run = 0; run < repeats->count; run++) {
        if (repeats->of[run] == section)
            return true;
    }
    return false;
}

/* 0 if the run has none of the kind, and NAN if those that it has name no cost. */
static double add_run(struct gf_finding_change *change, enum gf_when when,
                      const struct gf_findings *findings, const struct gf_section *section)
{
    double cost_ns = 0;
    bool has_any = false;
    for (size_t i = 0; i < findings->count; i++) {
        const struct gf_finding *finding = &findings->of[i];
        if (finding->section != section || strcmp(finding->rule->kind, change->kind) != 0)
            continue;
        has_any = true;
        cost_ns += finding->cost_ns;
        change->is_estimate[when] |= finding->is_estimate;
        if (!change->dearest[when] || finding->cost_ns > change->dearest[when]->cost_ns)
            change->dearest[when] = finding;
    }
    change->runs[when] += has_any;
    return has_any && !(cost_ns > 0) ? NAN : cost_ns;
}

static bool has_stalls(const struct gf_section *section)
{
    for (size_t i = 0; i < section->row_count; i++) {
        if (section->rows[i]->tally.stalls.count)
            return true;
    }
    return false;
}

/* Whether some run measured the kinds of thing that the finding may rest on. */
static bool could_have(const struct gf_repeats *repeats, const struct gf_finding *finding)
{
    bool needs_stalls = finding->id_count && has_stalls(finding->section);
    for (size_t run = 0; run < repeats->count; run++) {
        const struct gf_section *section = repeats->of[run];
        if ((!finding->rule->reads_counters || gf_has_hardware_counters(section->context)) &&
            (!finding->id_count || section->draw_frames) && (!needs_stalls || has_stalls(section)))
            return true;
    }
    return false;
}

/* One near its rule's threshold comes and goes by chance, so most runs of its side must have it. */
static enum gf_verdict verdict_of(const struct gf_context_change *context,
                                  const struct gf_finding_change *finding)
{
    const struct gf_finding *before = finding->dearest[GF_BEFORE];
    const struct gf_finding *after = finding->dearest[GF_AFTER];
    if (before && after && !(before->cost_ns > 0) && !(after->cost_ns > 0))
        return GF_UNCHANGED;
    if (before && after)
        return gf_change_verdict(&finding->change, GF_RISK);
    enum gf_when when = after ? GF_AFTER : GF_BEFORE;
    if (2 * finding->runs[when] <= context->sides[when].count ||
        !could_have(&context->sides[!when], finding->dearest[when]))
        return GF_INCONCLUSIVE;
    return after ? GF_GAINED : GF_LOST;
}

static void add_kind(const struct gf_diff *diff, struct gf_context_change *context,
                     const char *kind)
{
    struct gf_finding_change *finding = GF_APPEND(context->findings, context->finding_count);
    finding->kind = kind;
    struct gf_observations costs[GF_SIDES];
    for (size_t when = 0; when < GF_SIDES; when++) {
        const struct gf_side *side = &diff->sides[when];
        const struct gf_repeats *repeats = &context->sides[when];
        costs[when].count = repeats->count;
        costs[when].of = gf_new(repeats->count, sizeof(*costs[when].of));
        for (size_t run = 0; run < repeats->count; run++) {
            double cost_ns = add_run(finding, when, &side->findings, repeats->of[run]);
            costs[when].of[run] = gf_side_amount(side, repeats->of[run], cost_ns);
        }
    }
    finding->change = gf_change_between(costs, context->schedule == GF_SCHEDULE_ALTERNATING);
    finding->verdict = verdict_of(context, finding);
    free(costs[GF_BEFORE].of);
    free(costs[GF_AFTER].of);
}

static double size_of_change(const void *finding)
{
    return fabs(((const struct gf_finding_change *)finding)->change.delta.estimate);
}

void gf_diff_compare_findings(const struct gf_diff *diff, struct gf_context_change *context)
{
    if (!context->sides[GF_BEFORE].count || !context->sides[GF_AFTER].count)
        return;
    for (size_t when = 0; when < GF_SIDES; when++) {
        const struct gf_findings *findings = &diff->sides[when].findings;
        for (size_t i = 0; i < findings->count; i++) {
            const struct gf_finding *finding = &findings->of[i];
            if (is_among(&context->sides[when], finding->section) && is_shown(finding) &&
                !is_listed(context, finding))
                add_kind(diff, context, finding->rule->kind);
        }
    }
    gf_rank(context->findings, context->finding_count, sizeof(*context->findings), size_of_change);
}
