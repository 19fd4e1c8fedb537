/* The time that measuring may cost: one bucket for all of a process's contexts. Thread-safe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Start from {.fraction = ...}, which is a full bucket. */
struct gf_budget {
    _Atomic double fraction; /* of run time, at which it refills */
    _Atomic int64_t spent_ns;
    _Atomic int64_t upkeep_ns;
    _Atomic int64_t refilled_at_ns;
    _Atomic double overdraft_at_ns;
};

/* What is in the bucket. It is negative until a debt has been paid back. */
int64_t gf_budget_balance_ns(struct gf_budget *budget, int64_t now_ns);

/* Pays for a detail frame, or is repaid. Returns how long the refill takes to make up for it. */
double gf_budget_spend(struct gf_budget *budget, int64_t cost_ns);

/* Pays for what every frame costs. It can slow the refill down, but not stop it. */
void gf_budget_spend_upkeep(struct gf_budget *budget, int64_t cost_ns);

/*
 * One long compile must not hide the scenes that follow it, so a look at a new one may add to a
 * debt. Those are spaced to take only a part of the refill: tell the second what each cost.
 */
bool gf_budget_may_overdraw(const struct gf_budget *budget, int64_t now_ns);
void gf_budget_note_overdraft(struct gf_budget *budget, int64_t now_ns, double payback_ns);
