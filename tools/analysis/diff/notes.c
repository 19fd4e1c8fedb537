/* What a reader must know to trust a comparison. */
#include "tools/analysis/diff/diff.h"
#include "tools/analysis/report/report.h"

/* What holds for some context that both sides have. */
enum caveat {
    LONE_RUN,
    SIDE_BY_SIDE,
    NO_INTERVAL,
    NOISY,
    UNLIKE_GAPS,
    MAY_BE_OVER,
    CAVEAT_COUNT,
};

static const char *const caveat_texts[CAVEAT_COUNT] = {
    [LONE_RUN] = "One run cannot show how runs differ, so its intervals assume it. For a small "
                 "change, record five runs a side, taking turns, into two directories.",
    [SIDE_BY_SIDE] = "All runs of one side came before those of the other, so a machine that "
                     "drifted would pass for a change. Let the sides take turns.",
    [NO_INTERVAL] = "Where the metric has no interval, a side measured it once or never. Record "
                    "for longer, or choose another with --metric, such as median.",
    [NOISY] = "Where GPU time varies much between runs, as on a busy machine (*), a context is "
              "judged by each run's fastest frame (fastest_gpu_ns).",
    [UNLIKE_GAPS] = "Where runs tested other draws or kinds of stall, stalls get no verdict.",
    [MAY_BE_OVER] = "A context seems worse by more than --fail-over, but its runs vary too much "
                    "to be sure. Record more runs, or on a quieter machine.",
};

static void note_caveats(struct gf_diff *diff)
{
    bool holds[CAVEAT_COUNT] = {0};
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_context_change *context = &diff->contexts[i];
        size_t runs = GF_MIN(context->sides[GF_BEFORE].count, context->sides[GF_AFTER].count);
        if (!runs)
            continue;
        holds[LONE_RUN] |= runs == 1;
        holds[SIDE_BY_SIDE] |= context->schedule == GF_SCHEDULE_SIDE_BY_SIDE;
        holds[NO_INTERVAL] |= !gf_context_change_is_comparable(context);
        holds[NOISY] |= context->is_noisy;
        holds[UNLIKE_GAPS] |= context->has_unlike_gaps;
        holds[MAY_BE_OVER] |= context->seems_over && !context->fails_gate;
    }
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++) {
        if (holds[caveat])
            gf_notes_add_text(&diff->notes, caveat_texts[caveat]);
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
