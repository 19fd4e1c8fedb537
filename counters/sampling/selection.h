/*
 * Which calls of a draw frame are measured alone, and which are tried by the experiment.
 *
 * A large frame cannot afford a span for each call. Those thought to be heavy get their own, and so
 * does a window that moves through the frame; the rest are measured in runs. A run's time corrects
 * the guesses for its members, so a heavy call in a crowd is cornered within a few frames.
 */
#pragma once

#include "counters/sampling/ledger.h"

#define GF_MAX_RUNS 512

/* How badly something wants to be measured. */
enum gf_need {
    GF_NEED_ROUTINE,
    GF_NEED_MORE,  /* it has answers, from too few samples */
    GF_NEED_FIRST, /* something heavy has no answer yet */
};

enum gf_coverage {
    GF_COVER_EVERY_CALL,
    GF_COVER_POOLING_TINY, /* every call, but tiny ones share spans */
    GF_COVER_SAMPLE,
};

struct gf_run_tally {
    float guess_ns;
    float gpu_ns;
};

struct gf_selection {
    struct gf_ledger ledger;

    /* What the last draw frame showed. */
    int64_t calls;
    double guess_ns;
    double floor_ns;   /* the usual time of a call alone, if most are tiny; else 0 */
    bool is_searching; /* much of the time is in calls that have never been measured alone */
    int spans_outside_window;
    struct gf_run_tally runs[GF_MAX_RUNS];

    /* The frame in hand. */
    enum gf_coverage coverage;
    int spans_left;
    int64_t call_index;
    int64_t window_start, window_end;
    double heavy_ns, unknown_guess_ns;
    int planned_runs, full_runs, run_count;
    int awaited_runs;       /* those whose times have not come yet */
    int64_t trial_slack_ns; /* how far its trials may overrun before the rest are put off */
    int blind_trials;       /* for calls that are yet to be measured */
};

/* Folds in the last draw frame's results. Returns how badly trials are needed. */
enum gf_need gf_selection_review(struct gf_selection *selection, bool with_trials);

void gf_selection_begin_frame(struct gf_selection *selection, enum gf_coverage coverage, int spans);

/* Marks the heavy draws that `allowance_ns` can try, least tried first. Returns how many. */
int gf_selection_plan_trials(struct gf_selection *selection, enum gf_need at_least,
                             int64_t allowance_ns, int most);

/* Each call is put to this once, in order. */
bool gf_selection_wants_alone(struct gf_selection *selection, struct gf_ledger_entry *entry);
bool gf_selection_wants_trial(struct gf_selection *selection, struct gf_ledger_entry *entry);
bool gf_selection_is_tiny(const struct gf_selection *selection,
                          const struct gf_ledger_entry *entry);

void gf_selection_add_trial(struct gf_selection *selection, struct gf_ledger_entry *entry,
                            int64_t cost_ns, bool gave_ratio);

/* Runs are numbered within their frame. A full one should be closed. */
int gf_selection_begin_run(struct gf_selection *selection);
void gf_selection_join_run(struct gf_selection *selection, int run, struct gf_ledger_entry *entry);
bool gf_selection_run_is_full(const struct gf_selection *selection, int run);

/* Whether the frame has used up its spans, so that draws and ops had better share runs. */
bool gf_selection_is_overspent(const struct gf_selection *selection);

/* Results, which may come late, or as GF_ABSENT. */
void gf_selection_add_run_time(struct gf_selection *selection, int run, int64_t gpu_ns);
