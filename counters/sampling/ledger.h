/* What calls.c, ledger.c and trials.c share. Private to this folder. */
#pragma once

#include "counters/sampling/state.h"

#define SQUAD_CALLS 64
/* Guesses are scaled, so none may be zero. */
#define LEAST_GUESS_NS 100.0F

struct gf_ledger_entry {
    uint32_t seen_in;  /* the last draw frame that had it */
    uint32_t unlogged; /* occurrences since it last had a line */
    int32_t run;       /* its run in that frame, or 0 */
    float guess_ns;    /* its likely cost, from runs as well as from itself */
    float alone_ns;    /* its usual time when measured alone; 0 until then */
    float doubt;       /* what its last trial left, or that it is stale; 0 before any */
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

/* The call's own entry, or its squad's. NULL if there is no room for either. */
struct gf_ledger_entry *gf_ledger_entry_for(struct gf_calls *calls, uint64_t key);

/* Walks the calls of the latest draw frame, from a cursor of 0. */
struct gf_ledger_entry *gf_ledger_next(const struct gf_calls *calls, size_t *cursor);

/* Makes room, if it is short, by dropping calls that have long been gone. */
void gf_ledger_prune(struct gf_calls *calls);

bool gf_ledger_is_tiny(const struct gf_calls *calls, const struct gf_ledger_entry *entry);

/* Too light for its stall to be worth a compile, or to come before a heavier draw's. */
bool gf_ledger_is_short(const struct gf_calls *calls, const struct gf_ledger_entry *entry);

/* Finds the greatest need, once the guesses have been reviewed. */
void gf_trials_review(struct gf_calls *calls);

/* Whether it would get a first trial, but for the compiling that this takes. */
bool gf_trials_refuse(const struct gf_calls *calls, const struct gf_ledger_entry *entry);

/* At its call: how long a trial may take, or 0 for none. */
int64_t gf_trials_grant_ns(struct gf_sampler *sampler, struct gf_ledger_entry *entry);

/* After each time alone. */
void gf_trials_forget_if_stale(const struct gf_calls *calls, struct gf_ledger_entry *entry,
                               double sample_ns);
