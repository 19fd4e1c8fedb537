/* Which draws are tried, and for how long. */
#include <math.h>
#include <stdlib.h>

#include "counters/sampling/ledger.h"
#include "util/median.h"

#define POWERS 32

/* A short draw's first time may be a tiny one's hitch, and its figure is not worth a stutter. */
static bool deserves_trials(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    if (gf_ledger_is_short(calls, entry) &&
        (entry->samples < 2 || entry->compile_ns > VARIANT_COMPILE_NS || calls->keeps_pace))
        return false;
    return !entry->is_op && entry->samples && entry->alone_ns >= calls->tried_ns;
}

static bool is_too_dear(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return entry->compile_ns > calls->longest_compile_ns;
}

bool gf_trials_refuse(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return deserves_trials(calls, entry) && !entry->trials && is_too_dear(calls, entry);
}

static bool was_tried(const struct gf_ledger_entry *entry)
{
    return entry->trials || entry->doubt > 0;
}

static double doubt_of(const struct gf_ledger_entry *entry)
{
    return was_tried(entry) ? entry->doubt : 1;
}

static bool is_heavy(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return entry->alone_ns >= HEAVY_SHARE * calls->guess_ns;
}

static enum gf_need need_for_a_figure(const struct gf_calls *calls,
                                      const struct gf_ledger_entry *entry)
{
    double urgent_ns = fmin(calls->heaviest_ns, 2 * MAJOR_SHARE * calls->guess_ns);
    if (gf_ledger_is_short(calls, entry))
        return is_heavy(calls, entry) ? GF_NEED_FIRST : GF_NEED_MORE;
    return entry->alone_ns >= urgent_ns ? GF_NEED_URGENT : GF_NEED_FIRST;
}

/* A draw that is not heavy is content with a rough figure. A major one needs two for a verdict. */
static enum gf_need need_for_trials(const struct gf_calls *calls,
                                    const struct gf_ledger_entry *entry)
{
    bool is_major = entry->alone_ns >= MAJOR_SHARE * calls->guess_ns;
    if (is_too_dear(calls, entry))
        return GF_NEED_ROUTINE;
    int most_tries = is_heavy(calls, entry) || !gf_ledger_is_short(calls, entry) ? FEW : FEW / 2;
    if ((doubt_of(entry) >= GREAT_DOUBT && entry->trials < most_tries) ||
        (is_major && entry->trials == 1 && entry->doubt > 0))
        return need_for_a_figure(calls, entry);
    if (!is_heavy(calls, entry) || entry->doubt <= 0)
        return GF_NEED_ROUTINE;
    if (calls->keeps_pace && entry->trials >= ROUGH_TRIALS && entry->doubt <= FAIR_DOUBT)
        return GF_NEED_ROUTINE;
    bool is_shaky = is_major && entry->doubt > FAIR_DOUBT && !calls->keeps_pace;
    return entry->trials < (is_shaky ? 2 * ROUGH_TRIALS : ROUGH_TRIALS) ? GF_NEED_MORE
                                                                        : GF_NEED_POLISH;
}

/* The draws below this make up no more than the part of the frame that is left untried. */
static double negligible_ns(const struct gf_calls *calls)
{
    /* The sums of the guesses that have each power of two as their highest. */
    double by_size[POWERS] = {0};
    const struct gf_ledger_entry *entry;
    for (size_t cursor = 0; (entry = gf_ledger_next(calls, &cursor));)
        by_size[GF_MIN(ilogbf(entry->guess_ns), POWERS - 1)] += entry->guess_ns;

    int power = 0;
    for (double left_out_ns = 0; power < POWERS - 1; power++) {
        left_out_ns += by_size[power];
        if (left_out_ns > UNTRIED_SHARE * calls->guess_ns)
            break;
    }
    return fmin(ldexp(1, power), HEAVY_SHARE * calls->guess_ns);
}

static void set_limits(struct gf_calls *calls)
{
    calls->short_ns = fmax(calls->isolates ? fmin(SHORT_DRAW_NS, calls->guess_ns / FEW) : 0,
                           GF_TINY_FLOORS * calls->floor_ns);
    /* In a game, even the usual draw may have far more time than the floor. */
    double floor_ns = fmin(calls->floor_ns, calls->quick_alone_ns);
    double least_ns =
        fmax(floor_ns + fmax(LEAST_TRIED_NS, floor_ns / 2), LEAST_TRIED_SHARE * calls->guess_ns);
    calls->tried_ns =
        fmax(negligible_ns(calls), fmin(calls->short_ns, calls->isolates ? least_ns : INFINITY));
}

/* There may be no end of short draws, and they must not keep routine frames waiting for ever. */
static bool is_short_news(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    return gf_ledger_is_short(calls, entry) && !was_tried(entry) &&
           calls->short_trials < MOST_SHORT_NEWS;
}

void gf_trials_review(struct gf_calls *calls)
{
    const struct gf_ledger_entry *entry;
    set_limits(calls);
    calls->need = GF_NEED_ROUTINE;
    calls->has_untried = calls->has_news = false;
    for (size_t cursor = 0; (entry = gf_ledger_next(calls, &cursor));) {
        if (!deserves_trials(calls, entry))
            continue;
        calls->need = GF_MAX(calls->need, need_for_trials(calls, entry));
        calls->has_untried |=
            !was_tried(entry) && !is_too_dear(calls, entry) && !gf_ledger_is_short(calls, entry);
        calls->has_news |= calls->need >= GF_NEED_FIRST || is_short_news(calls, entry);
    }
}

static double wanted_trial_ns(const struct gf_ledger_entry *entry)
{
    return GF_MIN(TRIAL_DRAWINGS * entry->alone_ns + LEAST_TRIAL_NS, LONGEST_TRIAL_NS);
}

/* How much of the frame a wrong figure would misplace. */
static double stake_ns(const struct gf_ledger_entry *entry)
{
    return entry->alone_ns * doubt_of(entry);
}

static double urgency(const struct gf_ledger_entry *entry)
{
    return stake_ns(entry) / wanted_trial_ns(entry);
}

/* Of settled draws, the least tried comes first. */
static int by_urgency(const void *left, const void *right)
{
    const struct gf_ledger_entry *a = *(struct gf_ledger_entry *const *)left,
                                 *b = *(struct gf_ledger_entry *const *)right;
    int order = gf_compare_doubles(&(double){urgency(b)}, &(double){urgency(a)});
    return order ? order : a->trials - b->trials;
}

/*
 * Only what is urgent may risk the reserve on a compile that turns out dearer. One that nothing
 * foretold is allowed for once in a frame, as it puts off the frame's other trials.
 */
static double compile_price_ns(const struct gf_ledger_entry *entry, enum gf_need need,
                               bool is_first)
{
    double likely_ns = entry->compile_ns / (need == GF_NEED_URGENT ? 1 : VARIANT_SHARE);
    return entry->trials ? 0 : fmax(likely_ns, is_first ? VARIANT_COMPILE_NS : 0);
}

bool gf_calls_plan_trials(struct gf_calls *calls, enum gf_need at_least, int64_t allowance_ns,
                          int most)
{
    struct gf_ledger_entry *candidates[2 * CROWD_CALLS], *entry;
    size_t count = 0, cursor = 0;
    while (count < GF_COUNT(candidates) && (entry = gf_ledger_next(calls, &cursor))) {
        if (deserves_trials(calls, entry) && !is_too_dear(calls, entry) &&
            need_for_trials(calls, entry) >= at_least)
            candidates[count++] = entry;
    }
    qsort(candidates, count, sizeof(struct gf_ledger_entry *), by_urgency);

    double longest_ns = calls->trials_ns * (calls->keeps_pace ? 1 : ONE_TRIAL_SHARE);
    double room_ns = calls->trials_ns, bar_ns = 0;
    int64_t advance_ns = at_least == GF_NEED_MORE ? ADVANCE_NS : 0;
    int planned = 0;
    for (size_t i = 0; i < count && planned < most; i++) {
        entry = candidates[i];
        if (stake_ns(entry) < bar_ns)
            continue;
        double wanted_ns = fmin(wanted_trial_ns(entry), longest_ns);
        double given_ns = fmin(wanted_ns, room_ns);
        int64_t price_ns = (int64_t)(given_ns + compile_price_ns(entry, at_least, !planned));
        if (given_ns < wanted_ns * (1 - 1.0 / FEW))
            break;
        /* Lighter draws must not starve a heavy one, nor one compile hold up all of its peers. */
        if (allowance_ns + (is_short_news(calls, entry) ? advance_ns : 0) < price_ns) {
            bar_ns = fmax(bar_ns, PEER_SHARE * stake_ns(entry));
            continue;
        }
        allowance_ns -= (int64_t)(given_ns + compile_price_ns(entry, at_least, false));
        room_ns -= given_ns;
        entry->trial_ns = (float)given_ns;
        planned++;
    }
    calls->trial_slack_ns =
        (int64_t)GF_MIN((double)(allowance_ns + advance_ns), calls->trials_ns / FEW);
    return planned > 0;
}

/* Whether the calls so far have used up much of the trials' time. In some programs they always do.
 */
static bool puts_off_for_lateness(struct gf_calls *calls)
{
    bool is_late =
        calls->keeps_pace && calls->timed_ns - calls->familiar_ns > calls->trials_ns / FEW;
    calls->late_put_offs = is_late && calls->late_put_offs < FEW ? calls->late_put_offs + 1 : 0;
    return calls->late_put_offs > 0;
}

/* A draw with no time yet is tried whole. */
int64_t gf_trials_grant_ns(struct gf_sampler *sampler, struct gf_ledger_entry *entry)
{
    struct gf_calls *calls = &sampler->calls;
    bool is_blind = !entry->is_op && !entry->trials && calls->blind_trials > 0 &&
                    (entry->samples || !sampler->options.measures_before_trying);
    calls->blind_trials -= is_blind;
    bool is_put_off = calls->trial_slack_ns < 0 || entry->is_rising ||
                      (entry->trial_ns > 0 && puts_off_for_lateness(calls));
    calls->granted_ns = is_put_off ? 0 : (int64_t)entry->trial_ns;
    if (is_blind)
        calls->granted_ns = entry->samples ? (int64_t)wanted_trial_ns(entry) : BUCKET_NS;
    entry->trial_ns = 0;
    return calls->granted_ns;
}

void gf_sampler_set_compile_ns(struct gf_sampler *sampler, uint64_t key, int64_t compile_ns)
{
    struct gf_ledger_entry *entry = gf_map_find(&sampler->calls.ledger, key);
    if (entry)
        entry->compile_ns = (float)(VARIANT_SHARE * (double)compile_ns);
}

void gf_sampler_add_trial(struct gf_sampler *sampler, uint64_t key, int64_t cost_ns, double doubt)
{
    struct gf_ledger_entry *entry = gf_map_find(&sampler->calls.ledger, key);
    if (!entry)
        return;
    sampler->calls.short_trials += gf_ledger_is_short(&sampler->calls, entry);
    sampler->calls.trial_slack_ns -= GF_MAX(cost_ns - sampler->calls.granted_ns, 0);
    /* While its time is in question, it keeps the one that most of its trials had. */
    if (!entry->trials || !entry->unlike_samples) {
        entry->tried_at_ns = entry->alone_ns;
        entry->unlike_samples = 0;
    }
    entry->trials += entry->trials < UINT16_MAX;
    entry->doubt = entry->trials < MOST_TRIALS ? (float)doubt : 0;
}

void gf_trials_forget_if_stale(const struct gf_calls *calls, struct gf_ledger_entry *entry,
                               double sample_ns)
{
    /* A draw may be tried before it has a time. */
    if (entry->tried_at_ns == 0)
        entry->tried_at_ns = entry->alone_ns;
    bool is_unlike = gf_is_unlike_time(entry->tried_at_ns, sample_ns);
    entry->unlike_samples = is_unlike ? GF_MIN(entry->unlike_samples + 1, GF_UNLIKE_SAMPLES) : 0;
    if (entry->unlike_samples < GF_UNLIKE_SAMPLES)
        return;
    bool is_major = fmax(sample_ns, entry->tried_at_ns) >= MAJOR_SHARE * calls->guess_ns;
    entry->doubt = is_major || doubt_of(entry) >= GREAT_DOUBT ? 0 : STALE_DOUBT;
    entry->trials = 0;
}
