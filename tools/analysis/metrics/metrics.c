#include "tools/analysis/metrics/metrics.h"

#include "counters/backends/hardware/stall.h"
#include "counters/backends/mali/mali.h"
#include "metrics.tsv.h"
#include "output/stall.h"

enum metric_kind {
    KIND_GPU,
    KIND_CORES,
    KIND_AVERAGE,
};

const char *const gf_basis_names[GF_BASIS_COUNT] = {
    [GF_BASIS_GPU_TOTAL] = "GPU total",    [GF_BASIS_PER_CORE] = "mean per core",
    [GF_BASIS_PER_UNIT] = "mean per unit", [GF_BASIS_ONE_UNIT_A_CORE] = "one unit a core",
    [GF_BASIS_READING] = "reading",        [GF_BASIS_AVERAGE] = "average",
};

static const struct metric_row {
    const char *name;
    const char *unit;
    const char *meaning;
    const char *layouts;
    enum metric_kind kind;
    struct gf_formula formula;
} rows[] = {METRICS_ROWS};

_Static_assert(GF_COUNT(rows) + GF_STALL_KIND_COUNT <= GF_MAX_METRICS, "raise GF_MAX_METRICS");

struct derivation {
    const struct gf_counted *counted;
    const struct gf_metric_options *options;
    const struct gf_metrics *so_far;
};

const struct gf_figure *gf_metrics_find(const struct gf_metrics *metrics, const char *name)
{
    return GF_FIND_NAMED(metrics->of, metrics->count, name);
}

static double look_up(const void *data, const char *name)
{
    const struct derivation *derivation = data;
    const struct gf_counted *counted = derivation->counted;
    if (strcmp(name, "seconds") == 0)
        return counted->ns / (double)GF_NS_PER_S;
    if (strcmp(name, "bandwidth") == 0)
        return derivation->options->bandwidth_gib_s;
    const struct gf_figure *metric = gf_metrics_find(derivation->so_far, name);
    if (metric)
        return metric->value;
    const struct gf_counter_info *counter = GF_FIND_NAMED(counted->counters, counted->count, name);
    return counter ? counted->values[counter - counted->counters] : NAN;
}

static bool watches_one_unit(const struct gf_counter_info *counter)
{
    return counter && counter->scope && strcmp(counter->scope, "unit") == 0;
}

/* `figure` holds a sum over the cores: of all their units, or with `one_unit`, of one in each. */
static void spread_over_cores(struct gf_figure *figure, const struct gf_gpu_info *gpu,
                              bool one_unit, enum gf_per per)
{
    if (gpu->cores <= 0 || gpu->units_per_core <= 0) {
        figure->basis = one_unit ? GF_BASIS_ONE_UNIT_A_CORE : figure->basis;
        return;
    }
    figure->is_converted = one_unit || per != GF_PER_GPU;
    if (one_unit) {
        figure->value *= gpu->units_per_core;
        figure->is_estimate = per != GF_PER_UNIT && gpu->units_per_core > 1;
    }
    if (per != GF_PER_GPU) {
        figure->value /= (double)gpu->cores * (per == GF_PER_UNIT ? gpu->units_per_core : 1);
        figure->basis = per == GF_PER_UNIT ? GF_BASIS_PER_UNIT : GF_BASIS_PER_CORE;
    }
}

struct gf_figure gf_counted_figure(const struct gf_counted *counted, size_t index, enum gf_per per)
{
    const struct gf_counter_info *counter = &counted->counters[index];
    struct gf_figure figure = {
        .name = counter->name,
        .unit = counter->unit ? counter->unit : "events",
        .basis = counter->level ? GF_BASIS_READING : GF_BASIS_GPU_TOTAL,
        .value = counted->values[index],
    };
    const struct gf_mali_counter *mali = gf_mali_find_counter(counter->name);
    if (watches_one_unit(counter) || (mali && mali->block == GF_MALI_SHADER))
        spread_over_cores(&figure, counted->gpu, watches_one_unit(counter), per);
    return figure;
}

/* These come from the rules that the library uses, so that the two cannot disagree. */
static void add_stalls(struct gf_metrics *metrics, const struct derivation *derivation)
{
    for (const struct gf_stall_kind *kind = gf_stall_kinds; kind->name; kind++) {
        double ratio = NAN;
        for (const struct gf_stall_rule *rule = gf_stall_rules; rule->kind; rule++) {
            if (isnan(ratio) && strcmp(rule->kind, kind->name) == 0)
                ratio = gf_stall_rule_ratio(rule, derivation->counted->gpu, look_up, derivation);
        }
        metrics->of[metrics->count++] = (struct gf_figure){kind->ratio_name, "ratio", kind->legend,
                                                           GF_BASIS_AVERAGE, .value = ratio};
    }
}

static const char *layout_of(const struct gf_gpu_info *gpu)
{
    const struct gf_mali_model *model = gf_mali_model_named(gpu->model);
    return model && gf_mali_is_csf(model) ? model->layout : "other";
}

void gf_metrics_derive(struct gf_metrics *metrics, const struct gf_counted *counted,
                       const struct gf_metric_options *options)
{
    const struct derivation derivation = {counted, options, metrics};
    const char *layout = layout_of(counted->gpu);
    enum metric_kind kinds[GF_MAX_METRICS];
    bool one_unit[GF_MAX_METRICS];

    metrics->count = 0;
    for (const struct metric_row *row = rows; row < rows + GF_COUNT(rows); row++) {
        if (row->meaning) {
            enum gf_basis basis = row->kind == KIND_AVERAGE ? GF_BASIS_AVERAGE : GF_BASIS_GPU_TOTAL;
            kinds[metrics->count] = row->kind;
            metrics->of[metrics->count++] =
                (struct gf_figure){row->name, row->unit, row->meaning, basis, .value = NAN};
        }
        size_t last = metrics->count - 1;
        if (!isnan(metrics->of[last].value) ||
            (row->layouts && !gf_words_include(row->layouts, layout)))
            continue;
        metrics->of[last].value =
            gf_formula_evaluate(&row->formula, counted->gpu, look_up, &derivation);
        one_unit[last] = watches_one_unit(
            GF_FIND_NAMED(counted->counters, counted->count, row->formula.inputs[0]));
    }
    /* Only now, because formulas build on the totals above them. */
    for (size_t i = 0; i < metrics->count; i++) {
        if (kinds[i] == KIND_CORES)
            spread_over_cores(&metrics->of[i], counted->gpu, one_unit[i], options->per);
    }
    add_stalls(metrics, &derivation);
}

struct gf_phrase gf_gpu_text(const struct gf_gpu_info *gpu)
{
    struct gf_phrase phrase = {0};
    if (!gpu->model)
        return phrase;
    gf_phrase_add(&phrase, "", "%s", gpu->model);
    if (gpu->cores > 0)
        gf_phrase_add(&phrase, ": ", "%d core%s", gpu->cores, gf_text_plural(gpu->cores));
    double units = (double)gpu->cores * gpu->units_per_core;
    if (units > 0)
        gf_phrase_add(&phrase, ", ", "%.0f unit%s", units, gf_text_plural(units));
    if (gpu->l2_slices > 0)
        gf_phrase_add(&phrase, ", ", "%d L2 slice%s", gpu->l2_slices,
                      gf_text_plural(gpu->l2_slices));
    if (gpu->bus_bytes > 0)
        gf_phrase_add(&phrase, ", ", "%d-byte bus", gpu->bus_bytes);
    return phrase;
}
