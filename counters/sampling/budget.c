#include "counters/sampling/budget.h"

#include <math.h>
#include <stdatomic.h>

#include "counters/sampling/policy.h"

int64_t gf_budget_balance_ns(struct gf_budget *budget, int64_t now_ns)
{
    int64_t since_ns = atomic_exchange(&budget->refilled_at_ns, now_ns);
    double refill_ns = since_ns ? (double)(now_ns - since_ns) * budget->fraction : 0;
    int64_t owed_ns = atomic_exchange(&budget->upkeep_ns, 0);
    /* Upkeep comes in lumps, so what this refill cannot pay waits for the next ones. */
    double paid_ns = GF_MIN((double)owed_ns, refill_ns * (1 - SAFE_SHARE));
    budget->upkeep_ns += GF_MIN(owed_ns - (int64_t)paid_ns, RESERVE_NS);

    int64_t room_ns = budget->spent_ns;
    int64_t added_ns = GF_MIN((int64_t)(refill_ns - paid_ns), room_ns);
    return BUCKET_NS - atomic_fetch_sub(&budget->spent_ns, added_ns) + added_ns;
}

double gf_budget_spend(struct gf_budget *budget, int64_t cost_ns)
{
    double price_ns = (double)cost_ns * COST_MARGIN;
    budget->spent_ns += (int64_t)price_ns;
    return budget->fraction > 0 ? price_ns / budget->fraction : INFINITY;
}

void gf_budget_spend_upkeep(struct gf_budget *budget, int64_t cost_ns)
{
    budget->upkeep_ns += cost_ns;
}

bool gf_budget_may_overdraw(const struct gf_budget *budget, int64_t now_ns)
{
    return budget->fraction > 0 && (double)now_ns >= budget->overdraft_at_ns;
}

void gf_budget_note_overdraft(struct gf_budget *budget, int64_t now_ns, double payback_ns)
{
    budget->overdraft_at_ns = (double)now_ns + payback_ns / SAFE_SHARE;
}
