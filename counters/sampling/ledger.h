/* One context's draws and ops: what names each from frame to frame, and what each has cost. */
#pragma once

#include "counters/experiment/estimate.h"
#include "util/map.h"

struct gf_ledger_entry {
    uint64_t key;
    uint32_t seen_in;  /* the last draw frame that had it, by the ledger's count */
    uint32_t unlogged; /* occurrences since it was last measured alone */
    int32_t run;       /* its run in that frame, or -1 */
    float guess_ns;    /* its likely cost, from runs as well as from itself */
    float alone_ns;    /* its usual time when measured alone; 0 until then */
    uint32_t site;
    uint16_t samples;
    uint16_t trials;
    bool is_op;
    bool trial_due;
};

struct gf_ledger {
    struct gf_map entries;
    struct gf_map families;  /* calls alike in all but their size */
    struct gf_map alike;     /* how many of each call this frame has had */
    struct gf_map estimates; /* by entry key */
    struct gf_ledger_entry overflow;
    uint32_t frame;
};

void gf_ledger_init(struct gf_ledger *ledger);
void gf_ledger_finish(struct gf_ledger *ledger);

/* Before each draw frame. */
void gf_ledger_begin_frame(struct gf_ledger *ledger);

/*
 * Counts one occurrence. `setting` is a hash of what else tells calls apart. The entry is valid
 * until the next call, and is a blank one if the ledger is full.
 */
struct gf_ledger_entry *gf_ledger_visit(struct gf_ledger *ledger, const struct gf_call *call,
                                        uint64_t setting);

/* A sample that a trial has `warmed` counts only for want of a better one. */
void gf_ledger_add_sample(struct gf_ledger *ledger, uint64_t key, int64_t gpu_ns, bool warmed);

/* NULL when out of memory. */
struct gf_estimate *gf_ledger_estimate(struct gf_ledger *ledger, uint64_t key);

static inline uint32_t gf_ledger_id(uint64_t key)
{
    uint32_t id = (uint32_t)(key ^ key >> 32);
    return id ? id : 1;
}
