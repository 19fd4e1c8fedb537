/*
 * Which frames are measured, and what they cost. Under GPUFRAME_DETAIL=auto:
 *
 * - Each scene gets FEW draw frames at once, and each heavy draw a first trial. While it is fresh
 *   it gets ENOUGH frames, and trials until its stalls are settled, as far as the bucket allows.
 * - After that, routine frames spend ROUTINE_SHARE of the refill, and look out for the next scene.
 * - Detail frames come in rounds of three, one of them a pass frame, and never follow each other.
 */
#include <limits.h>
#include <math.h>

#include "counters/sampling/timing.h"
#include "util/pages.h"

#define ROUND 3

/* How many times RESERVE_NS each kind of work leaves in the bucket. */
enum rank {
    FIRST_FRAMES = 0,
    URGENT_TRIALS = 1,
    FIRST_TRIALS = 2,
    MORE_FRAMES = 3,
    MORE_TRIALS = 3,
    OPTIONAL_COMPILES = 4,
    POLISHING_TRIALS = 5,
};

struct gf_sampler *gf_sampler_create(struct gf_sampler_options options)
{
    struct gf_sampler *sampler = gf_pages_alloc(sizeof(*sampler));
    if (sampler) {
        sampler->options = options;
        sampler->looks_due = FEW;
        gf_calls_init(&sampler->calls);
    }
    return sampler;
}

void gf_sampler_destroy(struct gf_sampler *sampler)
{
    if (!sampler)
        return;
    gf_map_clear(&sampler->calls.ledger);
    gf_pages_free(sampler, sizeof(*sampler));
}

static bool is_fresh(const struct gf_sampler *sampler)
{
    return sampler->outlook.now_ns < sampler->fresh_until_ns;
}

static bool is_routine(const struct gf_sampler *sampler)
{
    return sampler->looks_due == 0 && !is_fresh(sampler);
}

static enum gf_detail begin_draw_frame(struct gf_sampler *sampler, enum gf_coverage coverage)
{
    double frame_ns = sampler->baselines.count > 1 ? gf_timing_frame_ns(sampler) : 0;
    double least_ns = is_routine(sampler) ? LEAST_ROUTINE_GROWTH_NS : LEAST_GROWTH_NS;
    double growth_ns =
        fmin(fmax(GROWTH * frame_ns, least_ns), GROWTH * gf_timing_slack_ns(sampler));
    gf_calls_begin_frame(
        &sampler->calls, coverage,
        (int)GF_CLAMP(growth_ns / gf_timing_span_ns(sampler), FEW, GF_MAX_PLANNED_SPANS));
    return GF_DETAIL_DRAW;
}

/* What a frame with trials may grow by, less what its spans take, and with a margin for error. */
static double trials_ns(const struct gf_sampler *sampler)
{
    double room_ns = TRIAL_GROWTH_NS, spans_ns = 0;
    if (sampler->growths.count > 0) {
        spans_ns = gf_timing_usual_ns(sampler->growths);
        room_ns += gf_timing_frame_ns(sampler) - spans_ns;
    }
    double spare_ns = gf_timing_slack_ns(sampler) - fmax(spans_ns, sampler->peak_excess_ns);
    return fmin(fmax(room_ns * TRIAL_MARGIN, LEAST_TRIAL_NS),
                fmax(spare_ns * SLACK_MARGIN, LEAST_PACED_TRIAL_NS));
}

static bool plan_trials(struct gf_sampler *sampler, enum gf_need need, int64_t funds_ns, int most)
{
    sampler->calls.trials_ns = funds_ns == GF_UNLIMITED_NS ? INFINITY : trials_ns(sampler);
    return sampler->options.with_trials &&
           gf_calls_plan_trials(&sampler->calls, need, (int64_t)((double)funds_ns / COST_MARGIN),
                                most);
}

static enum gf_detail plan_capture(struct gf_sampler *sampler)
{
    gf_calls_review(&sampler->calls);
    sampler->calls.blind_trials = sampler->options.with_trials ? ENOUGH : 0;
    plan_trials(sampler, GF_NEED_ROUTINE, GF_UNLIMITED_NS, INT_MAX);
    return begin_draw_frame(sampler, GF_COVER_EVERY_CALL);
}

/*
 * Trials keep to even frames. One odd frame in two has no tiny call alone, and so shows the whole.
 * The host does not wait for the log, so when that is behind, isolating every call slows it down.
 */
static enum gf_detail plan_every_draw(struct gf_sampler *sampler)
{
    struct gf_calls *calls = &sampler->calls;
    int64_t frame = sampler->frames_by_detail[GF_DETAIL_DRAW];
    if (frame == 0)
        return plan_capture(sampler);
    gf_calls_review(calls);
    if (frame % 2 == 0 && !plan_trials(sampler, GF_NEED_POLISH, GF_UNLIMITED_NS, INT_MAX) &&
        frame % ENOUGH == 0)
        plan_trials(sampler, GF_NEED_ROUTINE, GF_UNLIMITED_NS, 1);
    bool may_pool = sampler->outlook.isolates && calls->floor_ns > 0;
    sampler->is_baseline = may_pool && frame % FEW == 1;
    if (!sampler->is_baseline && (!may_pool || frame < FEW || sampler->outlook.log_is_behind))
        return begin_draw_frame(sampler, GF_COVER_EVERY_CALL);
    gf_calls_begin_frame(calls, GF_COVER_POOLING_TINY,
                         sampler->is_baseline ? 0 : (int)(calls->count / TINY_TURNS));
    return GF_DETAIL_DRAW;
}

/* The gaps vary, or a program that alternates two kinds of frame would show only one. */
static bool may_be_detailed(struct gf_sampler *sampler)
{
    int64_t detailed = sampler->frames - sampler->frames_by_detail[GF_DETAIL_NONE];
    sampler->dice = gf_hash_number(sampler->dice, sampler->frames);
    bool has_had_usual_frame = sampler->spared_frames == 0 || sampler->spared_frames >= FEW;
    return sampler->frames > 0 && sampler->detail == GF_DETAIL_NONE && has_had_usual_frame &&
           (detailed < 2 || sampler->dice % FEW != 0);
}

static int64_t funds_ns(int64_t balance_ns, enum rank rank)
{
    return balance_ns - rank * RESERVE_NS;
}

/* A draw frame comes first, which shows whether the draws have changed, and a pass frame next. */
static void look_again(struct gf_sampler *sampler, int64_t frames)
{
    sampler->looks_due = frames;
    sampler->pass_due_after = sampler->frames_by_detail[GF_DETAIL_DRAW];
}

static void begin_scene(struct gf_sampler *sampler, int64_t now_ns)
{
    sampler->fresh_until_ns = now_ns + FRESH_NS;
    sampler->calls.short_trials = 0;
    sampler->scene_frames = sampler->late_frames = sampler->trials_from = 0;
    sampler->paced_until_ns = 0;
}

static int64_t frames_for_a_scene(const struct gf_sampler *sampler)
{
    return sampler->calls.is_searching ? FEW * ENOUGH : ENOUGH;
}

static bool wants_times(const struct gf_sampler *sampler, int64_t balance_ns)
{
    if (sampler->looks_due > 0)
        return true;
    if (is_fresh(sampler) && sampler->calls.is_searching && sampler->scene_frames < ENOUGH)
        return funds_ns(balance_ns, FIRST_FRAMES) > 0;
    bool is_due = (double)sampler->outlook.now_ns >= sampler->routine_at_ns ||
                  (is_fresh(sampler) && sampler->scene_frames < frames_for_a_scene(sampler));
    return is_due && funds_ns(balance_ns, MORE_FRAMES) > 0;
}

static bool would_risk_deadline(const struct gf_sampler *sampler)
{
    return sampler->calls.keeps_pace &&
           (sampler->frames < sampler->trials_from || gf_timing_slack_ns(sampler) == 0);
}

/* Whether to have a draw frame for the sake of trials. It plans those that the frame is to hold. */
static bool wants_trials(struct gf_sampler *sampler, int64_t balance_ns, bool is_timed_anyway)
{
    static const enum rank ranks[] = {
        [GF_NEED_ROUTINE] = MORE_TRIALS,  [GF_NEED_POLISH] = POLISHING_TRIALS,
        [GF_NEED_MORE] = MORE_TRIALS,     [GF_NEED_FIRST] = FIRST_TRIALS,
        [GF_NEED_URGENT] = URGENT_TRIALS,
    };
    int64_t had = sampler->scene_frames;
    enum gf_need need = sampler->calls.need;
    int64_t funds = funds_ns(balance_ns, ranks[need]);
    sampler->calls.spare_ns =
        sampler->calls.has_untried ? 0 : funds_ns(balance_ns, OPTIONAL_COMPILES);
    if (gf_timing_is_in_hitch(sampler) || (need < GF_NEED_URGENT && would_risk_deadline(sampler)))
        return false;
    if (need == GF_NEED_ROUTINE)
        return is_timed_anyway && had % ENOUGH == 0 && plan_trials(sampler, need, funds, 1);
    /* A trial warms its draw's caches, so some frames go without. So do those of a search, in which
     * light draws could use up the budget before the heavy ones are found. */
    if (is_timed_anyway && (had % ROUND == 0 || (sampler->calls.is_searching && had < FEW)))
        return false;
    /* Each trial risks a deadline, so a frame that has one is not hurried to a finer figure. */
    if ((need == GF_NEED_POLISH && sampler->calls.keeps_pace) ||
        (!sampler->calls.has_news && !is_fresh(sampler)))
        return is_timed_anyway && plan_trials(sampler, need, funds, 1);
    /* Pieces are judged against the time that their draw has in such frames, which drifts. */
    if (need == GF_NEED_POLISH && had % FEW == 0)
        return funds > 0;
    return plan_trials(sampler, need, funds, INT_MAX);
}

static void review(struct gf_sampler *sampler)
{
    struct gf_calls *calls = &sampler->calls;
    double period_ns = sampler->periods.count ? gf_timing_usual_ns(sampler->periods) : 0;
    calls->longest_compile_ns =
        GF_CLAMP(LONGEST_COMPILE_FRAMES * period_ns, LONGEST_COMPILE_NS, BUCKET_NS / 2.0);
    gf_calls_review(calls);
    calls->keeps_pace = gf_timing_review_pace(sampler);
    if (calls->is_other_scene && sampler->scene_frames > FEW) {
        begin_scene(sampler, sampler->outlook.now_ns);
        /* The draw frame that showed it was the first. */
        look_again(sampler, FEW - 1);
        sampler->pass_due_after--;
    }
    calls->is_other_scene = false;
}

/* Most frames of a long run end here, and so never bring the rest of the sampler into cache. */
static bool is_resting(const struct gf_sampler *sampler)
{
    return sampler->calls.is_reviewed && !sampler->calls.has_news && is_routine(sampler) &&
           (double)sampler->outlook.now_ns < sampler->routine_at_ns;
}

static enum gf_detail plan_within_budget(struct gf_sampler *sampler)
{
    if (is_resting(sampler))
        return GF_DETAIL_NONE;
    int64_t balance_ns = gf_budget_balance_ns(sampler->options.budget, sampler->outlook.now_ns);
    sampler->overdraws = balance_ns <= 0 && sampler->looks_due > 0 &&
                         gf_budget_may_overdraw(sampler->options.budget, sampler->outlook.now_ns);
    /* A review that came before the runs' times would learn nothing from them. */
    if (!may_be_detailed(sampler) || (balance_ns <= 0 && !sampler->overdraws) ||
        sampler->calls.awaited_runs > 0)
        return GF_DETAIL_NONE;
    if (!sampler->fresh_until_ns)
        begin_scene(sampler, sampler->outlook.now_ns);
    review(sampler);

    bool is_timed = wants_times(sampler, balance_ns);
    if (sampler->outlook.at_most == GF_DETAIL_PASS)
        return is_timed ? GF_DETAIL_PASS : GF_DETAIL_NONE;
    if (is_timed && sampler->frames_by_detail[GF_DETAIL_DRAW] > sampler->pass_due_after)
        return GF_DETAIL_PASS;
    if (wants_trials(sampler, balance_ns, is_timed) || is_timed)
        return begin_draw_frame(sampler, GF_COVER_SAMPLE);
    return GF_DETAIL_NONE;
}

static enum gf_detail plan(struct gf_sampler *sampler)
{
    struct gf_frame_outlook outlook = sampler->outlook;
    enum gf_detail_setting setting =
        outlook.capture ? GF_DETAIL_SETTING_ALL : sampler->options.detail;
    if (outlook.at_most == GF_DETAIL_NONE || setting == GF_DETAIL_SETTING_OFF)
        return GF_DETAIL_NONE;
    if (setting == GF_DETAIL_SETTING_AUTO)
        return plan_within_budget(sampler);
    if (outlook.at_most == GF_DETAIL_PASS || setting == GF_DETAIL_SETTING_PASS)
        return GF_DETAIL_PASS;
    return outlook.capture ? plan_capture(sampler) : plan_every_draw(sampler);
}

enum gf_detail gf_sampler_begin_frame(struct gf_sampler *sampler, struct gf_frame_outlook outlook)
{
    sampler->outlook = outlook;
    sampler->is_baseline = false;
    sampler->calls.blind_trials = 0;
    sampler->calls.spare_ns = GF_UNLIMITED_NS;
    sampler->calls.isolates = outlook.isolates && sampler->options.detail == GF_DETAIL_SETTING_AUTO;
    sampler->detail = plan(sampler);
    sampler->is_baseline |= sampler->detail == GF_DETAIL_NONE;
    if (sampler->detail == GF_DETAIL_PASS) {
        sampler->passes_ns = 0;
        sampler->pass_due_after = sampler->frames_by_detail[GF_DETAIL_DRAW] + ROUND - 2;
    }
    if (sampler->detail != GF_DETAIL_NONE && sampler->detail == outlook.at_most) {
        sampler->scene_frames++;
        sampler->looks_due -= sampler->looks_due > 0;
    }
    sampler->frames++;
    sampler->frames_by_detail[sampler->detail]++;
    return sampler->detail;
}

static void delay_watch(struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    double fraction = WATCH_SHARE * sampler->options.budget->fraction;
    sampler->watch_at_ns =
        fmax(sampler->watch_at_ns, (double)costs.now_ns) + (double)costs.own_ns / fraction;
}

bool gf_sampler_watches_next(struct gf_sampler *sampler)
{
    int64_t next = sampler->frames;
    if (sampler->is_watched && next >= sampler->watch_from + WATCHED_FRAMES)
        sampler->watch_from = next + GF_MIN(next, LONGEST_WATCH_GAP);
    else if (!sampler->is_watched &&
             (next < FEW || (double)sampler->outlook.now_ns < sampler->watch_at_ns))
        sampler->watch_from = GF_MAX(sampler->watch_from, next + 1);
    return sampler->is_watched =
               next >= sampler->watch_from && sampler->options.detail != GF_DETAIL_SETTING_OFF;
}

/* In what never varies, any change may be news. One draw frame tells. */
static void follow(struct gf_sampler *sampler, struct gf_constancy *constancy, int64_t value,
                   int64_t now_ns)
{
    if (value == constancy->value)
        return;
    if (now_ns - constancy->since_ns > STEADY_DRAWS_NS && sampler->looks_due == 0)
        look_again(sampler, 1);
    *constancy = (struct gf_constancy){value, now_ns};
}

/* A change of time alone may be the machine's, so it gets only a look. */
static void follow_scene(struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    struct gf_cued_frame frame = {costs.draws, (double)costs.active_ns, (double)costs.wall_ns,
                                  sampler->detail != GF_DETAIL_NONE};
    if (costs.ends_start_up)
        sampler->cues = (struct gf_scene_cues){0};
    bool is_set_up = costs.ends_start_up || sampler->frames == 1;
    struct gf_scene_change change =
        is_set_up ? (struct gf_scene_change){0} : gf_scene_cues_add(&sampler->cues, frame);
    if (change.has_other_draws || costs.ends_start_up)
        begin_scene(sampler, costs.now_ns);
    if (change.frames || costs.ends_start_up)
        look_again(sampler, FEW);
    follow(sampler, &sampler->draws, costs.draws, costs.now_ns);
    follow(sampler, &sampler->signature, costs.signature, costs.now_ns);
    if (!is_set_up)
        gf_timing_follow_pace(sampler, costs);
}

/*
 * Plain frames show when the calls or their time change, so the same frame over and over needs few
 * draw frames. Not so at a pace, where a pause hides the GPU's time.
 */
static double least_routine_gap_ns(const struct gf_sampler *sampler, int64_t now_ns)
{
    const struct gf_calls *calls = &sampler->calls;
    double gap_ns = LEAST_ROUTINE_REFILL_NS / sampler->options.budget->fraction;
    if (calls->need != GF_NEED_ROUTINE || calls->keeps_pace ||
        sampler->scene_frames < frames_for_a_scene(sampler))
        return gap_ns;
    int64_t age_ns = now_ns - GF_MAX(sampler->draws.since_ns, sampler->signature.since_ns);
    return GF_CLAMP(SAMENESS_SHARE * (double)age_ns, gap_ns, MOST_ROUTINE_GAPS * gap_ns);
}

/* First trials are news, so one that compiles does not put the next routine frame off. */
static void pay_for_detail(struct gf_sampler *sampler, struct gf_frame_costs costs,
                           int64_t spans_ns)
{
    struct gf_budget *budget = sampler->options.budget;
    double routine_ns = gf_budget_spend(budget, spans_ns);
    double payback_ns = routine_ns + gf_budget_spend(budget, costs.trial_ns);
    if (sampler->overdraws)
        gf_budget_note_overdraft(budget, costs.now_ns, payback_ns);
    else if (is_fresh(sampler))
        gf_budget_spend(budget, COOLING_NS);
    if (!sampler->calls.has_news)
        routine_ns = payback_ns;
    double least_ns =
        sampler->detail == GF_DETAIL_DRAW ? least_routine_gap_ns(sampler, costs.now_ns) : 0;
    sampler->routine_at_ns = (double)costs.now_ns + fmax(routine_ns / ROUTINE_SHARE, least_ns);
}

int64_t gf_sampler_end_frame(struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    struct gf_budget *budget = sampler->options.budget;
    int64_t isolation_ns = gf_timing_isolation_ns(sampler, costs);
    int64_t spans_ns = costs.own_ns + isolation_ns;
    int64_t overhead_ns = spans_ns + costs.trial_ns;
    follow_scene(sampler, costs);
    if (sampler->detail == GF_DETAIL_NONE) {
        gf_budget_spend_upkeep(budget, overhead_ns);
        if (sampler->is_watched)
            delay_watch(sampler, costs);
        gf_timing_add_plain_frame(sampler, costs);
        return overhead_ns;
    }

    /* A compile is far longer, and comes once. */
    if (costs.trial_ns && overhead_ns < VARIANT_COMPILE_NS &&
        gf_timing_was_made_late(sampler, costs, overhead_ns))
        sampler->trials_from = sampler->frames + PENALTY_FRAMES * ++sampler->late_frames;
    gf_timing_add_detail_frame(sampler, costs, isolation_ns);
    if (sampler->options.detail == GF_DETAIL_SETTING_AUTO)
        pay_for_detail(sampler, costs, GF_MAX(spans_ns, costs.spans * LINE_NS));
    return overhead_ns;
}
