#include "counters/sampling/planner.h"

#include <limits.h>

#include "counters/sampling/budget.h"
#include "util/median.h"

/* Each need may empty the bucket only this far, which keeps something for those above it. */
static const int64_t reserve_ns[] = {
    [GF_NEED_FIRST] = 0,
    [GF_NEED_MORE] = 250 * GF_NS_PER_MS,
    [GF_NEED_ROUTINE] = 100 * GF_NS_PER_MS,
};
/* Trials leave this much more, so that a new context can always afford its first draw frames. */
#define TRIAL_RESERVE_NS (120 * GF_NS_PER_MS)

#define FIRST_DRAW_FRAMES 4
#define ENOUGH_DRAW_FRAMES 16
#define DRAW_FRAMES_PER_PASS_FRAME 2
/* Routine work uses part of the refill, so that the bucket fills again for the next context. */
#define ROUTINE_SLOWDOWN 3
#define ROUTINE_GAP_NS (50 * GF_NS_PER_MS)
#define ROUTINE_TRIAL_PERIOD 8
/* Priced like this, lines stay within the log's size limit however cheap they are to measure. */
#define LINE_PRICE_NS (20 * GF_NS_PER_US)

/* A frame may grow by half, or by 4 ms. The plan aims well below, as it rests on an estimate. */
#define LEAST_ALLOWANCE_NS (4.0 * GF_NS_PER_MS)
#define ALLOWANCE_USED 0.5
#define FIRST_SPAN_COST_NS (100.0 * GF_NS_PER_US)
#define LEAST_SPAN_COST_NS (5.0 * GF_NS_PER_US)
#define LEAST_SPANS 4
/* How much dearer than usual a span may turn out, before the host is taken to be the cause. */
#define SPAN_COST_HEADROOM 4

/* With GPUFRAME_DETAIL=all. */
#define BLIND_TRIALS 16
#define POOLING_PERIOD 4
#define LATE_TRIAL_PERIOD 32

void gf_planner_init(struct gf_planner *planner, bool with_trials, bool isolates)
{
    *planner = (struct gf_planner){
        .with_trials = with_trials,
        .isolates = isolates,
    };
    gf_ledger_init(&planner->selection.ledger);
}

void gf_planner_finish(struct gf_planner *planner)
{
    gf_ledger_finish(&planner->selection.ledger);
}

static void remember(struct gf_recent_times *recent, double time_ns)
{
    recent->times_ns[recent->count++ % GF_RECENT_TIMES] = time_ns;
}

static double usual_ns(struct gf_recent_times recent)
{
    /* Of two, the first is likely to hold compiles. */
    return recent.count == 2 ? GF_MIN(recent.times_ns[0], recent.times_ns[1])
                             : gf_median(recent.times_ns, GF_MIN(recent.count, GF_RECENT_TIMES));
}

/* A cost found by comparing frames can be lost in their noise, but a tiny draw's time cannot. */
static double span_cost_ns(const struct gf_planner *planner)
{
    double cost_ns =
        planner->span_costs.count > 1 ? usual_ns(planner->span_costs) : FIRST_SPAN_COST_NS;
    return planner->isolates ? GF_MAX(cost_ns, planner->selection.floor_ns) : cost_ns;
}

static int affordable_spans(const struct gf_planner *planner)
{
    double half_frame_ns = planner->baselines.count > 1 ? usual_ns(planner->baselines) / 2 : 0;
    double allowance_ns = ALLOWANCE_USED * GF_MAX(half_frame_ns, LEAST_ALLOWANCE_NS);
    return (int)GF_CLAMP(allowance_ns / span_cost_ns(planner), LEAST_SPANS, GF_MAX_RUNS);
}

static void review(struct gf_planner *planner)
{
    if (planner->review_due)
        planner->need = gf_selection_review(&planner->selection, planner->with_trials);
    planner->review_due = false;
}

static void begin_draw_frame(struct gf_planner *planner, enum gf_coverage coverage)
{
    gf_selection_begin_frame(&planner->selection, coverage, affordable_spans(planner));
    planner->review_due = true;
}

/* Trials keep to even frames, and pooling to odd ones, so each figure has frames without the other.
 */
static enum gf_detail plan_every_draw(struct gf_planner *planner)
{
    struct gf_selection *selection = &planner->selection;
    int64_t frame = planner->frames_by_detail[GF_DETAIL_DRAW];
    review(planner);
    if (planner->with_trials && frame % 2 == 0) {
        selection->blind_trials = frame == 0 ? BLIND_TRIALS : 0;
        if (!gf_selection_plan_trials(selection, GF_NEED_MORE, INT64_MAX, INT_MAX) &&
            frame % LATE_TRIAL_PERIOD == 0)
            gf_selection_plan_trials(selection, GF_NEED_ROUTINE, INT64_MAX, 1);
    }
    planner->is_baseline =
        planner->isolates && selection->floor_ns > 0 && frame % POOLING_PERIOD == 1;
    begin_draw_frame(planner, planner->is_baseline ? GF_COVER_POOLING_TINY : GF_COVER_EVERY_CALL);
    return GF_DETAIL_DRAW;
}

/* The gaps vary, or a program that alternates two kinds of frame would show only one. */
static bool may_be_detailed(struct gf_planner *planner)
{
    int64_t detailed = planner->frames - planner->frames_by_detail[GF_DETAIL_NONE];
    planner->dice = gf_hash_number(planner->dice, planner->frames);
    return planner->frames > 0 && planner->detail == GF_DETAIL_NONE &&
           (detailed < 2 || planner->dice % 4 != 0);
}

static int plan_trials(struct gf_planner *planner, enum gf_need need, int64_t balance_ns)
{
    int64_t allowance_ns = gf_budget_buys_ns(balance_ns - reserve_ns[need] - TRIAL_RESERVE_NS);
    return gf_selection_plan_trials(&planner->selection, need, allowance_ns,
                                    need == GF_NEED_ROUTINE ? 1 : INT_MAX);
}

/* Plans the most urgent trials that the budget allows. */
static bool plan_urgent_trials(struct gf_planner *planner, int64_t balance_ns)
{
    return planner->with_trials && planner->need != GF_NEED_ROUTINE &&
           plan_trials(planner, planner->need, balance_ns) > 0;
}

/* `had` is how many frames of the finest detail that it may have the context has had. */
static bool wants_detail(const struct gf_planner *planner, int64_t had, int64_t now_ns,
                         int64_t balance_ns)
{
    if (had < FIRST_DRAW_FRAMES)
        return balance_ns > reserve_ns[GF_NEED_FIRST];
    bool is_searching = planner->selection.is_searching && had < 4 * ENOUGH_DRAW_FRAMES;
    if ((had < ENOUGH_DRAW_FRAMES || is_searching) && balance_ns > reserve_ns[GF_NEED_MORE])
        return true;
    return now_ns >= planner->routine_at_ns && balance_ns > reserve_ns[GF_NEED_ROUTINE];
}

static enum gf_detail plan_within_budget(struct gf_planner *planner, int64_t now_ns,
                                         enum gf_detail at_most)
{
    int64_t draw_frames = planner->frames_by_detail[GF_DETAIL_DRAW];
    int64_t balance_ns = gf_budget_balance_ns(now_ns);
    /* A review that came before the runs' times would learn nothing from them. */
    if (!may_be_detailed(planner) || balance_ns <= 0 || planner->selection.awaited_runs > 0)
        return GF_DETAIL_NONE;
    review(planner);

    bool wanted = wants_detail(planner, planner->frames_by_detail[at_most], now_ns, balance_ns);
    bool pass_due =
        planner->frames_by_detail[GF_DETAIL_PASS] * DRAW_FRAMES_PER_PASS_FRAME < draw_frames;
    if (wanted && (pass_due || at_most == GF_DETAIL_PASS))
        return GF_DETAIL_PASS;
    if (at_most == GF_DETAIL_PASS)
        return GF_DETAIL_NONE;

    /* A trial warms the caches for its draw, so some frames that time the draws go without. */
    bool timing_only = wanted && draw_frames % 3 == 0;
    /* Nor should light draws use up the budget before the heavy ones have been found. */
    timing_only |= wanted && planner->selection.is_searching && draw_frames < FIRST_DRAW_FRAMES;
    if (timing_only || !plan_urgent_trials(planner, balance_ns)) {
        if (!wanted)
            return GF_DETAIL_NONE;
        if (planner->with_trials && planner->need == GF_NEED_ROUTINE &&
            draw_frames % ROUTINE_TRIAL_PERIOD == 0)
            plan_trials(planner, GF_NEED_ROUTINE, balance_ns);
    }
    begin_draw_frame(planner, GF_COVER_SAMPLE);
    return GF_DETAIL_DRAW;
}

static enum gf_detail plan(struct gf_planner *planner, int64_t now_ns, enum gf_detail at_most,
                           bool capture)
{
    enum gf_detail_setting setting = gf_settings()->detail;
    if (at_most == GF_DETAIL_NONE || (setting == GF_DETAIL_SETTING_OFF && !capture))
        return GF_DETAIL_NONE;
    if (setting == GF_DETAIL_SETTING_AUTO && !capture)
        return plan_within_budget(planner, now_ns, at_most);
    if (at_most == GF_DETAIL_PASS || (setting == GF_DETAIL_SETTING_PASS && !capture))
        return GF_DETAIL_PASS;
    if (!capture)
        return plan_every_draw(planner);

    review(planner);
    planner->selection.blind_trials = planner->with_trials ? BLIND_TRIALS : 0;
    if (planner->with_trials)
        gf_selection_plan_trials(&planner->selection, GF_NEED_ROUTINE, INT64_MAX, INT_MAX);
    begin_draw_frame(planner, GF_COVER_EVERY_CALL);
    return GF_DETAIL_DRAW;
}

enum gf_detail gf_planner_begin_frame(struct gf_planner *planner, int64_t now_ns,
                                      enum gf_detail at_most, bool capture)
{
    planner->is_baseline = false;
    planner->selection.blind_trials = 0;
    planner->detail = plan(planner, now_ns, at_most, capture);
    planner->is_baseline |= planner->detail == GF_DETAIL_NONE;
    planner->frames++;
    planner->frames_by_detail[planner->detail]++;
    return planner->detail;
}

/*
 * Isolation costs the overlap of CPU and GPU, which is at most a usual frame's work, and a floor
 * for each span. A longer wait is for unusual work of the host's: its own stutter.
 */
static int64_t most_isolation_ns(const struct gf_planner *planner, int spans)
{
    if (planner->waits.count < GF_RECENT_TIMES)
        return INT64_MAX;
    return (int64_t)(usual_ns(planner->baselines) + usual_ns(planner->waits) +
                     SPAN_COST_HEADROOM * spans * span_cost_ns(planner));
}

/* The price of isolation shows only against other frames. It cannot be more than the waits. */
static int64_t isolation_cost_ns(const struct gf_planner *planner,
                                 const struct gf_frame_costs *costs)
{
    if (planner->is_baseline || planner->baselines.count == 0)
        return 0;
    int64_t excess_ns =
        costs->active_ns - costs->own_ns - costs->trial_ns - (int64_t)usual_ns(planner->baselines);
    int64_t most_ns = GF_MIN(costs->waited_ns, most_isolation_ns(planner, costs->spans));
    return GF_CLAMP(excess_ns, 0, most_ns);
}

int64_t gf_planner_end_frame(struct gf_planner *planner, int64_t now_ns,
                             const struct gf_frame_costs *costs)
{
    int64_t spans_ns = costs->own_ns + isolation_cost_ns(planner, costs);
    int64_t overhead_ns = spans_ns + costs->trial_ns;
    if (planner->is_baseline)
        remember(&planner->baselines, (double)(costs->active_ns - overhead_ns));
    if (planner->detail == GF_DETAIL_NONE) {
        gf_budget_spend_upkeep(overhead_ns);
        return overhead_ns;
    }

    remember(&planner->waits, (double)costs->waited_ns);
    if (planner->detail == GF_DETAIL_DRAW && costs->spans > 0 && costs->trial_ns == 0 &&
        planner->baselines.count > 1)
        remember(&planner->span_costs, GF_MAX((double)spans_ns / costs->spans, LEAST_SPAN_COST_NS));
    int64_t price_ns = GF_MAX(overhead_ns, costs->spans * LINE_PRICE_NS);
    if (gf_settings()->detail == GF_DETAIL_SETTING_AUTO)
        gf_budget_spend(price_ns);
    planner->routine_at_ns =
        now_ns + GF_MAX(ROUTINE_SLOWDOWN * gf_budget_payback_ns(price_ns), ROUTINE_GAP_NS);
    return overhead_ns;
}
