/* Whether the runs after did all that those before did. What never ran cannot have got slower. */
#include "tools/analysis/diff/diff.h"

/* A run got as far as another with this part of its frames, or of its time. */
#define NEARLY 0.75

/* A faster run takes less time for its frames, and a slower one has fewer frames in its time. */
static bool falls_short(const struct gf_diff *diff, const struct gf_run *after, bool of_unended)
{
    struct gf_progress own = gf_side_progress(&diff->sides[GF_AFTER], after);
    for (const struct gf_run *run = diff->sides[GF_BEFORE].profile->runs; run; run = run->next) {
        struct gf_progress other = gf_side_progress(&diff->sides[GF_BEFORE], run);
        if (!(of_unended && run->has_ended) &&
            ((double)own.frames >= NEARLY * (double)other.frames ||
             (double)own.last_ns >= NEARLY * (double)other.last_ns))
            return false;
    }
    return true;
}

/* Whether the run is a part of a rotated log whose next part follows. */
static bool goes_on(const struct gf_run *run)
{
    return run->next && run->line->pid == run->next->line->pid &&
           gf_run_origin_ns(run->line) != GF_ABSENT &&
           gf_run_origin_ns(run->line) == gf_run_origin_ns(run->next->line);
}

/* A side's directory may hold several programs, so only runs of the same command must have it. */
static bool is_in_every_run(const struct gf_side *side, const struct gf_repeats *repeats)
{
    if (!repeats->count)
        return false;
    size_t count = 0;
    for (const struct gf_run *run = side->profile->runs; run; run = run->next)
        count += !goes_on(run) && gf_runs_share_command(run, repeats->of[0]->context->run);
    return repeats->count >= count;
}

/* Runs that a timeout stops have no end line on either side, and get about as far. */
static void check_runs(struct gf_diff *diff)
{
    size_t processes[GF_SIDES] = {0}, *unended = diff->unended_counts;
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (const struct gf_run *run = diff->sides[when].profile->runs; run; run = run->next) {
            processes[when] += !goes_on(run);
            unended[when] += !run->has_ended;
        }
    }
    if (gf_diff_has_one_source(diff))
        return;
    bool ends_less_often =
        unended[GF_AFTER] * processes[GF_BEFORE] > unended[GF_BEFORE] * processes[GF_AFTER];
    for (const struct gf_run *run = diff->sides[GF_AFTER].profile->runs; run; run = run->next) {
        diff->is_shorter |= !goes_on(run) && falls_short(diff, run, false);
        diff->cut_short_count +=
            !run->has_ended && (ends_less_often || falls_short(diff, run, true));
    }
}

void gf_diff_check_endings(struct gf_diff *diff)
{
    check_runs(diff);
    for (size_t i = 0; i < diff->context_count; i++) {
        const struct gf_repeats *repeats = diff->contexts[i].sides;
        diff->contexts[i].is_missing =
            is_in_every_run(&diff->sides[GF_BEFORE], &repeats[GF_BEFORE]) &&
            !is_in_every_run(&diff->sides[GF_AFTER], &repeats[GF_AFTER]);
    }
}
