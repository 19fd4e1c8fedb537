/* What a reader must know to trust a comparison. */

#include "tools/analysis/report/notes.h"
#include "tools/analysis/diff/diff.h"

static bool is_paired_up(const struct gf_context_change *context)
{
    return context->sides[GF_BEFORE].count && context->sides[GF_AFTER].count;
}

static bool has_lone_run(const struct gf_context_change *context)
{
    return context->sides[GF_BEFORE].count == 1 || context->sides[GF_AFTER].count == 1;
}

static bool ran_side_by_side(const struct gf_context_change *context)
{
    return context->schedule == GF_SCHEDULE_SIDE_BY_SIDE;
}

static bool lacks_metric(const struct gf_context_change *context)
{
    return !gf_context_change_is_comparable(context);
}

static bool may_be_over(const struct gf_context_change *context)
{
    return context->seems_over && !context->fails_gate;
}

static bool is_noisy(const struct gf_context_change *context)
{
    return context->is_noisy;
}

/* Each is asked about the contexts that both sides have. */
static const struct {
    bool (*applies)(const struct gf_context_change *context);
    const char *text;
} caveats[] = {
    {has_lone_run, "One run cannot show how runs differ, so its intervals assume it. For a small "
                   "change, record five runs a side, taking turns, into two directories."},
    {ran_side_by_side, "All runs of one side came before those of the other, so a machine that "
                       "drifted would pass for a change. Let the sides take turns."},
    {lacks_metric, "Where the metric has no interval, a side measured it once or never. Record "
                   "for longer, or choose another with --metric, such as median."},
    {is_noisy,
     "Where GPU time varies much between runs, as on a busy machine (*), a context is judged "
     "by each run's fastest frame (fastest_gpu_ns)."},
    {may_be_over, "A context seems worse by more than --fail-over, but its runs vary too much "
                  "to be sure. Record more runs, or on a quieter machine."},
};

static void note_caveats(struct gf_diff *diff)
{
    for (size_t i = 0; i < GF_COUNT(caveats); i++) {
        bool applies = false;
        for (size_t j = 0; j < diff->context_count; j++)
            applies |= is_paired_up(&diff->contexts[j]) && caveats[i].applies(&diff->contexts[j]);
        if (applies)
            gf_notes_add_text(&diff->notes, caveats[i].text);
    }
}

/* Those that a report of each side would have. */
static void note_logs(struct gf_diff *diff)
{
    static const char *const leads[GF_SIDES] = {"Before: ", "After: "};
    struct gf_notes sides[GF_SIDES] = {gf_profile_notes(diff->sides[GF_BEFORE].profile, NULL),
                                       gf_profile_notes(diff->sides[GF_AFTER].profile, NULL)};
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < sides[when].count; i++) {
            const char *text = sides[when].of[i];
            gf_notes_add(&diff->notes, "%s%s",
                         gf_notes_have(&sides[!when], text) ? "" : leads[when], text);
        }
    }
    gf_notes_finish(&sides[GF_BEFORE]);
    gf_notes_finish(&sides[GF_AFTER]);
}

void gf_diff_gather_notes(struct gf_diff *diff)
{
    note_caveats(diff);
    note_logs(diff);
}
