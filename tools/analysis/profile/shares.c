/*
 * Shares out a frame's GPU time among its draws.
 *
 * A draw that was measured alone took its own time plus a floor, the price of isolating it. In a
 * crowd of tiny draws the floors outweigh everything else. Frames that stayed whole tell the true
 * total, so the floor is the amount that, taken off every draw, leaves that total.
 */
#include "tools/analysis/profile/steps.h"
#include "util/median.h"

/* In a crowd the floor may pass the cheap draws' time, to take their noise off with it. */
#define CROWD_ROWS 20
#define CROWD_HEADROOM 2.0
/* A draw whose own time is under this part of the floor cannot be ranked. */
#define SUNK_FRACTION 0.5
/* A sunk draw's own time, as a part of the floor, where no run of such draws was measured. */
#define LEAST_FRACTION 0.01
/* Draws are tiny if, in a run, each takes under this part of the floor. */
#define TINY_FRACTION 0.25
/* An excess of the draws over the whole frame is noise up to this many standard errors. */
#define NOISE_ERRORS 2
#define BISECTIONS 30
/* Work stands out as done once if it is this many times what a usual frame could hide. */
#define ONE_OFF_FACTOR 2.0

struct model {
    struct gf_section *section;
    double *measured_ns; /* For each row, floor included */
    double run_ns;       /* The runs of one frame, like the next two */
    double runs;
    double draws_in_runs;
    double least_floor_ns; /* Above 0 only in a crowd of tiny draws */
};

static const struct gf_series *whole_frames(const struct gf_section *section)
{
    const struct gf_series *passes = &section->by_detail[GF_DETAIL_PASS].gpu_ns;
    /* A lone frame that far outlasts the sum of the draws held work that they did not. */
    double draws_ns = gf_series_mean(&section->by_detail[GF_DETAIL_DRAW].gpu_ns);
    bool is_unusual = passes->count == 1 && gf_series_mean(passes) > ONE_OFF_FACTOR * draws_ns;
    return passes->count && !is_unusual ? passes : &section->shared_ns;
}

static double measured_ns(const struct gf_row *row)
{
    if (row->kind == GF_ROW_POOLED)
        return row->section->pooled_ns / (double)row->occurrences;
    return gf_series_mean(&row->tally.gpu_ns);
}

static bool was_seen_once(const struct gf_row *row)
{
    return row->kind <= GF_ROW_OP && row->occurrences == 1;
}

/* The time in a usual frame of draws that no other has. Where the view moves, that is real work. */
static double usual_novelty_ns(const struct gf_section *section)
{
    struct gf_map by_frame = GF_MAP_OF(double);
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        if (was_seen_once(row))
            *(double *)gf_need(gf_map_insert(&by_frame, row->last_frame)) +=
                fmax(measured_ns(row), 0);
    }
    double *sums_ns = gf_new(by_frame.count + 1, sizeof(*sums_ns));
    for (size_t i = 0, cursor = 0; i < by_frame.count; i++)
        sums_ns[i] = *(double *)gf_map_next(&by_frame, &cursor);
    qsort(sums_ns, by_frame.count, sizeof(*sums_ns), gf_compare_doubles);
    int64_t middle = (int64_t)by_frame.count - 1 - section->draw_frames / 2;
    double usual_ns = middle < 0 ? 0 : sums_ns[middle];
    free(sums_ns);
    gf_map_clear(&by_frame);
    return usual_ns;
}

/* In other frames, `hidden_ns` of work may be this row's under another name, or under none. */
static bool is_one_off(const struct gf_row *row, double hidden_ns)
{
    const struct gf_section *section = row->section;
    if (row->kind != GF_ROW_UNMEASURED && row->last_frame == 0 && section->draw_frames > 1 &&
        section->draws_in_runs <= 0)
        return true;
    if (!was_seen_once(row))
        return false;
    /* A draw's only time may hold a compile, but an op that outlasts a whole frame is not in it. */
    if (section->draw_frames == 1)
        return row->kind == GF_ROW_OP && measured_ns(row) > ONE_OFF_FACTOR * section->whole_ns;
    bool may_last = section->draw_frames == 2 && row->last_frame == section->last_draw_frame;
    return !may_last && measured_ns(row) > ONE_OFF_FACTOR * hidden_ns;
}

static bool was_alone(const struct gf_row *row)
{
    return row->trust > GF_TRUST_SHARED;
}

/* The time of one draw among others. NAN if no run was measured. */
static double in_run_ns(const struct model *model, double floor_ns)
{
    double run_ns = model->run_ns - model->runs * floor_ns;
    return (run_ns < 0 ? 0 : run_ns) / model->draws_in_runs;
}

static bool is_sunk(const struct model *model, size_t index, double floor_ns)
{
    const struct gf_row *row = model->section->rows[index];
    double floors = model->least_floor_ns > 0 ? GF_TINY_FLOORS : 1 + SUNK_FRACTION;
    return was_alone(row) && row->kind != GF_ROW_POOLED &&
           model->measured_ns[index] < floors * floor_ns;
}

/* A row's time per frame if the floor is `floor_ns`. NAN if it was never timed. */
static double own_ns(const struct model *model, size_t index, double floor_ns)
{
    const struct gf_row *row = model->section->rows[index];
    if (row->presence == 0)
        return 0;
    if (row->kind == GF_ROW_UNMEASURED)
        return row->presence * in_run_ns(model, floor_ns);
    if (!was_alone(row))
        return row->presence * model->measured_ns[index];
    if (model->least_floor_ns > 0 && is_sunk(model, index, floor_ns))
        return row->presence * in_run_ns(model, floor_ns);
    double least_ns = fmax(in_run_ns(model, floor_ns), LEAST_FRACTION * floor_ns);
    least_ns = fmin(least_ns, SUNK_FRACTION * floor_ns);
    return row->presence * fmax(model->measured_ns[index] - floor_ns, least_ns);
}

static double total_ns(const struct model *model, double floor_ns)
{
    double sum = 0;
    for (size_t i = 0; i < model->section->row_count; i++)
        sum += fmax(own_ns(model, i, floor_ns), 0);
    return sum;
}

/* Of the rows that were measured alone. */
struct spread {
    size_t count;
    double least_ns, quartile_ns, median_ns;
};

static struct spread spread_of_times(const struct model *model)
{
    const struct gf_section *section = model->section;
    double *times = gf_new(section->row_count + 1, sizeof(*times));
    size_t count = 0;
    for (size_t i = 0; i < section->row_count; i++) {
        if (was_alone(section->rows[i]) && section->rows[i]->presence > 0)
            times[count++] = model->measured_ns[i];
    }
    qsort(times, count, sizeof(*times), gf_compare_doubles);
    size_t last = count ? count - 1 : 0;
    struct spread spread = {count, times[0], times[last / 4], times[last / 2]};
    free(times);
    return spread;
}

/*
 * Where draws are far cheaper in runs than alone, the usual time alone is the floor. Knowing that,
 * a machine that was slower in the whole frames cannot pass the difference off on the crowd.
 */
static double least_floor_ns(const struct model *model, struct spread spread)
{
    if (spread.count < CROWD_ROWS || !(model->runs > 0))
        return 0;
    double usual_ns = fmin(spread.median_ns, CROWD_HEADROOM * spread.least_ns);
    usual_ns = fmin(usual_ns, model->run_ns / model->runs);
    double own_ns = in_run_ns(model, usual_ns);
    return own_ns < TINY_FRACTION * usual_ns ? usual_ns - own_ns : 0;
}

static double variance_of(const struct gf_series *series, double weight)
{
    double error = weight * gf_series_error(series);
    return isnan(error) ? 0 : error * error;
}

/*
 * The part of the draws' excess over the whole frame that chance explains. Taken for a floor, the
 * noise of a heavy draw would wipe out the light ones. It fades as the excess outgrows the noise.
 */
static double noise_ns(const struct model *model)
{
    const struct gf_section *section = model->section;
    double variance = variance_of(whole_frames(section), 1);
    for (size_t i = 0; i < section->row_count; i++)
        variance += variance_of(&section->rows[i]->tally.gpu_ns, section->rows[i]->presence);
    double excess_ns = total_ns(model, 0) - section->whole_ns;
    return excess_ns > 0 ? fmin(excess_ns, NOISE_ERRORS * NOISE_ERRORS * variance / excess_ns) : 0;
}

static double solve_floor_ns(struct model *model)
{
    double whole_ns = model->section->whole_ns + noise_ns(model);
    struct spread spread = spread_of_times(model);
    double low = model->least_floor_ns = least_floor_ns(model, spread);
    /* No draw can take less than the floor, so the cheapest quarter of them limit it. */
    double high = (spread.count >= CROWD_ROWS ? CROWD_HEADROOM : 1) * spread.quartile_ns;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(total_ns(model, middle) > whole_ns ? &low : &high) = middle;
    }
    return low;
}

/* What differs between sunk draws is noise, so they get equal parts of their sum. */
static void level_sunk_rows(const struct model *model)
{
    const struct gf_section *section = model->section;
    double sum_ns = 0, presence = 0;
    for (size_t i = 0; i < section->row_count; i++) {
        struct gf_row *row = section->rows[i];
        row->in_floor = row->presence > 0 &&
                        (is_sunk(model, i, section->floor_ns) || row->trust == GF_TRUST_SHARED);
        sum_ns += row->in_floor ? row->frame_ns : 0;
        presence += row->in_floor ? row->presence : 0;
    }
    for (size_t i = 0; i < section->row_count; i++) {
        if (section->rows[i]->in_floor)
            section->rows[i]->frame_ns = sum_ns * section->rows[i]->presence / presence;
    }
}

/* A time that may hold a compile, or a lone one that may hold a preemption, gives way first. */
static bool is_doubtful(const struct gf_row *row)
{
    bool is_lone = was_alone(row) && row->tally.gpu_ns.count == 1;
    return !row->in_floor && row->presence > 0 && (row->trust == GF_TRUST_COLD || is_lone) &&
           row->section->draw_frames > 1;
}

static double sum_rows_ns(const struct gf_section *section, bool only_doubtful)
{
    double sum = 0;
    for (size_t i = 0; i < section->row_count; i++) {
        if (!only_doubtful || is_doubtful(section->rows[i]))
            sum += fmax(section->rows[i]->frame_ns, 0);
    }
    return sum;
}

static void fit_to_whole(struct gf_section *section)
{
    double doubtful_ns = sum_rows_ns(section, true), all_ns = sum_rows_ns(section, false);
    double kept_ns = GF_CLAMP(section->whole_ns - (all_ns - doubtful_ns), 0, doubtful_ns);
    double fitted_ns = all_ns - doubtful_ns + kept_ns;
    for (size_t i = 0; fitted_ns > 0 && i < section->row_count; i++) {
        struct gf_row *row = section->rows[i];
        if (is_doubtful(row) && doubtful_ns > 0)
            row->frame_ns *= kept_ns > 0 ? kept_ns / doubtful_ns : NAN;
        row->frame_ns *= section->whole_ns / fitted_ns;
    }
}

static void estimate_rows(struct gf_section *section)
{
    struct model model = {
        .section = section,
        .measured_ns = gf_new(section->row_count, sizeof(double)),
        .run_ns = gf_series_mean(&section->runs.gpu_ns),
        .runs = gf_series_mean(&section->runs.runs),
        .draws_in_runs = gf_series_mean(&section->runs.draws),
    };
    double hidden_ns = usual_novelty_ns(section);
    if (section->draws_in_runs > 0)
        hidden_ns += fmax(model.run_ns, 0);
    for (size_t i = 0; i < section->row_count; i++) {
        struct gf_row *row = section->rows[i];
        row->presence = is_one_off(row, hidden_ns)
                            ? 0
                            : (double)row->occurrences / (double)GF_MAX(section->draw_frames, 1);
        model.measured_ns[i] = measured_ns(row);
    }
    bool can_correct = section->is_isolated && section->whole_ns > 0;
    section->floor_ns = can_correct ? solve_floor_ns(&model) : 0;
    for (size_t i = 0; i < section->row_count; i++)
        section->rows[i]->frame_ns = own_ns(&model, i, section->floor_ns);
    level_sunk_rows(&model);
    if (can_correct)
        fit_to_whole(section);
    free(model.measured_ns);
}

static void forget_one_off_passes(struct gf_section *section)
{
    size_t cursor = 0;
    for (struct gf_pass *pass; (pass = gf_map_next(&section->passes, &cursor));) {
        if (pass->occurrences == 1 && section->frames.by_detail[GF_DETAIL_PASS] > 2)
            pass->occurrences = 0;
    }
}

void gf_shares_estimate(struct gf_section *section, struct gf_store *store)
{
    section->whole_ns = gf_series_mean(whole_frames(section));
    forget_one_off_passes(section);
    /* What only an early run held, and no later frame named, was done once. */
    if (!section->ends_with_runs && section->frames_with_runs == 1)
        section->draws_in_runs = 0;
    if (section->draws_in_runs > 0)
        gf_section_new_row(section, GF_ROW_UNMEASURED, store)->occurrences = section->draws_in_runs;
    estimate_rows(section);

    double sum_ns = sum_rows_ns(section, false);
    for (size_t i = 0; i < section->row_count; i++)
        section->rows[i]->share = section->rows[i]->frame_ns / sum_ns;

    section->gpu_ns = section->whole_ns;
    if (isnan(section->gpu_ns))
        section->gpu_ns = gf_series_mean(&section->by_detail[GF_DETAIL_NONE].gpu_ns);
    if (isnan(section->gpu_ns) && sum_ns > 0)
        section->gpu_ns = sum_ns;
}
