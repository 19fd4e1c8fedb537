#include "counters/sampling/selection.h"

#include <stdlib.h>

#include "util/median.h"

#define HEAVY_SHARE 0.015
/* A frame is a crowd if it has this many calls and most take less than that alone. */
#define CROWD_CALLS 64
#define CROWD_MEDIAN_NS (500 * GF_NS_PER_US)
#define TINY_FLOORS 4
#define FLOOR_SAMPLES 127
#define LEAST_GUESS_NS 100.0F
/* Each draw frame narrows the search for a heavy call by the number of its runs. */
#define LEAST_RUNS 4
#define SPANS_PER_RUN 3

#define FIRST_TRIALS 1
#define ENOUGH_TRIALS 7
/* A draw that was skipped, or has no stall to find, is not worth as many trials. */
#define TRIALS_PER_FRUITLESS_ONE 4
#define MAX_CANDIDATES 128
/* The variants together take about this many times the draw, and the first trial compiles them. */
#define TRIAL_COST_FACTOR 2
#define TRIAL_COMPILE_NS (20 * GF_NS_PER_MS)
/* A full bucket can always buy a trial. */
#define MAX_TRIAL_PRICE_NS (500 * GF_NS_PER_MS)

static struct gf_ledger_entry *next_current(const struct gf_selection *selection, size_t *cursor)
{
    struct gf_ledger_entry *entry;
    do
        entry = gf_map_next(&selection->ledger.entries, cursor);
    while (entry && entry->seen_in != selection->ledger.frame);
    return entry;
}

static double measure_floor(const struct gf_selection *selection)
{
    double times_ns[FLOOR_SAMPLES];
    size_t count = 0, cursor = 0;
    const struct gf_ledger_entry *entry;
    while (count < FLOOR_SAMPLES && (entry = next_current(selection, &cursor))) {
        if (entry->samples)
            times_ns[count++] = entry->alone_ns;
    }
    double median_ns = gf_median(times_ns, count);
    return selection->calls >= CROWD_CALLS && median_ns < CROWD_MEDIAN_NS ? median_ns : 0;
}

static void correct_guess(const struct gf_selection *selection, struct gf_ledger_entry *entry)
{
    if (entry->run < 0) {
        if (entry->samples)
            entry->guess_ns = entry->alone_ns - (float)selection->floor_ns;
    } else if (selection->runs[entry->run].gpu_ns > 0) {
        const struct gf_run_tally *run = &selection->runs[entry->run];
        entry->guess_ns *= run->gpu_ns / run->guess_ns;
        /* Whatever made its run slow, it cannot cost more than it does alone. */
        if (entry->samples)
            entry->guess_ns = GF_MIN(entry->guess_ns, entry->alone_ns);
    }
    entry->guess_ns = GF_MAX(entry->guess_ns, LEAST_GUESS_NS);
}

bool gf_selection_is_tiny(const struct gf_selection *selection, const struct gf_ledger_entry *entry)
{
    return entry->samples && entry->alone_ns < TINY_FLOORS * selection->floor_ns;
}

static bool deserves_trials(const struct gf_selection *selection,
                            const struct gf_ledger_entry *entry)
{
    return !entry->is_op && entry->samples && !gf_selection_is_tiny(selection, entry) &&
           entry->alone_ns >= HEAVY_SHARE * selection->guess_ns;
}

static enum gf_need need_for_trials(const struct gf_ledger_entry *entry)
{
    if (entry->trials < FIRST_TRIALS)
        return GF_NEED_FIRST;
    return entry->trials < ENOUGH_TRIALS ? GF_NEED_MORE : GF_NEED_ROUTINE;
}

enum gf_need gf_selection_review(struct gf_selection *selection, bool with_trials)
{
    struct gf_ledger_entry *entry;
    selection->calls = selection->call_index;
    selection->floor_ns = measure_floor(selection);
    selection->guess_ns = 0;
    for (size_t cursor = 0; (entry = next_current(selection, &cursor));) {
        correct_guess(selection, entry);
        entry->run = -1;
        entry->trial_due = false;
        selection->guess_ns += entry->guess_ns;
    }

    enum gf_need need = GF_NEED_ROUTINE;
    double unmeasured_ns = 0;
    for (size_t cursor = 0; (entry = next_current(selection, &cursor));) {
        unmeasured_ns += entry->samples ? 0 : entry->guess_ns;
        if (with_trials && deserves_trials(selection, entry))
            need = GF_MAX(need, need_for_trials(entry));
    }
    selection->is_searching = unmeasured_ns > selection->guess_ns / 4;
    return need;
}

static void move_window(struct gf_selection *selection, int spans)
{
    int length = GF_MAX(spans - selection->spans_outside_window, spans / 4);
    selection->window_start = selection->window_end < selection->calls ? selection->window_end : 0;
    selection->window_end = selection->window_start + length;
}

void gf_selection_begin_frame(struct gf_selection *selection, enum gf_coverage coverage, int spans)
{
    gf_ledger_begin_frame(&selection->ledger);
    selection->coverage = coverage;
    selection->spans_left = spans;
    selection->call_index = 0;
    selection->run_count = selection->full_runs = selection->awaited_runs = 0;
    if (selection->calls <= spans) {
        selection->window_start = 0;
        selection->window_end = spans;
    } else {
        move_window(selection, spans);
    }
    selection->spans_outside_window = 0;
    selection->heavy_ns = selection->guess_ns * GF_MAX(HEAVY_SHARE, 2.0 / spans);
    selection->planned_runs = GF_MAX(spans / SPANS_PER_RUN, LEAST_RUNS);
    selection->unknown_guess_ns =
        selection->calls ? selection->guess_ns / (double)selection->calls : LEAST_GUESS_NS;
}

static int by_urgency(const void *left, const void *right)
{
    const struct gf_ledger_entry *a = *(struct gf_ledger_entry *const *)left;
    const struct gf_ledger_entry *b = *(struct gf_ledger_entry *const *)right;
    if (a->trials != b->trials)
        return a->trials - b->trials;
    return (a->alone_ns < b->alone_ns) - (a->alone_ns > b->alone_ns);
}

static int64_t trial_price_ns(const struct gf_ledger_entry *entry)
{
    int64_t price_ns = TRIAL_COST_FACTOR * (int64_t)entry->alone_ns;
    return GF_MIN(price_ns + (entry->trials ? 0 : TRIAL_COMPILE_NS), MAX_TRIAL_PRICE_NS);
}

int gf_selection_plan_trials(struct gf_selection *selection, enum gf_need at_least,
                             int64_t allowance_ns, int most)
{
    struct gf_ledger_entry *candidates[MAX_CANDIDATES], *entry;
    size_t count = 0, cursor = 0;
    while (count < MAX_CANDIDATES && (entry = next_current(selection, &cursor))) {
        if (deserves_trials(selection, entry) && need_for_trials(entry) >= at_least)
            candidates[count++] = entry;
    }
    qsort(candidates, count, sizeof(struct gf_ledger_entry *), by_urgency);

    /* It stops at the first that is too dear, so that lighter draws cannot starve a heavy one. */
    int planned = 0;
    for (size_t i = 0; i < count && planned < most; i++, planned++) {
        if (allowance_ns < trial_price_ns(candidates[i]))
            break;
        allowance_ns -= trial_price_ns(candidates[i]);
        candidates[i]->trial_due = true;
    }
    selection->trial_slack_ns = allowance_ns;
    return planned;
}

/* One sample may hold a compile or a preemption, and would stand in the report as it is. */
static bool needs_second_opinion(const struct gf_selection *selection,
                                 const struct gf_ledger_entry *entry)
{
    return entry->samples == 1 &&
           entry->alone_ns - selection->floor_ns >= HEAVY_SHARE * selection->guess_ns;
}

bool gf_selection_wants_alone(struct gf_selection *selection, struct gf_ledger_entry *entry)
{
    int64_t index = selection->call_index++;
    if (selection->coverage == GF_COVER_EVERY_CALL)
        return true;
    if (selection->coverage == GF_COVER_POOLING_TINY)
        return !gf_selection_is_tiny(selection, entry);

    bool in_window = index >= selection->window_start && index < selection->window_end;
    bool is_heavy = entry->guess_ns > 0 && entry->guess_ns >= selection->heavy_ns;
    bool is_optional = in_window || needs_second_opinion(selection, entry);
    if (!entry->trial_due && !is_heavy && !(is_optional && selection->spans_left > 0))
        return false;
    selection->spans_left--;
    selection->spans_outside_window += !in_window;
    return true;
}

bool gf_selection_wants_trial(struct gf_selection *selection, struct gf_ledger_entry *entry)
{
    bool blind = !entry->is_op && !entry->trials && selection->blind_trials > 0;
    bool wanted = (entry->trial_due && selection->trial_slack_ns >= 0) || blind;
    selection->blind_trials -= blind;
    entry->trial_due = false;
    return wanted;
}

void gf_selection_add_trial(struct gf_selection *selection, struct gf_ledger_entry *entry,
                            int64_t cost_ns, bool gave_ratio)
{
    selection->trial_slack_ns -= GF_MAX(cost_ns - trial_price_ns(entry), 0);
    int step = gave_ratio ? 1 : TRIALS_PER_FRUITLESS_ONE;
    entry->trials = GF_MIN(entry->trials + step, UINT16_MAX);
}

int gf_selection_begin_run(struct gf_selection *selection)
{
    int run = GF_MIN(selection->run_count, GF_MAX_RUNS - 1);
    selection->full_runs += run > 0 && gf_selection_run_is_full(selection, run - 1);
    if (run == selection->run_count++)
        selection->runs[run] = (struct gf_run_tally){0};
    selection->awaited_runs++;
    selection->spans_left--;
    selection->spans_outside_window++;
    return run;
}

void gf_selection_join_run(struct gf_selection *selection, int run, struct gf_ledger_entry *entry)
{
    if (entry->guess_ns <= 0)
        entry->guess_ns = (float)selection->unknown_guess_ns;
    entry->run = run;
    selection->runs[run].guess_ns += entry->guess_ns;
}

bool gf_selection_run_is_full(const struct gf_selection *selection, int run)
{
    /* The count is a backstop for a frame that has far more calls than the last one had. */
    return selection->coverage == GF_COVER_SAMPLE && selection->guess_ns > 0 &&
           selection->full_runs < selection->planned_runs &&
           selection->runs[run].guess_ns >= selection->guess_ns / selection->planned_runs;
}

bool gf_selection_is_overspent(const struct gf_selection *selection)
{
    return selection->coverage == GF_COVER_SAMPLE && selection->spans_left < -LEAST_RUNS;
}

void gf_selection_add_run_time(struct gf_selection *selection, int run, int64_t gpu_ns)
{
    selection->awaited_runs--;
    selection->runs[run].gpu_ns += (float)GF_MAX(gpu_ns, 0);
}
