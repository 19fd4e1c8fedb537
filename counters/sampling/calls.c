/*
 * Which calls of a draw frame are measured alone, and which are tried.
 *
 * A large frame cannot afford a span for each call. Those thought to be heavy get their own, and so
 * does a window that moves through the frame; the rest are measured in runs. A run's time corrects
 * the guesses for its members, so a heavy call in a crowd is cornered within a few frames.
 * Calls that find the ledger full are guessed at in squads, by their place, and get entries of
 * their own when their squad seems heavy.
 */
#include <math.h>
#include <stdlib.h>

#include "counters/sampling/state.h"
#include "util/median.h"

#define MAX_ENTRIES 8000
#define MAX_SQUADS 2000
#define MAX_LATECOMERS 2000
#define SQUAD_CALLS 64
#define POWERS 32
/* Guesses are scaled, so none may be zero. */
#define LEAST_GUESS_NS 100.0F

struct entry {
    uint32_t seen_in;  /* the last draw frame that had it */
    uint32_t unlogged; /* occurrences since it last had a line */
    int32_t run;       /* its run in that frame, or 0 */
    float guess_ns;    /* its likely cost, from runs as well as from itself */
    float alone_ns;    /* its usual time when measured alone; 0 until then */
    float doubt;       /* what its last trial left */
    float trial_ns;    /* what its trial in this frame may take; 0 if none is due */
    float tried_at_ns; /* its time alone at its last trial */
    float compile_ns;  /* what a trial may take to compile */
    uint16_t members;  /* of a squad, which share its guess; 0 for a call */
    uint16_t samples;
    uint16_t trials;
    uint8_t unlike_samples; /* in a row, against its time at its last trial */
    bool is_op;
    bool is_rising; /* its latest time was far over its usual one, to which a trial is cut */
};

void gf_calls_init(struct gf_calls *calls)
{
    *calls = (struct gf_calls){
        .ledger = GF_MAP_OF(struct entry), .is_reviewed = true, .longest_compile_ns = INFINITY};
}

/* Walks the calls of the latest draw frame. */
static struct entry *next_current(const struct gf_calls *calls, size_t *cursor)
{
    struct entry *entry;
    do
        entry = gf_map_next(&calls->ledger, cursor);
    while (entry && entry->seen_in != calls->frame);
    return entry;
}

static double median_alone_ns(const struct gf_calls *calls)
{
    double times_ns[2 * CROWD_CALLS];
    size_t count = 0, cursor = 0;
    const struct entry *entry;
    while (count < GF_COUNT(times_ns) && (entry = next_current(calls, &cursor))) {
        if (entry->samples)
            times_ns[count++] = entry->alone_ns;
    }
    return gf_median(times_ns, count);
}

static void correct_guess(const struct gf_calls *calls, struct entry *entry)
{
    const struct gf_run_tally *run = &calls->runs[entry->run];
    if (!entry->run && entry->samples) {
        entry->guess_ns = entry->alone_ns - (float)calls->floor_ns;
    } else if (run->gpu_ns > 0) {
        entry->guess_ns *= run->gpu_ns / run->guess_ns;
        /* Whatever made its run slow, it cannot cost more than it does alone. */
        if (entry->samples)
            entry->guess_ns = GF_MIN(entry->guess_ns, entry->alone_ns);
    }
    entry->guess_ns = GF_MAX(entry->guess_ns, LEAST_GUESS_NS);
}

static bool is_tiny(const struct gf_calls *calls, const struct entry *entry)
{
    return entry->samples && entry->alone_ns < GF_TINY_FLOORS * calls->floor_ns;
}

static bool deserves_trials(const struct gf_calls *calls, const struct entry *entry)
{
    return !entry->is_op && entry->samples && !is_tiny(calls, entry) &&
           entry->alone_ns >= calls->tried_ns;
}

static bool is_too_dear(const struct gf_calls *calls, const struct entry *entry)
{
    return entry->compile_ns > calls->longest_compile_ns;
}

static double doubt_of(const struct entry *entry)
{
    return entry->trials ? entry->doubt : 1;
}

/* A draw that is not heavy is content with a rough figure. A major one needs two for a verdict. */
static enum gf_need need_for_trials(const struct gf_calls *calls, const struct entry *entry)
{
    bool is_major = entry->alone_ns >= MAJOR_SHARE * calls->guess_ns;
    bool is_heavy = entry->alone_ns >= HEAVY_SHARE * calls->guess_ns;
    if (is_too_dear(calls, entry))
        return GF_NEED_ROUTINE;
    if ((doubt_of(entry) >= GREAT_DOUBT && entry->trials < FEW) ||
        (is_major && entry->trials == 1 && entry->doubt > 0))
        return entry->alone_ns >= fmin(calls->heaviest_ns, 2 * MAJOR_SHARE * calls->guess_ns)
                   ? GF_NEED_URGENT
                   : GF_NEED_FIRST;
    if (!is_heavy || entry->doubt <= 0)
        return GF_NEED_ROUTINE;
    return entry->trials < ROUGH_TRIALS ? GF_NEED_MORE : GF_NEED_POLISH;
}

/* `by_size` adds up the guesses that have each power of two as their highest. */
static double least_tried_ns(const struct gf_calls *calls, const double by_size[POWERS])
{
    int power = 0;
    for (double left_out_ns = 0; power < POWERS - 1; power++) {
        left_out_ns += by_size[power];
        if (left_out_ns > UNTRIED_SHARE * calls->guess_ns)
            break;
    }
    double least_ns = calls->isolates ? fmin(LEAST_TRIED_NS, calls->guess_ns / FEW) : 0;
    return fmax(fmin(ldexp(1, power), HEAVY_SHARE * calls->guess_ns), least_ns);
}

void gf_calls_review(struct gf_calls *calls)
{
    struct entry *entry;
    if (calls->is_reviewed)
        return;
    calls->is_reviewed = true;
    calls->count = calls->index;
    calls->is_other_scene =
        gf_is_other_work(calls->timed_ns, calls->familiar_ns, calls->last_familiar_ns);
    calls->last_familiar_ns = calls->familiar_ns;
    calls->usual_alone_ns = median_alone_ns(calls);
    bool is_crowd = calls->count >= CROWD_CALLS && calls->usual_alone_ns < CROWD_CALL_NS;
    calls->floor_ns = is_crowd ? calls->usual_alone_ns : 0;
    calls->guess_ns = calls->heaviest_ns = 0;
    double by_size[POWERS] = {0};
    for (size_t cursor = 0; (entry = next_current(calls, &cursor));) {
        correct_guess(calls, entry);
        entry->run = 0;
        entry->trial_ns = 0;
        calls->guess_ns += entry->guess_ns;
        calls->heaviest_ns = fmax(calls->heaviest_ns, entry->is_op ? 0 : entry->alone_ns);
        by_size[GF_MIN(ilogbf(entry->guess_ns), POWERS - 1)] += entry->guess_ns;
    }
    calls->tried_ns = least_tried_ns(calls, by_size);

    double unmeasured_ns = 0;
    calls->need = GF_NEED_ROUTINE;
    calls->has_untried = false;
    for (size_t cursor = 0; (entry = next_current(calls, &cursor));) {
        unmeasured_ns += entry->samples ? 0 : entry->guess_ns;
        if (!deserves_trials(calls, entry))
            continue;
        calls->need = GF_MAX(calls->need, need_for_trials(calls, entry));
        calls->has_untried |= !entry->trials && !is_too_dear(calls, entry);
    }
    calls->is_searching = unmeasured_ns > calls->guess_ns / FEW;
}

/* How much of the frame a wrong figure would misplace. */
static double urgency_ns(const struct entry *entry)
{
    return entry->alone_ns * doubt_of(entry);
}

/* Of settled draws, the least tried comes first. */
static int by_urgency(const void *left, const void *right)
{
    const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
    double a_ns = urgency_ns(a), b_ns = urgency_ns(b);
    return a_ns == b_ns ? a->trials - b->trials : a_ns < b_ns ? 1 : -1;
}

static double wanted_trial_ns(const struct entry *entry)
{
    return GF_MIN(TRIAL_DRAWINGS * entry->alone_ns + LEAST_TRIAL_NS, LONGEST_TRIAL_NS);
}

/* Only what is urgent may risk the reserve on a compile that turns out dearer. */
static double compile_price_ns(const struct entry *entry, enum gf_need need)
{
    double likely_ns = entry->compile_ns / (need == GF_NEED_URGENT ? 1 : VARIANT_SHARE);
    return entry->trials ? 0 : fmax(likely_ns, VARIANT_COMPILE_NS);
}

bool gf_calls_plan_trials(struct gf_calls *calls, enum gf_need at_least, int64_t allowance_ns,
                          int most)
{
    struct entry *candidates[2 * CROWD_CALLS], *entry;
    size_t count = 0, cursor = 0;
    while (count < GF_COUNT(candidates) && (entry = next_current(calls, &cursor))) {
        if (deserves_trials(calls, entry) && !is_too_dear(calls, entry) &&
            need_for_trials(calls, entry) >= at_least)
            candidates[count++] = entry;
    }
    qsort(candidates, count, sizeof(struct entry *), by_urgency);

    double longest_ns = calls->trials_ns * (calls->keeps_pace ? 1 : ONE_TRIAL_SHARE);
    double room_ns = calls->trials_ns, bar_ns = 0;
    int planned = 0;
    for (size_t i = 0; i < count && planned < most && urgency_ns(candidates[i]) >= bar_ns; i++) {
        entry = candidates[i];
        double wanted_ns = fmin(wanted_trial_ns(entry), longest_ns);
        double given_ns = fmin(wanted_ns, room_ns);
        int64_t price_ns = (int64_t)(given_ns + compile_price_ns(entry, at_least));
        if (given_ns < wanted_ns * (1 - 1.0 / FEW))
            break;
        /* Lighter draws must not starve a heavy one, nor one compile hold up all of its peers. */
        if (allowance_ns < price_ns) {
            bar_ns = fmax(bar_ns, PEER_SHARE * urgency_ns(entry));
            continue;
        }
        allowance_ns -= price_ns;
        room_ns -= given_ns;
        entry->trial_ns = (float)given_ns;
        planned++;
    }
    calls->trial_slack_ns = (int64_t)GF_MIN((double)allowance_ns, calls->trials_ns / FEW);
    return planned > 0;
}

static bool is_stale(uint64_t key, void *value, void *data)
{
    const struct entry *entry = value;
    const struct gf_calls *calls = data;
    (void)key;
    return calls->frame - entry->seen_in > ENOUGH;
}

static void move_window(struct gf_calls *calls, int length)
{
    calls->window_start = calls->window_end < calls->count ? calls->window_end : 0;
    calls->window_end = calls->window_start + length;
}

static void plan_window(struct gf_calls *calls, int spans)
{
    bool holds_all = calls->count <= spans;
    if (holds_all)
        calls->window_end = 0;
    move_window(calls,
                holds_all ? spans : GF_MAX(spans - calls->spans_outside_window, spans / FEW));
    calls->spans_outside_window = 0;
}

void gf_calls_begin_frame(struct gf_calls *calls, enum gf_coverage coverage, int spans)
{
    calls->frame++;
    if (calls->ledger.count > MAX_ENTRIES / 2)
        gf_map_remove_if(&calls->ledger, is_stale, calls);
    calls->is_reviewed = false;
    calls->coverage = coverage;
    calls->spans_left = spans;
    calls->index = calls->run = calls->full_runs = calls->awaited_runs = 0;
    calls->timed_ns = calls->familiar_ns = 0;
    if (coverage == GF_COVER_POOLING_TINY) {
        move_window(calls, spans);
        return;
    }
    plan_window(calls, spans);
    /* Heavy calls may take half of the spans, and runs a third. */
    calls->heavy_ns = calls->guess_ns * GF_MAX(HEAVY_SHARE, 2.0 / spans);
    calls->planned_runs = GF_MAX(spans / 3, FEW);
    calls->unknown_guess_ns =
        calls->count ? calls->guess_ns / (double)calls->count : LEAST_GUESS_NS;
}

static bool wants_alone(struct gf_calls *calls, const struct entry *entry)
{
    int64_t index = calls->index++;
    bool in_window = index >= calls->window_start && index < calls->window_end;
    if (calls->coverage != GF_COVER_SAMPLE)
        return calls->coverage == GF_COVER_EVERY_CALL || in_window ||
               !(entry->members || is_tiny(calls, entry));
    if (entry->members)
        return false;

    bool is_heavy = entry->guess_ns > 0 && entry->guess_ns >= calls->heavy_ns;
    /* One sample may hold a compile or a preemption, and would stand in the report as it is. */
    bool needs_second_opinion =
        entry->samples == 1 && entry->alone_ns - calls->floor_ns >= HEAVY_SHARE * calls->guess_ns;
    bool is_optional = in_window || needs_second_opinion;
    if (!entry->trial_ns && !is_heavy && !(is_optional && calls->spans_left > 0))
        return false;
    calls->spans_left--;
    calls->spans_outside_window += !in_window;
    return true;
}

/* How long a trial may take, or 0 for none. A draw with no time yet is tried whole. */
static int64_t grant_trial_ns(struct gf_sampler *sampler, struct entry *entry)
{
    struct gf_calls *calls = &sampler->calls;
    bool is_blind = !entry->is_op && !entry->trials && calls->blind_trials > 0 &&
                    (entry->samples || !sampler->options.measures_before_trying);
    calls->blind_trials -= is_blind;
    bool is_put_off = calls->trial_slack_ns < 0 || entry->is_rising;
    calls->granted_ns = is_put_off ? 0 : (int64_t)entry->trial_ns;
    if (is_blind)
        calls->granted_ns = entry->samples ? (int64_t)wanted_trial_ns(entry) : BUCKET_NS;
    entry->trial_ns = 0;
    return calls->granted_ns;
}

static bool run_is_full(const struct gf_calls *calls)
{
    /* The count is a backstop for a frame that has far more calls than the last one had. */
    return calls->coverage == GF_COVER_SAMPLE && calls->guess_ns > 0 &&
           calls->full_runs < calls->planned_runs &&
           calls->runs[calls->run].guess_ns >= calls->guess_ns / calls->planned_runs;
}

/* Draws and ops share a run only when the frame has used up its spans. */
static bool run_takes(const struct gf_calls *calls, const struct entry *entry)
{
    bool is_overspent = calls->coverage == GF_COVER_SAMPLE && calls->spans_left < -FEW;
    return (calls->run_is_of_ops == entry->is_op || is_overspent) && !run_is_full(calls);
}

static void begin_run(struct gf_calls *calls, struct entry *entry, struct gf_decision *decision)
{
    calls->full_runs += run_is_full(calls);
    if (calls->run < GF_MAX_PLANNED_SPANS)
        calls->runs[++calls->run] = (struct gf_run_tally){0};
    calls->run_is_of_ops = entry->is_op;
    calls->awaited_runs++;
    calls->spans_left--;
    calls->spans_outside_window++;
    decision->treatment = GF_BEGIN_RUN;
    if (decision->is_pooled)
        decision->ticket.key = 0;
    calls->opener_key = decision->ticket.key;
    calls->opener_stands_for = entry->unlogged;
    if (!entry->members)
        entry->unlogged = 0;
}

/* A run of one is a call measured alone. With a second call, the first has no line after all. */
static void join_run(struct gf_calls *calls, struct entry *entry, struct gf_decision *decision)
{
    struct entry *opener =
        calls->opener_key ? gf_map_find(&calls->ledger, calls->opener_key) : NULL;
    if (opener)
        opener->unlogged = calls->opener_stands_for;
    calls->opener_key = decision->ticket.key = 0;
    decision->treatment = GF_JOIN_RUN;
    if (decision->is_pooled)
        entry->unlogged = 0;
}

static void put_in_run(struct gf_calls *calls, struct entry *entry, bool can_join,
                       struct gf_decision *decision)
{
    decision->is_pooled = calls->coverage == GF_COVER_POOLING_TINY;
    bool follows_squad = entry->members > 1 && calls->coverage == GF_COVER_SAMPLE;
    if (can_join && (follows_squad || run_takes(calls, entry)))
        join_run(calls, entry, decision);
    else
        begin_run(calls, entry, decision);
    if (entry->guess_ns <= 0)
        entry->guess_ns = (float)calls->unknown_guess_ns * (entry->members ? SQUAD_CALLS : 1);
    entry->run = decision->ticket.run = calls->run;
    calls->runs[calls->run].guess_ns += follows_squad ? 0 : entry->guess_ns;
}

/* A latecomer takes its part of the squad's guess, and the frames that it has spent there. */
static struct entry *leave_squad(struct gf_calls *calls, uint64_t key, struct entry squad)
{
    struct entry *entry =
        gf_map_insert_within(&calls->ledger, key, MAX_ENTRIES + MAX_SQUADS + MAX_LATECOMERS);
    if (entry)
        *entry =
            (struct entry){.unlogged = squad.unlogged, .guess_ns = squad.guess_ns / SQUAD_CALLS};
    return entry;
}

/* The call's own entry, or its squad's. NULL if there is no room for either. */
static struct entry *entry_for(struct gf_calls *calls, uint64_t key)
{
    struct entry *entry = gf_map_insert_within(&calls->ledger, key, MAX_ENTRIES);
    if (entry)
        return entry;
    uint64_t squad_key = gf_hash_number(GF_HASH_SEED, calls->index / SQUAD_CALLS);
    struct entry *squad = gf_map_insert_within(&calls->ledger, squad_key, MAX_ENTRIES + MAX_SQUADS);
    if (!squad)
        return NULL;
    bool seems_heavy = calls->coverage == GF_COVER_SAMPLE && squad->members &&
                       squad->seen_in != calls->frame &&
                       squad->guess_ns >= MAJOR_SHARE / FEW * calls->guess_ns;
    if (seems_heavy && (entry = leave_squad(calls, key, *squad)))
        return entry;
    if (squad->seen_in != calls->frame) {
        squad->members = 0;
        squad->unlogged++;
    }
    squad->members++;
    return squad;
}

struct gf_decision gf_sampler_decide(struct gf_sampler *sampler, uint64_t key, bool is_op,
                                     bool can_join)
{
    struct gf_calls *calls = &sampler->calls;
    struct entry forgotten = {0}, *entry = entry_for(calls, key);
    if (!entry)
        entry = &forgotten;
    entry->seen_in = calls->frame;
    entry->is_op = is_op;
    entry->run = 0;

    struct gf_decision decision = {
        .ticket = {.key = key, .frame = calls->frame},
        .stands_for = entry->members ? 1 : ++entry->unlogged,
        .is_tiny = is_tiny(calls, entry) && entry->samples > 1,
        .usual_ns = (int64_t)entry->alone_ns,
        .spare_ns = calls->spare_ns,
        .is_untried = !entry->trials,
        .keeps_pace = calls->keeps_pace,
        .is_too_dear = deserves_trials(calls, entry) && !entry->trials && is_too_dear(calls, entry),
    };
    if (wants_alone(calls, entry)) {
        decision.trial_ns = grant_trial_ns(sampler, entry);
        decision.ticket.is_warmed = decision.trial_ns > 0;
        entry->unlogged = 0;
    } else {
        put_in_run(calls, entry, can_join, &decision);
    }
    return decision;
}

void gf_sampler_set_compile_ns(struct gf_sampler *sampler, uint64_t key, int64_t compile_ns)
{
    struct entry *entry = gf_map_find(&sampler->calls.ledger, key);
    if (entry)
        entry->compile_ns = (float)(VARIANT_SHARE * (double)compile_ns);
}

void gf_sampler_add_trial(struct gf_sampler *sampler, uint64_t key, int64_t cost_ns, double doubt)
{
    struct entry *entry = gf_map_find(&sampler->calls.ledger, key);
    if (!entry)
        return;
    sampler->calls.trial_slack_ns -= GF_MAX(cost_ns - sampler->calls.granted_ns, 0);
    /* While its time is in question, it keeps the one that most of its trials had. */
    if (!entry->trials || !entry->unlike_samples) {
        entry->tried_at_ns = entry->alone_ns;
        entry->unlike_samples = 0;
    }
    entry->trials += entry->trials < UINT16_MAX;
    entry->doubt = entry->trials < MOST_TRIALS ? (float)doubt : 0;
}

static void forget_stale_trials(struct entry *entry, double sample_ns)
{
    /* A draw may be tried before it has a time. */
    if (entry->tried_at_ns == 0)
        entry->tried_at_ns = entry->alone_ns;
    bool is_unlike = sample_ns > UNLIKE_FACTOR * entry->tried_at_ns ||
                     UNLIKE_FACTOR * sample_ns < entry->tried_at_ns;
    entry->unlike_samples = is_unlike ? GF_MIN(entry->unlike_samples + 1, UNLIKE_SAMPLES) : 0;
    if (entry->unlike_samples == UNLIKE_SAMPLES)
        entry->trials = 0;
}

void gf_sampler_add_time(struct gf_sampler *sampler, struct gf_ticket ticket, int64_t gpu_ns)
{
    struct gf_calls *calls = &sampler->calls;
    if (sampler->detail == GF_DETAIL_PASS && !ticket.frame)
        sampler->passes_ns += (double)GF_MAX(gpu_ns, 0);
    if (ticket.run && ticket.frame == calls->frame) {
        calls->awaited_runs--;
        calls->runs[ticket.run].gpu_ns += (float)GF_MAX(gpu_ns, 0);
    }
    struct entry *entry = ticket.key ? gf_map_find(&calls->ledger, ticket.key) : NULL;
    if (ticket.frame == calls->frame && gpu_ns > 0) {
        double usual_ns = ticket.run ? calls->runs[ticket.run].guess_ns
                          : entry    ? fmaxf(entry->alone_ns, entry->guess_ns)
                                     : 0;
        calls->timed_ns += (double)gpu_ns;
        calls->familiar_ns += fmin((double)gpu_ns, usual_ns);
    }
    if (!entry || gpu_ns == GF_ABSENT)
        return;
    entry->is_rising = entry->samples && (double)gpu_ns > UNLIKE_FACTOR * entry->alone_ns;
    /* A warm time is too short to go by, unless the last one can only have been a hitch. */
    if (ticket.is_warmed && entry->samples && MOST_WARMTH * (double)gpu_ns > entry->alone_ns)
        return;
    entry->alone_ns = (float)gf_follow_time_ns(entry->alone_ns, (double)GF_MAX(gpu_ns, 1));
    entry->samples += entry->samples < UINT16_MAX;
    forget_stale_trials(entry, (double)gpu_ns);
}
