/* The time that measuring may cost: one bucket for the whole process. Thread-safe. */
#pragma once

#include "util/util.h"

#define GF_BUDGET_CAPACITY_NS GF_NS_PER_S

/* What is in the bucket. It is negative until a debt has been paid back. */
int64_t gf_budget_balance_ns(int64_t now_ns);

/* Pays for a detail frame or an experiment. */
void gf_budget_spend(int64_t cost_ns);

/* How much measured cost this much of the balance pays for. */
int64_t gf_budget_buys_ns(int64_t funds_ns);

/* Pays for what every frame costs. It can slow the refill down, but not stop it. */
void gf_budget_spend_upkeep(int64_t cost_ns);

/* How long the refill takes to make up for a cost. */
int64_t gf_budget_payback_ns(int64_t cost_ns);
