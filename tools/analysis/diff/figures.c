/* Compares a context's figures per frame: times, then totals and counters, then ratios. */
#include "tools/analysis/diff/diff.h"
#include "tools/analysis/metrics/summary.h"

/* A counter is moved by this part of itself, to see what the metrics make of it. */
#define NUDGE 0.01
/* A frame's stall is told from its draws' if they had this part of its time. */
#define LEAST_STALL_COVERAGE 0.8
/* Runs tested the same if their gaps differ by no more than this part of their time. */
#define LIKE_GAPS 0.05
/* A fastest frame has no error of its own, and two runs agree too easily. */
#define LEAST_RUNS_FOR_FASTEST 3

static const struct {
    const char *name;
    double fraction;
} percentiles[] = {{"median_ns", 0.5}, {"p95_ns", 0.95}, {"p99_ns", 0.99}};

struct gathered {
    struct gf_figure_change figure;
    struct gf_observations sides[GF_SIDES];
};

/* The figures of all runs of a context, and the run that is being read. */
struct gatherer {
    struct gf_context_change *context;
    struct gathered *of;
    size_t count;
    const struct gf_side *side;
    enum gf_when when;
    size_t run;
    const struct gf_section *section;
    bool splits_stalls;                     /* In any run */
    double least_gaps[GF_STALL_KIND_COUNT]; /* Of all runs so far, like the next */
    double most_gaps[GF_STALL_KIND_COUNT];
};

static const struct gf_stall_kind whole_stall = {"memory", "memory_stall", "memory_stall_ns"};

/* What a metric is made of, and the error that it has from that. */
struct makeup {
    const char *above; /* The first counter that raises it */
    const char *below; /* And the first that lowers it */
    struct gf_observation observation;
};

static struct gathered *find(struct gatherer *gatherer, const char *name)
{
    for (size_t i = 0; i < gatherer->count; i++) {
        if (strcmp(gatherer->of[i].figure.figure.name, name) == 0)
            return &gatherer->of[i];
    }
    return NULL;
}

static void add(struct gatherer *gatherer, struct gf_figure_change figure,
                struct gf_observation observation)
{
    if (!isfinite(observation.value))
        return;
    struct gathered *gathered = find(gatherer, figure.figure.name);
    if (!gathered) {
        gathered = GF_APPEND(gatherer->of, gatherer->count);
        gathered->figure = figure;
        for (size_t when = 0; when < GF_SIDES; when++) {
            struct gf_observations *side = &gathered->sides[when];
            side->count = gatherer->context->sides[when].count;
            side->of = gf_new(side->count, sizeof(*side->of));
            for (size_t run = 0; run < side->count; run++)
                side->of[run].value = NAN;
        }
    }
    gathered->sides[gatherer->when].of[gatherer->run] = observation;
    gathered->figure.is_lower_bound[gatherer->when] |= figure.is_lower_bound[gatherer->when];
}

static void add_time(struct gatherer *gatherer, const char *name, struct gf_observation time)
{
    add(gatherer, (struct gf_figure_change){{name, "ns"}, GF_FIGURE_TIME}, time);
}

static void add_times(struct gatherer *gatherer)
{
    const struct gf_side *side = gatherer->side;
    const struct gf_section *section = gatherer->section;
    add_time(gatherer, "gpu_ns", gf_side_gpu_ns(side, section));
    const struct gf_repeats *sides = gatherer->context->sides;
    if (GF_MIN(sides[GF_BEFORE].count, sides[GF_AFTER].count) >= LEAST_RUNS_FOR_FASTEST)
        add_time(gatherer, "fastest_gpu_ns", gf_side_fastest_gpu_ns(side, section));
    for (size_t i = 0; i < GF_COUNT(percentiles); i++)
        add_time(gatherer, percentiles[i].name,
                 gf_side_percentile_ns(side, section, percentiles[i].fraction));
    add_time(gatherer, "cpu_ns", gf_side_cpu_ns(side, section));
}

/* `factor` is how much of a figure one unit of the part makes. Parts may err together. */
static void add_error(struct gf_observation *whole, const struct gf_observation *part,
                      double factor)
{
    whole->error += fabs(factor) * part->error;
    whole->freedom = fmin(whole->freedom, part->freedom);
    whole->drift = fmax(whole->drift, part->drift);
}

/* `input` points into `counted`. A formula is not looked into, but tried with a larger input. */
static void trace_input(struct makeup *makeups, const struct gf_counted *counted, double *input,
                        const char *name, const struct gf_observation *observation)
{
    double value = *input;
    if (!(value > 0))
        return;
    struct gf_metrics nudged;
    *input = value * (1 + NUDGE);
    gf_metrics_derive(&nudged, counted, &(struct gf_metric_options){0});
    *input = value;
    for (size_t i = 0; i < nudged.count; i++) {
        struct makeup *makeup = &makeups[i];
        double move = nudged.of[i].value - makeup->observation.value;
        if (!(fabs(move) > 0))
            continue;
        add_error(&makeup->observation, observation, move / (value * NUDGE));
        const char **role = move > 0 ? &makeup->above : &makeup->below;
        *role = *role ? *role : name;
    }
}

static bool is_ratio(const struct gf_figure *figure)
{
    return figure->basis >= GF_BASIS_READING || strcmp(figure->unit, "GiB/s") == 0;
}

/* The name of the total that is made from this counter, or else the counter's own. */
static const char *total_of(const struct gf_metrics *metrics, const struct makeup *makeups,
                            const char *counter)
{
    for (size_t i = 0; counter && i < metrics->count; i++) {
        if (makeups[i].above == counter && !is_ratio(&metrics->of[i]))
            return metrics->of[i].name;
    }
    return counter;
}

static void add_draw_counter(struct gatherer *gatherer, struct gf_figure figure, size_t index)
{
    struct gf_figure_change change = {figure, GF_FIGURE_COUNTER};
    struct gf_observation count = gf_side_draw_counter(gatherer->side, gatherer->section, index,
                                                       &change.is_lower_bound[gatherer->when]);
    add(gatherer, change, count);
}

static void add_counted(struct gatherer *gatherer)
{
    const struct gf_side *side = gatherer->side;
    const struct gf_context *context = gatherer->section->context;
    struct gf_summary summary;
    gf_summarize_frame(&summary, gatherer->section, &(struct gf_metric_options){0});
    double *values = summary.values;
    struct gf_counted counted = {&context->line->gpu, context->counters, values,
                                 summary.counter_count, summary.ns};
    const struct gf_metrics *metrics = &summary.metrics;
    struct makeup makeups[GF_MAX_METRICS] = {0};
    for (size_t i = 0; i < metrics->count; i++)
        makeups[i].observation = (struct gf_observation){metrics->of[i].value, .freedom = INFINITY};

    for (size_t i = 0; i < counted.count; i++) {
        struct gf_figure figure = summary.counters[i];
        if (gf_backend_is(context->counters[i].backend, GF_BACKEND_PORTABLE)) {
            add_draw_counter(gatherer, figure, i);
            continue;
        }
        struct gf_observation count =
            gf_side_counter(side, gatherer->section, figure.name, values[i]);
        trace_input(makeups, &counted, &values[i], figure.name, &count);
        count.error *= count.value > 0 ? figure.value / count.value : 1;
        count.value = figure.value;
        add(gatherer, (struct gf_figure_change){figure, GF_FIGURE_COUNTER}, count);
    }
    struct gf_observation time = gf_side_gpu_ns(side, gatherer->section);
    trace_input(makeups, &counted, &counted.ns, "gpu_ns", &time);

    for (size_t i = 0; i < metrics->count; i++) {
        struct gf_figure_change figure = {metrics->of[i], GF_FIGURE_TOTAL};
        if (is_ratio(&figure.figure)) {
            figure.kind = GF_FIGURE_RATIO;
            figure.numerator = total_of(metrics, makeups, makeups[i].above);
            figure.denominator = total_of(metrics, makeups, makeups[i].below);
        }
        add(gatherer, figure, makeups[i].observation);
    }
}

/* A row's stall of one kind, or with GF_STALL_NONE of all. NAN if that was not measured. */
static double part_of(const struct gf_row *row, enum gf_stall_id kind)
{
    const struct gf_stall_mean *stall = row->tally.stalls.of;
    if (!row->tally.stalls.count)
        return NAN;
    if (!stall->is_split)
        return kind != GF_STALL_NONE && gf_stall_id_named(stall->kind) == kind ? stall->ratio : NAN;
    if (kind == GF_STALL_NONE)
        return stall->ratio;
    return stall->untested & 1U << kind || !gf_stall_kinds[kind].trial_key ? NAN
                                                                           : stall->parts[kind];
}

/* Notes the part of a run's time in which a kind of stall could hide. */
static void add_gap(struct gatherer *gatherer, enum gf_stall_id kind, double gap)
{
    bool is_first = gatherer->when == GF_BEFORE && !gatherer->run;
    gatherer->least_gaps[kind] = is_first ? gap : fmin(gatherer->least_gaps[kind], gap);
    gatherer->most_gaps[kind] = fmax(gatherer->most_gaps[kind], gap);
}

static struct gf_observation stall_of_draws(struct gatherer *gatherer, enum gf_stall_id kind,
                                            double drift, bool *is_lower_bound)
{
    double covered = 0, stalled = 0, variance = 0;
    bool is_used = kind == GF_STALL_NONE, is_split = false;
    for (size_t i = 0; i < gatherer->section->row_count; i++) {
        const struct gf_row *row = gatherer->section->rows[i];
        const struct gf_stall_mean *stall = row->tally.stalls.of;
        double part = part_of(row, kind);
        if (isnan(part) || !(row->share > 0))
            continue;
        covered += row->share;
        stalled += row->share * part;
        variance += part > 0 ? pow(row->share * stall->error, 2) : 0;
        is_used |= !stall->is_split || stall->tested & 1U << kind;
        is_split |= stall->is_split;
        *is_lower_bound |= kind == GF_STALL_NONE && stall->untested;
    }
    if (kind != GF_STALL_NONE && gf_stall_kinds[kind].trial_key)
        add_gap(gatherer, kind, 1 - covered);
    gatherer->splits_stalls |= is_split;
    *is_lower_bound |= is_split && covered < GF_FULL_STALL_COVERAGE;
    double whole = is_split ? 1 : covered;
    double ratio = is_used && covered >= LEAST_STALL_COVERAGE ? stalled / whole : NAN;
    return (struct gf_observation){ratio, sqrt(variance) / whole, INFINITY, drift};
}

/* A stall is a ratio, and a faster shader raises it. The time spent stalled is the total. */
static void add_stall(struct gatherer *gatherer, const struct gf_stall_kind *kind)
{
    struct gf_observation gpu = gf_side_gpu_ns(gatherer->side, gatherer->section);
    struct gf_figure_change figure = {
        {kind->ratio_name, "ratio"}, GF_FIGURE_RATIO, kind->time_name, "gpu_ns"};
    struct gf_observation ratio = stall_of_draws(gatherer, gf_stall_id_named(kind->name), gpu.drift,
                                                 &figure.is_lower_bound[gatherer->when]);
    const struct gathered *counted = find(gatherer, kind->ratio_name);
    if (counted && !isnan(counted->sides[gatherer->when].of[gatherer->run].value))
        ratio = counted->sides[gatherer->when].of[gatherer->run];
    add(gatherer, figure, ratio);
    struct gf_observation time = {ratio.value * gpu.value, .freedom = INFINITY};
    add_error(&time, &ratio, gpu.value);
    add_error(&time, &gpu, ratio.value);
    struct gf_figure_change total = {{kind->time_name, "ns"}, GF_FIGURE_TOTAL};
    total.is_lower_bound[gatherer->when] = figure.is_lower_bound[gatherer->when];
    add(gatherer, total, time);
}

static void add_run(struct gatherer *gatherer)
{
    add_times(gatherer);
    if (gatherer->section->context->counter_count)
        add_counted(gatherer);
    add_stall(gatherer, &whole_stall);
    for (const struct gf_stall_kind *kind = gf_stall_kinds; kind->name; kind++)
        add_stall(gatherer, kind);
}

static const struct gf_stall_kind *tried_kind_of(const char *figure)
{
    for (enum gf_stall_id id = 0; id <= GF_STALL_NONE; id++) {
        const struct gf_stall_kind *kind = id == GF_STALL_NONE ? &whole_stall : &gf_stall_kinds[id];
        if (figure == kind->ratio_name || figure == kind->time_name)
            return kind->trial_key || kind == &whole_stall ? kind : NULL;
    }
    return NULL;
}

/* A stall that moved to another kind, or to where no trial looked, has not gone. */
static void doubt_stalls(const struct gatherer *gatherer)
{
    struct gf_context_change *context = gatherer->context;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        context->has_unlike_gaps |=
            gatherer->most_gaps[kind] - gatherer->least_gaps[kind] > LIKE_GAPS;
    const struct gf_figure_change *whole = gf_context_change_figure(context, whole_stall.time_name);
    for (size_t i = 0; i < context->figure_count; i++) {
        struct gf_figure_change *figure = &context->figures[i];
        const struct gf_stall_kind *kind = tried_kind_of(figure->figure.name);
        bool has_moved = figure->kind == GF_FIGURE_TOTAL && figure->verdict == GF_HELPED &&
                         !(whole && whole->verdict == GF_HELPED);
        if (kind && (context->has_unlike_gaps || has_moved))
            figure->verdict = GF_INCONCLUSIVE;
    }
}

static void conclude(struct gf_context_change *context, struct gathered *gathered)
{
    struct gf_figure_change *figure = GF_APPEND(context->figures, context->figure_count);
    *figure = gathered->figure;
    figure->change =
        gf_change_between(gathered->sides, context->schedule == GF_SCHEDULE_ALTERNATING);
    figure->verdict = gf_change_verdict(&figure->change, GF_RISK);
    free(gathered->sides[GF_BEFORE].of);
    free(gathered->sides[GF_AFTER].of);
}

void gf_diff_compare_figures(const struct gf_diff *diff, struct gf_context_change *context)
{
    struct gatherer gatherer = {context};
    for (; gatherer.when < GF_SIDES; gatherer.when++) {
        const struct gf_repeats *repeats = &context->sides[gatherer.when];
        gatherer.side = &diff->sides[gatherer.when];
        for (gatherer.run = 0; gatherer.run < repeats->count; gatherer.run++) {
            gatherer.section = repeats->of[gatherer.run];
            add_run(&gatherer);
        }
    }
    for (enum gf_figure_kind kind = 0; kind <= GF_FIGURE_RATIO; kind++) {
        for (size_t i = 0; i < gatherer.count; i++) {
            if (gatherer.of[i].figure.kind == kind)
                conclude(context, &gatherer.of[i]);
        }
    }
    if (gatherer.splits_stalls)
        doubt_stalls(&gatherer);
    free(gatherer.of);
}

const struct gf_figure_change *gf_context_change_figure(const struct gf_context_change *context,
                                                        const char *name)
{
    size_t length = name ? strlen(name) : 0;
    for (size_t i = 0; name && i < context->figure_count; i++) {
        const struct gf_figure_change *figure = &context->figures[i];
        const char *own = figure->figure.name;
        if (strncmp(own, name, length) == 0 &&
            (!own[length] || (figure->kind == GF_FIGURE_TIME && strcmp(own + length, "_ns") == 0)))
            return figure;
    }
    return NULL;
}
