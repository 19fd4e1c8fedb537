#include "tools/analysis/metrics/summary.h"

bool gf_has_hardware_counters(const struct gf_context *context)
{
    for (size_t i = 0; i < context->counter_count; i++) {
        const struct gf_counter_info *counter = &context->counters[i];
        if ((counter->backend || context->line->gpu.model) &&
            !gf_backend_is(counter->backend, GF_BACKEND_PORTABLE))
            return true;
    }
    return false;
}

void gf_summarize(struct gf_summary *summary, const struct gf_counted *counted,
                  const struct gf_metric_options *options)
{
    memcpy(summary->values, counted->values, counted->count * sizeof(*counted->values));
    summary->ns = counted->ns;
    gf_metrics_derive(&summary->metrics, counted, options);
    summary->counter_count = counted->count;
    for (size_t i = 0; i < counted->count; i++)
        summary->counters[i] = gf_counted_figure(counted, i, options->per);
}

static void summarize(struct gf_summary *summary, const struct gf_context *context,
                      const double *values, double ns, const struct gf_metric_options *options)
{
    const struct gf_counted counted = {&context->line->gpu, context->counters, values,
                                       context->counter_count, ns};
    gf_summarize(summary, &counted, options);
}

double gf_summary_trusted(const struct gf_summary *summary, const char *metric)
{
    return summary->overflow ? NAN : gf_metrics_find(&summary->metrics, metric)->value;
}

static enum gf_frame_basis basis_of(const struct gf_section *section, const struct gf_tally *tally)
{
    if (tally == &section->by_detail[GF_DETAIL_NONE] && tally->counters.unaligned)
        return GF_STRETCHES_OF_TIME;
    bool is_isolated = tally == &section->by_detail[GF_DETAIL_DRAW] && section->is_isolated;
    return is_isolated ? GF_FRAMES_OF_ISOLATED_DRAWS : GF_WHOLE_FRAMES;
}

void gf_summarize_frame(struct gf_summary *summary, const struct gf_section *section,
                        const struct gf_metric_options *options)
{
    const struct gf_context *context = section->context;
    const struct gf_tally *truest = gf_section_frame_tally(section);
    double values[GF_MAX_CONTEXT_COUNTERS];
    for (size_t i = 0; i < context->counter_count; i++)
        values[i] = gf_section_frame_counter(section, i);
    summary->overflow = truest->counters.overflow;
    summary->basis = basis_of(section, truest);
    double idle_ns = fmax(gf_series_mean(&section->frames.parts[GF_PART_IDLE_NS]), 0);
    double ns = summary->basis == GF_STRETCHES_OF_TIME ? section->frames.median_ns + idle_ns
                                                       : gf_series_mean(&truest->gpu_ns);
    summarize(summary, context, values, ns, options);
}

/* A row's counters hold the cost of isolating it, so they go with the time that holds it too. */
void gf_summarize_group(struct gf_summary *summary, const struct gf_group *group,
                        const struct gf_metric_options *options)
{
    const struct gf_context *context = group->section->context;
    double values[GF_MAX_CONTEXT_COUNTERS];
    for (size_t i = 0; i < context->counter_count; i++)
        values[i] = gf_group_counter(group, i);

    const struct gf_pass *whole = gf_group_is_whole_pass(group) ? group->pass : NULL;
    double ns = whole ? group->frame_ns : 0;
    summary->overflow = whole && whole->tally.counters.overflow;
    for (size_t i = 0; !whole && i < group->row_count; i++) {
        const struct gf_row *row = group->rows[i];
        if (row->tally.counters.count)
            ns += gf_series_mean(&row->tally.gpu_ns) * row->presence;
        summary->overflow |= row->tally.counters.overflow;
    }
    summarize(summary, context, values, ns, options);
}

static double traffic_of(const struct gf_group *group)
{
    struct gf_summary summary;
    gf_summarize_group(&summary, group, &(struct gf_metric_options){0});
    return gf_summary_trusted(&summary, "external_read_bytes") +
           gf_summary_trusted(&summary, "external_write_bytes");
}

double gf_pass_departure(const struct gf_group *pass)
{
    if (!gf_group_is_whole_pass(pass) || !pass->row_count)
        return NAN;
    int64_t draws = 0;
    for (size_t i = 0; i < pass->row_count; i++) {
        if (pass->rows[i]->kind == GF_ROW_DRAW && pass->rows[i]->tally.counters.count)
            draws++;
    }
    if (draws < pass->pass->draws)
        return NAN;
    struct gf_group apart = *pass;
    apart.pass = NULL;
    double departure = traffic_of(&apart) / traffic_of(pass) - 1;
    return isfinite(departure) ? departure : NAN;
}
