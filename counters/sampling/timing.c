#include "counters/sampling/timing.h"

#include <math.h>

#include "util/median.h"

static void remember(struct gf_recent_times *recent, double time_ns)
{
    recent->times_ns[recent->count++ % GF_COUNT(recent->times_ns)] = time_ns;
}

/* The latest has age 1. It is 0 if there were fewer. */
static double past_ns(const struct gf_recent_times *recent, size_t age)
{
    return recent->count < age
               ? 0
               : recent->times_ns[(recent->count - age) % GF_COUNT(recent->times_ns)];
}

double gf_timing_usual_ns(struct gf_recent_times recent)
{
    /* Of two, the first is likely to hold compiles. */
    if (recent.count == 2)
        return GF_MIN(recent.times_ns[0], recent.times_ns[1]);
    return gf_median(recent.times_ns, GF_MIN(recent.count, GF_COUNT(recent.times_ns)));
}

/* The GPU's work on a frame. Isolation swells the first figure, and the second may be stale. */
static double gpu_frame_ns(const struct gf_sampler *sampler)
{
    return GF_MIN(sampler->calls.guess_ns, sampler->passes_ns);
}

/* Frames that follow a detail frame find the GPU idle, and may take no time at all. */
static bool was_spared_its_wait(const struct gf_sampler *sampler, double frame_ns)
{
    return frame_ns < gpu_frame_ns(sampler) / FEW;
}

double gf_timing_frame_ns(const struct gf_sampler *sampler)
{
    double frame_ns = gf_timing_usual_ns(sampler->baselines);
    return was_spared_its_wait(sampler, frame_ns) ? gpu_frame_ns(sampler) : frame_ns;
}

/*
 * A cost found by comparing frames can be lost in their noise, but a tiny draw's time cannot. And
 * what a frame grows by far beyond its calls' own times is lost overlap, however few its spans are.
 */
double gf_timing_span_ns(const struct gf_sampler *sampler)
{
    double cost_ns =
        sampler->span_costs.count > 1 ? gf_timing_usual_ns(sampler->span_costs) : FIRST_SPAN_NS;
    if (sampler->calls.usual_alone_ns > 0)
        cost_ns =
            fmin(cost_ns, 2 * sampler->calls.usual_alone_ns + sampler->span_cpu_ns + FIRST_SPAN_NS);
    return GF_MAX(cost_ns, sampler->outlook.isolates ? sampler->calls.floor_ns : 1);
}

/* A wait for GPU work that has grown looks like time to spare, but not in an isolated frame. */
static double time_to_spare_ns(const struct gf_sampler *sampler)
{
    bool has_passes = sampler->outlook.isolates && sampler->passes_ns > 0;
    double gpu_ns = has_passes ? gpu_frame_ns(sampler) : sampler->calls.guess_ns;
    double spare_ns = sampler->pauses.count ? gf_timing_usual_ns(sampler->pauses) - gpu_ns : 0;
    double least_ns = PACED_SHARE * gf_timing_usual_ns(sampler->periods);
    /* Spans have used up some of it there. */
    bool rests = !sampler->rests.count ||
                 fmax(past_ns(&sampler->rests, 1), past_ns(&sampler->rests, 2)) > least_ns / 2;
    return rests && spare_ns > least_ns ? spare_ns : 0;
}

/* A slow spell leaves no time to spare, and would pass for the end of the deadlines. */
bool gf_timing_review_pace(struct gf_sampler *sampler)
{
    if (time_to_spare_ns(sampler) > 0)
        sampler->paced_until_ns = sampler->outlook.now_ns + PACE_MEMORY_NS;
    return sampler->outlook.now_ns < sampler->paced_until_ns;
}

double gf_timing_slack_ns(const struct gf_sampler *sampler)
{
    double spare_ns = time_to_spare_ns(sampler);
    return spare_ns > 0 || sampler->outlook.now_ns < sampler->paced_until_ns ? spare_ns : INFINITY;
}

/* A trial is cut to its draw's usual time. In a hitch, that may be a hundredth of the truth. */
bool gf_timing_is_in_hitch(const struct gf_sampler *sampler)
{
    return past_ns(&sampler->baselines, 1) >
           HITCH_FACTOR * gf_timing_frame_ns(sampler) + LEAST_GROWTH_NS;
}

/* How long the frame was active, apart from the library's code and trials. */
static double host_ns(struct gf_frame_costs costs)
{
    return (double)(costs.active_ns - costs.own_ns - costs.trial_ns);
}

static double excess_ns(const struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    return host_ns(costs) - gf_timing_frame_ns(sampler);
}

/*
 * The price of isolation shows only against other frames, and cannot be more than the waits. Beyond
 * what it usually is, it can be the CPU's work, which no longer overlaps the GPU's, and a floor for
 * each span. A longer frame holds a stutter of the host's own, and is charged what is usual.
 */
int64_t gf_timing_isolation_ns(const struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    if (sampler->is_baseline || sampler->baselines.count == 0)
        return 0;
    double over_ns = excess_ns(sampler, costs);
    double added_ns = GF_CLAMP(over_ns, 0, (double)costs.waited_ns);
    if (sampler->excesses.count <= FEW)
        return (int64_t)added_ns;
    double usual_ns = gf_timing_usual_ns(sampler->excesses);
    double unwaited_ns = (double)(costs.active_ns - costs.trial_ns - costs.waited_ns);
    double most_ns = usual_ns + fmin(unwaited_ns, gf_timing_frame_ns(sampler)) +
                     FEW * costs.spans * gf_timing_span_ns(sampler);
    return (int64_t)(over_ns > most_ns ? fmin(added_ns, usual_ns) : added_ns);
}

bool gf_timing_was_made_late(const struct gf_sampler *sampler, struct gf_frame_costs costs,
                             int64_t overhead_ns)
{
    double slack_ns = gf_timing_slack_ns(sampler);
    double left_ns = slack_ns - excess_ns(sampler, costs) - (double)costs.own_ns;
    return (double)overhead_ns > slack_ns || (left_ns >= 0 && (double)costs.trial_ns > left_ns);
}

/* A detail frame also waits for the frames in flight, which the next ones then need not. */
static void refund_overlap(struct gf_sampler *sampler, int64_t active_ns)
{
    int64_t spared_ns = GF_MIN((int64_t)gpu_frame_ns(sampler) - active_ns, sampler->refundable_ns);
    sampler->refundable_ns -= spared_ns;
    gf_budget_spend(sampler->options.budget, -spared_ns);
}

/* In a detail frame. A driver may wait within the host's call too, which its span then shows. */
static double gpu_wait_ns(const struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    double spans_ns =
        sampler->detail == GF_DETAIL_PASS ? sampler->passes_ns : sampler->calls.timed_ns;
    return fmax((double)costs.waited_ns, sampler->outlook.isolates ? spans_ns : 0);
}

void gf_timing_follow_pace(struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    double paused_ns = (double)(costs.wall_ns - costs.cpu_ns);
    if (sampler->detail == GF_DETAIL_NONE)
        remember(&sampler->periods, (double)costs.wall_ns);
    if (costs.cpu_ns == GF_ABSENT || costs.trial_ns)
        return;
    if (sampler->detail == GF_DETAIL_NONE)
        remember(&sampler->pauses, paused_ns);
    else
        remember(&sampler->rests, paused_ns - gpu_wait_ns(sampler, costs));
}

void gf_timing_add_plain_frame(struct gf_sampler *sampler, struct gf_frame_costs costs)
{
    remember(&sampler->baselines, host_ns(costs));
    bool was_spared = was_spared_its_wait(sampler, (double)costs.active_ns);
    sampler->spared_frames = was_spared ? sampler->spared_frames + 1 : 0;
    if (was_spared && sampler->options.detail == GF_DETAIL_SETTING_AUTO)
        refund_overlap(sampler, costs.active_ns);
}

void gf_timing_add_detail_frame(struct gf_sampler *sampler, struct gf_frame_costs costs,
                                int64_t isolation_ns)
{
    int64_t spans_ns = costs.own_ns + isolation_ns;
    if (sampler->is_baseline)
        remember(&sampler->baselines, host_ns(costs));
    sampler->refundable_ns = isolation_ns;
    remember(&sampler->excesses, fmax(excess_ns(sampler, costs), 0));
    /* No trial could have kept a frame with a real stutter on time. */
    double slack_ns = gf_timing_slack_ns(sampler);
    double peak_ns = fmin(past_ns(&sampler->excesses, 1), slack_ns);
    sampler->peak_excess_ns =
        isfinite(slack_ns) ? fmax(peak_ns, PEAK_DECAY * sampler->peak_excess_ns) : 0;
    if (sampler->detail == GF_DETAIL_DRAW && costs.spans > 0 && sampler->baselines.count > 1) {
        remember(&sampler->growths, (double)spans_ns);
        sampler->span_cpu_ns = (double)costs.own_ns / costs.spans;
        if (costs.trial_ns == 0)
            remember(&sampler->span_costs, (double)spans_ns / costs.spans);
    }
}
