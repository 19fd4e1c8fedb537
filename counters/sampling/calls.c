/*
 * Which calls of a draw frame are measured alone. A large frame cannot afford a span for each.
 * Those thought to be heavy get their own, and so does a window that moves through the frame; the
 * rest are measured in runs.
 */
#include "counters/sampling/ledger.h"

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
    gf_ledger_prune(calls);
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

static bool wants_alone(struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    int64_t index = calls->index++;
    bool in_window = index >= calls->window_start && index < calls->window_end;
    if (calls->coverage != GF_COVER_SAMPLE)
        return calls->coverage == GF_COVER_EVERY_CALL || in_window ||
               !(entry->members || gf_ledger_is_tiny(calls, entry));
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

static bool run_is_full(const struct gf_calls *calls)
{
    /* The count is a backstop for a frame that has far more calls than the last one had. */
    return calls->coverage == GF_COVER_SAMPLE && calls->guess_ns > 0 &&
           calls->full_runs < calls->planned_runs &&
           calls->runs[calls->run].guess_ns >= calls->guess_ns / calls->planned_runs;
}

/* Draws and ops share a run only when the frame has used up its spans. */
static bool run_takes(const struct gf_calls *calls, const struct gf_ledger_entry *entry)
{
    bool is_overspent = calls->coverage == GF_COVER_SAMPLE && calls->spans_left < -FEW;
    return (calls->run_is_of_ops == entry->is_op || is_overspent) && !run_is_full(calls);
}

static void begin_run(struct gf_calls *calls, struct gf_ledger_entry *entry,
                      struct gf_decision *decision)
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
static void join_run(struct gf_calls *calls, struct gf_ledger_entry *entry,
                     struct gf_decision *decision)
{
    struct gf_ledger_entry *opener =
        calls->opener_key ? gf_map_find(&calls->ledger, calls->opener_key) : NULL;
    if (opener)
        opener->unlogged = calls->opener_stands_for;
    calls->opener_key = decision->ticket.key = 0;
    decision->treatment = GF_JOIN_RUN;
    if (decision->is_pooled)
        entry->unlogged = 0;
}

static void put_in_run(struct gf_calls *calls, struct gf_ledger_entry *entry, bool can_join,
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

struct gf_decision gf_sampler_decide(struct gf_sampler *sampler, uint64_t key, bool is_op,
                                     bool can_join)
{
    struct gf_calls *calls = &sampler->calls;
    struct gf_ledger_entry forgotten = {0}, *entry = gf_ledger_entry_for(calls, key);
    if (!entry)
        entry = &forgotten;
    entry->seen_in = calls->frame;
    entry->is_op = is_op;
    entry->run = 0;

    struct gf_decision decision = {
        .ticket = {.key = key, .frame = calls->frame},
        .stands_for = entry->members ? 1 : ++entry->unlogged,
        .is_tiny = gf_ledger_is_tiny(calls, entry) && entry->samples > 1,
        .usual_ns = (int64_t)entry->alone_ns,
        .spare_ns = calls->coverage == GF_COVER_SAMPLE && gf_ledger_is_short(calls, entry)
                        ? 0
                        : calls->spare_ns,
        .is_untried = !entry->trials,
        .keeps_pace = calls->keeps_pace,
        .is_too_dear = gf_trials_refuse(calls, entry),
    };
    if (wants_alone(calls, entry)) {
        decision.trial_ns = gf_trials_grant_ns(sampler, entry);
        decision.ticket.is_warmed = decision.trial_ns > 0;
        entry->unlogged = 0;
    } else {
        put_in_run(calls, entry, can_join, &decision);
    }
    return decision;
}
