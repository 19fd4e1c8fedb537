#include "counters/backends/hardware/stall.h"

#include "stalls.tsv.h"

const struct gf_stall_rule gf_stall_rules[] = {STALLS_ROWS{NULL}};

double gf_stall_rule_ratio(const struct gf_stall_rule *rule, const struct gf_gpu_info *gpu,
                           gf_counter_lookup lookup, const void *data)
{
    /* Blocks run on different clocks and are sampled one by one, so a ratio can pass 1. */
    double ratio = gf_formula_evaluate(&rule->ratio, gpu, lookup, data);
    return ratio >= 0 ? fmin(ratio, 1) : NAN;
}

static bool offers_serve(struct gf_offer *offers, size_t count, const struct gf_formula *formula)
{
    for (size_t i = 0; i < formula->input_count; i++) {
        if (!gf_offers_find(offers, count, formula->inputs[i]))
            return false;
    }
    return true;
}

void gf_stall_gauge_init(struct gf_stall_gauge *gauge, struct gf_source *source,
                         struct gf_offer *offers, size_t count, const struct gf_gpu_info *gpu)
{
    const struct gf_stall_rule *rule = gf_stall_rules;
    while (rule->kind && !offers_serve(offers, count, &rule->ratio))
        rule++;

    *gauge = (struct gf_stall_gauge){.rule = rule, .gpu = *gpu};
    for (size_t i = 0; i < rule->ratio.input_count; i++) {
        struct gf_offer *input = gf_offers_find(offers, count, rule->ratio.inputs[i]);
        input->is_stall_input = true;
        gauge->inputs[i] = input;
    }
    source->gauge = rule->kind ? gauge : NULL;
    source->stall_kind = rule->kind;
}

struct gauge_and_sample {
    const struct gf_stall_gauge *gauge;
    const struct gf_sample *sample;
};

static double look_up_input(const void *data, const char *name)
{
    const struct gauge_and_sample *both = data;
    const struct gf_offer *const *input = both->gauge->inputs;
    while (strcmp((*input)->info.name, name) != 0)
        input++;
    int64_t count = (*input)->index < 0 ? GF_ABSENT : both->sample->counts[(*input)->index];
    return count == GF_ABSENT ? NAN : (double)count;
}

bool gf_stall_gauge_read(const struct gf_stall_gauge *gauge, const struct gf_sample *sample,
                         struct gf_stall *stall)
{
    if (sample->overflow)
        return false;
    struct gauge_and_sample both = {gauge, sample};
    stall->kind = gauge->rule->kind;
    stall->ratio = gf_stall_rule_ratio(gauge->rule, &gauge->gpu, look_up_input, &both);
    return !isnan(stall->ratio);
}
