/* What a reader must know to trust a comparison. */
#include <stdlib.h>

#include "tools/analysis/diff/diff.h"
#include "tools/analysis/report/report.h"
#include "tools/util/cli.h"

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

static void add_note(struct gf_diff *diff, const char *lead, const char *text)
{
    *GF_APPEND(diff->notes, diff->note_count) = gf_format("%s%s", lead, text);
}

static void note_caveats(struct gf_diff *diff)
{
    for (size_t i = 0; i < GF_COUNT(caveats); i++) {
        bool applies = false;
        for (size_t j = 0; j < diff->context_count; j++)
            applies |= is_paired_up(&diff->contexts[j]) && caveats[i].applies(&diff->contexts[j]);
        if (applies)
            add_note(diff, "", caveats[i].text);
    }
}

static bool has_note(const struct gf_report *report, const char *text)
{
    for (size_t i = 0; i < report->note_count; i++) {
        if (strcmp(report->notes[i], text) == 0)
            return true;
    }
    return false;
}

/* Those that a report of each side would have. */
static void note_logs(struct gf_diff *diff)
{
    struct gf_report reports[GF_SIDES];
    for (size_t when = 0; when < GF_SIDES; when++) {
        const struct gf_profile *profile = diff->sides[when].profile;
        reports[when] = (struct gf_report){
            .profile = profile, .groups = gf_new(profile->section_count, sizeof(struct gf_groups))};
        gf_report_gather_notes(&reports[when]);
    }
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < reports[when].note_count; i++) {
            const char *text = reports[when].notes[i];
            if (!has_note(&reports[!when], text))
                add_note(diff, when == GF_BEFORE ? "Before: " : "After: ", text);
            else if (when == GF_BEFORE)
                add_note(diff, "", text);
        }
    }
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < reports[when].note_count; i++)
            free(reports[when].notes[i]);
        free(reports[when].notes);
        free(reports[when].groups);
    }
}

void gf_diff_gather_notes(struct gf_diff *diff)
{
    note_caveats(diff);
    note_logs(diff);
}
