#include "counters/sampling/budget.h"

#include <stdatomic.h>

#include "output/log.h"
#include "preload/settings.h"

/* Measuring also cools the host's caches, which no clock around it sees. */
#define COST_MARGIN 1.25
#define MAX_UPKEEP_SHARE 0.75
#define MAX_PAYBACK_NS (3600.0 * GF_NS_PER_S)

static _Atomic int64_t balance_ns = GF_BUDGET_CAPACITY_NS;
static _Atomic int64_t upkeep_ns;
static _Atomic int64_t refilled_at_ns;

int64_t gf_budget_balance_ns(int64_t now_ns)
{
    int64_t since_ns = atomic_exchange(&refilled_at_ns, now_ns);
    double refill_ns = since_ns ? (double)(now_ns - since_ns) * gf_settings()->budget_fraction : 0;
    int64_t owed_ns = atomic_exchange(&upkeep_ns, 0) + gf_log_take_cost_ns();
    /* Upkeep comes in lumps, so what this refill cannot pay waits for the next ones. */
    double paid_ns = GF_MIN((double)owed_ns, refill_ns * MAX_UPKEEP_SHARE);
    upkeep_ns += GF_MIN(owed_ns - (int64_t)paid_ns, GF_BUDGET_CAPACITY_NS / 10);

    int64_t room_ns = GF_BUDGET_CAPACITY_NS - balance_ns;
    balance_ns += GF_MIN((int64_t)(refill_ns - paid_ns), room_ns);
    return balance_ns;
}

void gf_budget_spend(int64_t cost_ns)
{
    balance_ns -= (int64_t)((double)cost_ns * COST_MARGIN);
}

int64_t gf_budget_buys_ns(int64_t funds_ns)
{
    return (int64_t)((double)funds_ns / COST_MARGIN);
}

void gf_budget_spend_upkeep(int64_t cost_ns)
{
    upkeep_ns += cost_ns;
}

int64_t gf_budget_payback_ns(int64_t cost_ns)
{
    double fraction = gf_settings()->budget_fraction;
    double payback_ns = fraction > 0 ? (double)cost_ns * COST_MARGIN / fraction : MAX_PAYBACK_NS;
    return (int64_t)GF_MIN(payback_ns, MAX_PAYBACK_NS);
}
