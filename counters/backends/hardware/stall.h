/* Memory stalls from hardware counters, by the formulas in stalls.tsv. */
#pragma once

#include "counters/backends/hardware/formula.h"
#include "counters/backends/hardware/offer.h"

struct gf_stall_rule {
    const char *kind;
    struct gf_formula ratio;
};

/* Best first, and ended by a NULL kind. */
extern const struct gf_stall_rule gf_stall_rules[];

/* From 0 to 1, or NAN. */
double gf_stall_rule_ratio(const struct gf_stall_rule *rule, const struct gf_gpu_info *gpu,
                           gf_counter_lookup lookup, const void *data);

/* The best rule for one source, and where its inputs are. */
struct gf_stall_gauge {
    const struct gf_stall_rule *rule;
    const struct gf_offer *inputs[GF_MAX_FORMULA_INPUTS];
    struct gf_gpu_info gpu;
};

/*
 * Marks the rule's inputs, so it comes before gf_offers_declare(). The offers must outlive the
 * gauge. If a rule fits, the gauge becomes the source's.
 */
void gf_stall_gauge_init(struct gf_stall_gauge *gauge, struct gf_source *source,
                         struct gf_offer *offers, size_t count, const struct gf_gpu_info *gpu);

/* Sets the stall's `kind` and `ratio` for a span or a sum of spans. False if it has none. */
bool gf_stall_gauge_read(const struct gf_stall_gauge *gauge, const struct gf_sample *sample,
                         struct gf_stall *stall);
