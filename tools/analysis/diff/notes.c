/* What a reader must know to trust a comparison. */
#include "tools/analysis/diff/diff.h"
#include "tools/analysis/report/report.h"

#define REPORTS_MARK "Where marked *"

/* What holds for some context that both sides have. */
enum caveat {
    LONE_RUN,
    SIDE_BY_SIDE,
    NO_INTERVAL,
    NOISY,
    UNLIKE_GAPS,
    NAMED_DRAW,
    LOWER_BOUND,
    ESTIMATE,
    UNTIMED_DRAW,
    MAY_BE_OVER,
    CAVEAT_COUNT,
};

static const char *const caveat_texts[CAVEAT_COUNT] = {
    [LONE_RUN] =
        "One run cannot show how much runs vary, so the intervals allow for a usual amount. For a "
        "small change, record five runs a side, taking turns, and give their directory.",
    [SIDE_BY_SIDE] = "All runs of one side came before those of the other, so a machine that "
                     "drifted would pass for a change. Let the sides take turns.",
    [NO_INTERVAL] = "Where the figure that judges a context has no interval, a side measured it "
                    "once or never. Record "
                    "for longer, or choose another with --metric, such as median.",
    [NOISY] = "Where GPU time varies much between runs, as on a busy machine (*), a context is "
              "judged by each run's fastest frame (fastest_gpu_ns).",
    [UNLIKE_GAPS] = "Where the runs did not look for the same memory stalls in the same draws, "
                    "stalls get no verdict.",
    [NAMED_DRAW] = "#2 is a draw's place in its frame. Its id finds it in 'gpuframe report'.",
    [LOWER_BOUND] = "≥ means at least: some draw, or some kind of stall, was not measured.",
    [ESTIMATE] = "~ marks an estimate: the GPU counted it in only a part of each core.",
    [UNTIMED_DRAW] = "An inconclusive draw with a time on one side only may be on the other too, "
                     "which did not time every draw. Record for longer.",
    [MAY_BE_OVER] = "A context seems worse by more than --fail-over, but its runs vary too much "
                    "to be sure. Record more runs, or on a quieter machine.",
};

static void find_marks(const struct gf_context_change *context, bool *holds)
{
    for (size_t i = 0; i < context->figure_count; i++) {
        const struct gf_figure_change *figure = &context->figures[i];
        holds[LOWER_BOUND] |= figure->is_lower_bound[GF_BEFORE] || figure->is_lower_bound[GF_AFTER];
        holds[ESTIMATE] |= figure->figure.is_estimate;
    }
    for (size_t i = 0; i < context->draw_count; i++) {
        const struct gf_draw_change *draw = &context->draws[i];
        holds[NAMED_DRAW] |= draw->verdict != GF_UNCHANGED;
        holds[UNTIMED_DRAW] |=
            draw->verdict == GF_INCONCLUSIVE && !(draw->rows[GF_BEFORE] && draw->rows[GF_AFTER]);
    }
}

static void note_endings(struct gf_diff *diff)
{
    size_t missing = 0;
    for (size_t i = 0; i < diff->context_count; i++)
        missing += diff->contexts[i].is_missing;
    if (diff->cut_short_count)
        gf_notes_add(&diff->notes,
                     "After: %zu run%s stopped early, as in a crash. What never ran is not "
                     "compared.",
                     diff->cut_short_count, gf_text_plural((double)diff->cut_short_count));
    else if (diff->is_shorter)
        gf_notes_add(&diff->notes, "After: a run had far fewer frames than any before, and ended "
                                   "sooner. What never ran is not compared.");
    if (missing)
        gf_notes_add(&diff->notes, "After: a run lacks %zu context%s that every run before had.",
                     missing, gf_text_plural((double)missing));
}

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
        find_marks(context, holds);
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
            const char *lead = gf_notes_have(&sides[!when], text) ? "" : leads[when];
            /* That mark is the report's. Here it means something else. */
            if (strncmp(text, REPORTS_MARK, strlen(REPORTS_MARK)) == 0)
                gf_notes_add(&diff->notes, "%sIn some context%s", lead,
                             text + strlen(REPORTS_MARK));
            else
                gf_notes_add(&diff->notes, "%s%s", lead, text);
        }
    }
    gf_notes_finish(&sides[GF_BEFORE]);
    gf_notes_finish(&sides[GF_AFTER]);
}

void gf_diff_gather_notes(struct gf_diff *diff)
{
    note_endings(diff);
    note_caveats(diff);
    note_logs(diff);
}
