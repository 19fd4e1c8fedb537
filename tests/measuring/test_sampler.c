/* The sampler, by simulation: a workload goes in, and its cost and coverage come out. */
#include <stdlib.h>

#include "counters/sampling/sampler.h"
#include "tests/output/seeded.h"

#define MS GF_NS_PER_MS
#define US GF_NS_PER_US
#define MAX_DRAWS 50000
#define CROWD_DRAWS 4000
#define TRIALS_TO_SETTLE 6
#define NOISY 0.05
#define FRACTION 0.03
/* What the manual promises: a bucket of one second, and a quarter added to each cost. */
#define BUCKET_NS (1.0 * GF_NS_PER_S)
#define MARGIN 1.25

/* A frame of equal draws on a tiler, one of which may be heavier. */
struct workload {
    int draws;
    int64_t draw_ns;
    int heavy_at;
    int64_t heavy_ns;
    int64_t span_ns; /* what isolating a span adds */
    int first_key;
    int64_t period_ns; /* it sleeps for the rest of this */
    int64_t compile_ns;
    int64_t overlap_ns;                   /* of CPU and GPU, which any detail frame loses */
    int64_t second_ns, second_compile_ns; /* what the second draw has beyond the others */
    bool sizes_vary;                      /* so that no two frames have the same signature */
};

struct simulation {
    struct gf_sampler *sampler;
    struct workload workload;
    int64_t hitch_ns; /* in the second draw's first sample */
    bool waits_in_calls;
    int renamed;        /* how far the keys of all but the heavy draw have moved on */
    double least_doubt; /* that its trials leave, however many */
    int64_t stutter_ns; /* of the host's own, in the next draw frame */

    int64_t added_ns, reported_ns;
    int64_t last_reported_ns;
    int64_t frames[GF_DETAIL_DRAW + 1];
    int64_t detail_pairs;   /* detail frames that followed another */
    int64_t most_growth_ns; /* of a frame without a trial */
    int64_t occurrences;    /* that the heavy draw's lines stand for */
    int64_t refusals, restarts, late_frames, paced_trials;
    int64_t variant_ns;  /* that the next trial compiles for */
    int64_t tried_as_ns; /* the time that the last trial took its draw to have */
    int early_spares;    /* trials that had time to spare while the last draw had had none */
    int samples[MAX_DRAWS], trials[MAX_DRAWS];
    enum gf_detail last_detail;

    struct gf_frame_costs costs;
    struct gf_ticket open_ticket;
    uint32_t open_stands_for;
    int64_t open_ns; /* negative if no span is open */
};

static struct gf_budget budget;
static int64_t now_ns;
static struct simulation simulations[2];

static struct simulation *start_context(int which, struct workload workload)
{
    struct simulation *simulation = &simulations[which];
    gf_sampler_destroy(simulation->sampler);
    *simulation = (struct simulation){.workload = workload};
    simulation->sampler =
        gf_sampler_create((struct gf_sampler_options){.budget = &budget, .with_trials = true});
    return simulation;
}

static struct simulation *start(double fraction, struct workload workload)
{
    budget = (struct gf_budget){.fraction = fraction};
    now_ns = GF_NS_PER_S;
    return start_context(0, workload);
}

static int64_t draw_ns(const struct workload *workload, int draw)
{
    return workload->draw_ns + (draw == workload->heavy_at ? workload->heavy_ns : 0) +
           (draw == 1 ? workload->second_ns : 0);
}

static int64_t bare_ns(const struct workload *workload)
{
    return workload->draws * workload->draw_ns + workload->heavy_ns + workload->second_ns;
}

static void close_span(struct simulation *simulation)
{
    if (simulation->open_ns < 0)
        return;
    int64_t gpu_ns = simulation->open_ns + simulation->workload.span_ns;
    gf_sampler_add_time(simulation->sampler, simulation->open_ticket, gpu_ns);
    simulation->costs.waited_ns += simulation->waits_in_calls ? 0 : gpu_ns;
    simulation->costs.spans++;
    simulation->occurrences += simulation->open_stands_for;
    simulation->open_stands_for = 0;
    simulation->open_ns = -1;
}

static void play_draw(struct simulation *simulation, int draw)
{
    int name = simulation->workload.first_key + draw;
    if (simulation->renamed && draw != simulation->workload.heavy_at)
        name = MAX_DRAWS + simulation->renamed + draw;
    uint64_t key = gf_hash_number(~GF_HASH_SEED, name);
    int64_t work_ns = draw_ns(&simulation->workload, draw);
    if (draw == 1 && !simulation->samples[draw])
        work_ns += simulation->hitch_ns;
    struct gf_decision decision =
        gf_sampler_decide(simulation->sampler, key, false, simulation->open_ns >= 0);
    if (decision.treatment != GF_JOIN_RUN) {
        close_span(simulation);
        simulation->open_ns = 0;
    }
    if (decision.trial_ns) {
        int64_t cost_ns = decision.trial_ns + simulation->variant_ns;
        simulation->variant_ns = 0;
        simulation->tried_as_ns = decision.usual_ns;
        simulation->paced_trials += decision.keeps_pace;
        simulation->early_spares +=
            decision.spare_ns > 0 && !simulation->trials[simulation->workload.draws - 1];
        simulation->restarts += decision.is_untried && simulation->trials[draw];
        simulation->trials[draw]++;
        simulation->costs.trial_ns += cost_ns;
        bool is_settled = simulation->trials[draw] >= TRIALS_TO_SETTLE;
        gf_sampler_add_trial(simulation->sampler, key, cost_ns,
                             is_settled ? simulation->least_doubt : NOISY);
    }
    simulation->open_ticket = decision.ticket;
    simulation->open_ns += work_ns;
    simulation->open_stands_for =
        draw == simulation->workload.heavy_at && decision.ticket.key ? decision.stands_for : 0;
    if (decision.treatment == GF_MEASURE_ALONE) {
        const struct workload *workload = &simulation->workload;
        gf_sampler_set_compile_ns(simulation->sampler, key,
                                  workload->compile_ns +
                                      (draw == 1 ? workload->second_compile_ns : 0));
        simulation->samples[draw]++;
        simulation->refusals += decision.is_too_dear;
        close_span(simulation);
    }
}

static enum gf_detail play_frame(struct simulation *simulation)
{
    const struct workload *workload = &simulation->workload;
    struct gf_frame_costs *costs = &simulation->costs;
    enum gf_detail detail = gf_sampler_begin_frame(
        simulation->sampler, (struct gf_frame_outlook){now_ns, GF_DETAIL_DRAW, .isolates = true});
    *costs = (struct gf_frame_costs){0};
    simulation->open_ticket = (struct gf_ticket){0};
    simulation->open_ns = detail == GF_DETAIL_PASS ? bare_ns(workload) : -1;
    for (int draw = 0; detail == GF_DETAIL_DRAW && draw < workload->draws; draw++)
        play_draw(simulation, draw);
    close_span(simulation);

    int64_t growth_ns = costs->spans * workload->span_ns + (detail ? workload->overlap_ns : 0);
    int64_t stutter_ns = detail == GF_DETAIL_DRAW ? simulation->stutter_ns : 0;
    costs->waited_ns += stutter_ns;
    costs->active_ns = bare_ns(workload) + growth_ns + costs->trial_ns + stutter_ns;
    costs->wall_ns = GF_MAX(costs->active_ns, workload->period_ns);
    costs->draws = workload->draws;
    costs->signature = workload->first_key + simulation->renamed +
                       (workload->sizes_vary ? simulation->frames[GF_DETAIL_NONE] : 0);
    costs->now_ns = now_ns += costs->wall_ns;
    simulation->late_frames += costs->active_ns > workload->period_ns;
    simulation->last_reported_ns = gf_sampler_end_frame(simulation->sampler, *costs);

    simulation->reported_ns += simulation->last_reported_ns;
    simulation->added_ns += growth_ns + costs->trial_ns;
    if (!costs->trial_ns)
        simulation->most_growth_ns = GF_MAX(simulation->most_growth_ns, growth_ns);
    simulation->detail_pairs += detail && simulation->last_detail;
    simulation->frames[detail]++;
    return simulation->last_detail = detail;
}

/* Returns the part of that time that measuring added. */
static double play(struct simulation *simulation, double seconds)
{
    int64_t start_ns = now_ns, added_before_ns = simulation->added_ns;
    while ((double)(now_ns - start_ns) < seconds * GF_NS_PER_S)
        play_frame(simulation);
    return (double)(simulation->added_ns - added_before_ns) / (double)(now_ns - start_ns);
}

static void play_to_draw_frame(struct simulation *simulation)
{
    while (play_frame(simulation) != GF_DETAIL_DRAW)
        continue;
}

static struct workload random_workload(void)
{
    int draws = 1 << random_below(12);
    int64_t frame_ns = (2 + random_below(60)) * MS, heavy_ns = frame_ns * random_below(9) / 10;
    return (struct workload){draws, (frame_ns - heavy_ns) / draws, (int)random_below(draws),
                             heavy_ns, (10 + random_below(300)) * US};
}

static void no_workload_costs_more_than_the_bucket_and_its_refill(void **state)
{
    (void)state;
    for (int i = 0; i < 60; i++) {
        double fraction = (double[]){0, 0.005, FRACTION, 0.25}[i % 4];
        struct simulation *simulation = start(fraction, random_workload());
        play(simulation, 20);
        double last_frame_ns = (double)bare_ns(&simulation->workload);
        assert_in_range(simulation->added_ns, 1,
                        (BUCKET_NS + fraction * 20 * GF_NS_PER_S) / MARGIN + last_frame_ns);
        assert_int_equal(simulation->reported_ns, simulation->added_ns);
        assert_int_equal(simulation->detail_pairs, 0);
    }
}

static void
after_ten_seconds_a_scene_costs_an_eighth_of_the_budget_and_is_still_measured(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){6, 4 * MS, .span_ns = MS, .sizes_vary = true});
    play(simulation, 10);
    assert_true(play(simulation, 20) < 0.006);
    assert_float_equal(play(simulation, 600), FRACTION / MARGIN / 8, 0.0005);
}

static void a_settled_scene_of_quick_frames_has_one_small_draw_frame_a_second(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2000, US, .span_ns = 50 * US, .sizes_vary = true});
    play(simulation, 10);
    int64_t frames = simulation->frames[GF_DETAIL_DRAW];
    assert_true(play(simulation, 100) < 0.0015);
    assert_in_range(simulation->frames[GF_DETAIL_DRAW] - frames, 90, 100);
}

static void the_same_frame_over_and_over_has_fewer_unless_it_keeps_a_pace(void **state)
{
    (void)state;
    for (int is_paced = 0; is_paced <= 1; is_paced++) {
        struct simulation *simulation =
            start(FRACTION,
                  (struct workload){2000, US, .span_ns = 50 * US, .period_ns = 8 * MS * is_paced});
        play(simulation, 12);
        int64_t frames = simulation->frames[GF_DETAIL_DRAW];
        play(simulation, 99);
        assert_float_equal(simulation->frames[GF_DETAIL_DRAW] - frames, is_paced ? 95 : 33, 4);
    }
}

static void a_crowd_has_fewer_too_though_most_of_its_draws_have_yet_to_be_alone(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2000, US, .span_ns = 150 * US});
    play(simulation, 12);
    int64_t frames = simulation->frames[GF_DETAIL_DRAW];
    play(simulation, 99);
    assert_int_equal(simulation->samples[1500], 0);
    assert_float_equal(simulation->frames[GF_DETAIL_DRAW] - frames, 33, 4);
}

static void begin_scene(struct simulation *simulation, struct workload workload)
{
    simulation->workload = workload;
    memset(simulation->samples, 0, sizeof(simulation->samples));
    memset(simulation->trials, 0, sizeof(simulation->trials));
}

static void a_late_scene_is_measured_and_tried_at_once(void **state)
{
    static const struct {
        struct workload workload;
        double seconds;
    } scenes[] = {
        {{60, 100 * US, 3, 10 * MS, 100 * US, .first_key = 100}, 0.5}, /* more draws */
        {{12, MS, 3, 30 * MS, 100 * US}, 1.5},                         /* a longer frame */
        {{12, MS, 3, 12 * MS, 100 * US, .first_key = 100}, 0.5},       /* other calls */
    };
    (void)state;
    for (size_t i = 0; i < GF_COUNT(scenes); i++) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){12, 2 * MS, .span_ns = 100 * US});
        play(simulation, 2400);
        begin_scene(simulation, scenes[i].workload);
        play(simulation, scenes[i].seconds);
        assert_true(simulation->samples[3] >= 4 && simulation->trials[3] >= 2);
    }
}

static void a_small_change_in_a_steady_number_of_draws_gets_a_look_from_the_reserve(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){12, 2 * MS, .span_ns = 100 * US});
    play(simulation, 60);
    gf_budget_spend(&budget, 600 * MS);
    begin_scene(simulation, (struct workload){10, MS, 3, 14 * MS, 100 * US, .first_key = 100});
    play(simulation, 0.75);
    assert_true(simulation->samples[3] >= 3 && simulation->trials[3] >= 1);
}

static void a_number_of_draws_that_keeps_changing_costs_no_more(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){6, 4 * MS, .span_ns = MS});
    play(simulation, 30);
    double cost = 0;
    for (int second = 0; second < 300; second++) {
        simulation->workload.draws = 5 + second % 2;
        cost += play(simulation, 1) / 300;
    }
    assert_float_equal(cost, FRACTION / MARGIN / 8, 0.0005);
}

static void a_draw_is_tried_afresh_when_its_time_has_changed_for_good(void **state)
{
    (void)state;
    for (int unlike_frames = 1; unlike_frames <= 4; unlike_frames++) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){12, 2 * MS, 3, 4 * MS, 100 * US});
        play(simulation, 60);
        simulation->restarts = 0;
        simulation->workload.heavy_ns = 0;
        for (int i = 0; i < unlike_frames; i++)
            play_to_draw_frame(simulation);
        simulation->workload.heavy_ns = 4 * MS;
        play_to_draw_frame(simulation);
        assert_int_equal(simulation->restarts, unlike_frames >= 3);
    }
}

static void scenes_that_want_more_than_there_is_leave_a_reserve(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){0});
    for (int scene = 0; scene < 5; scene++) {
        begin_scene(simulation,
                    (struct workload){scene % 2 ? 15 : 50, MS, 3, 15 * MS, 100 * US, 100 * scene});
        play(simulation, 1.5);
        assert_true(simulation->samples[3] >= 4 && simulation->trials[3] >= 2);
        play(simulation, 8.5);
    }
}

static void short_scenes_leave_enough_for_a_first_trial_of_a_minor_draw(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){0});
    for (int scene = 0; scene < 12; scene++) {
        begin_scene(simulation, (struct workload){scene % 2 ? 400 : 4, scene % 2 ? 50 * US : 2 * MS,
                                                  0, scene % 2 ? 0 : 20 * MS, 300 * US,
                                                  1000 * scene, .compile_ns = 40 * MS});
        play(simulation, 4);
        assert_true(scene % 2 || simulation->trials[3] > 0);
    }
}

static void endless_new_scenes_also_pay_for_the_frames_that_they_cool(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){0});
    simulation->least_doubt = NOISY;
    for (int scene = 0; scene < 450; scene++) {
        begin_scene(simulation, (struct workload){scene % 2 ? 1 : 8, scene % 2 ? 2 * MS : 250 * US,
                                                  .span_ns = 20 * US, .first_key = 10 * scene});
        play(simulation, 2);
    }
    int64_t detail_frames = simulation->frames[GF_DETAIL_PASS] + simulation->frames[GF_DETAIL_DRAW];
    double paid_ns = MARGIN * (double)simulation->added_ns + (double)(detail_frames * MS);
    assert_in_range(paid_ns, 0.9 * FRACTION * 900e9, FRACTION * 900e9 + BUCKET_NS);
}

static void trials_that_disagree_go_on_but_leave_most_of_the_bucket(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2, 3 * MS, .span_ns = 100 * US});
    simulation->least_doubt = NOISY;
    play(simulation, 3);
    assert_in_range(simulation->trials[0], 16, 64);
    assert_true((double)gf_budget_balance_ns(&budget, now_ns) > 0.6 * BUCKET_NS);
    play(simulation, 600);
    assert_true(simulation->trials[0] >= 64);
}

static int draws_tried(const struct simulation *simulation)
{
    int count = 0;
    for (int draw = 0; draw < simulation->workload.draws; draw++)
        count += simulation->trials[draw] > 0;
    return count;
}

static void short_draws_get_one_trial_each_unless_it_could_make_a_stutter(void **state)
{
    static const struct {
        struct workload workload;
        int tried;
    } cases[] = {
        {{50, 100 * US, 0, 8 * MS, 20 * US}, 50},
        {{50, 100 * US, 0, 8 * MS, 20 * US, .period_ns = 33 * MS}, 1},
        {{50, 100 * US, 0, 8 * MS, 20 * US, .compile_ns = 100 * MS}, 1},
        {{50, 10 * US, 0, 8 * MS, 20 * US}, 1},
        {{500, 100 * US, 0, 8 * MS, 20 * US}, 1}, /* Their time could all be floor. */
    };
    (void)state;
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        struct simulation *simulation = start(FRACTION, cases[i].workload);
        play(simulation, 5);
        assert_int_equal(draws_tried(simulation), cases[i].tried);
        assert_true(simulation->trials[0] >= TRIALS_TO_SETTLE);
        assert_int_equal(simulation->trials[49], cases[i].tried > 1);
    }
}

static void short_draws_are_tried_late_and_from_a_low_bucket(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){50, 100 * US, 0, 8 * MS, 20 * US});
    play_frame(simulation);
    gf_budget_spend(&budget, 650 * MS);
    play(simulation, 6);
    assert_in_range(draws_tried(simulation), 1, 40);
    play(simulation, 14);
    assert_int_equal(draws_tried(simulation), 50);
}

static void no_end_of_short_draws_does_not_keep_a_scene_from_its_routine(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){60, 100 * US, 0, 8 * MS, 20 * US});
    double cost = 0;
    for (int second = 0; second < 120; second++) {
        simulation->renamed += 10;
        double part = play(simulation, 1);
        cost += second < 60 ? 0 : part / 60;
    }
    assert_true(cost < FRACTION / MARGIN / 6);
}

static void a_minor_draw_whose_time_keeps_changing_is_not_news(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){4, MS / 2, 0, 20 * MS, 100 * US});
    int64_t last_ns = 0;
    play(simulation, 30);
    for (int turn = 0; turn < 20; turn++) {
        simulation->workload.second_ns = turn % 2 ? 0 : 2 * MS;
        for (int64_t until_ns = now_ns + 30 * GF_NS_PER_S; now_ns < until_ns;) {
            play_to_draw_frame(simulation);
            assert_true(now_ns - last_ns >= GF_NS_PER_S);
            last_ns = now_ns;
        }
    }
    assert_true(simulation->restarts >= 10);
}

static void a_major_draw_whose_trials_disagree_gets_more_before_minor_ones_do(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){12, MS, 0, 11 * MS, 100 * US});
    simulation->least_doubt = NOISY;
    play(simulation, 6);
    assert_int_equal(simulation->trials[0], 16);
    for (int draw = 1; draw < 12; draw++)
        assert_in_range(simulation->trials[draw], 1, 8);
}

static void trials_that_disagree_go_on_more_slowly_where_there_are_deadlines(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){1, 8 * MS, .span_ns = 100 * US, .period_ns = 16667 * US});
    simulation->least_doubt = NOISY;
    play(simulation, 6);
    assert_in_range(simulation->trials[0], 8, 20);
}

static void a_fair_figure_is_not_polished_where_there_are_deadlines(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){1, 8 * MS, .span_ns = 100 * US, .period_ns = 16667 * US});
    simulation->least_doubt = 0.02;
    play(simulation, 30);
    assert_in_range(simulation->trials[0], 8, 12);
}

static void a_debt_hides_no_scene_and_is_still_paid_back(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){4, MS, .span_ns = 100 * US});
    play(simulation, 1);
    gf_budget_spend(&budget, GF_NS_PER_S);
    for (int scene = 0; scene < 40; scene++) {
        begin_scene(simulation, (struct workload){scene % 2 ? 2 : 12, MS, .span_ns = 100 * US});
        play(simulation, 1.5);
        assert_true(simulation->samples[0] >= 4);
    }
    assert_true(gf_budget_balance_ns(&budget, now_ns) > 0);
}

static void a_frame_with_time_to_spare_is_not_made_late(void **state)
{
    (void)state;
    for (int draws = 1; draws < 3000; draws *= 3) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){draws, 4 * MS / draws, 0, 4 * MS, 100 * US,
                                              .period_ns = 16667 * US});
        play(simulation, 60);
        assert_int_equal(simulation->late_frames, 0);
        assert_true(simulation->trials[0] >= TRIALS_TO_SETTLE);
    }
}

static void a_frame_that_is_now_and_then_slow_is_not_made_late(void **state)
{
    /* A slow draw after the trial leaves room for the shortest one, and one before it for none. */
    static const struct {
        int tried_draw;
        int64_t slow_ns;
    } cases[] = {{0, 10 * MS}, {2, 12 * MS}};
    (void)state;
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){3, 10 * US, cases[i].tried_draw, 4 * MS, 20 * US,
                                              .period_ns = 16667 * US});
        simulation->least_doubt = NOISY;
        for (int frame = 0; frame < 6000; frame++) {
            simulation->workload.second_ns = frame % 7 == 1 ? cases[i].slow_ns : 0;
            play_frame(simulation);
        }
        assert_int_equal(simulation->late_frames, 0);
        assert_true(simulation->trials[cases[i].tried_draw] >= 16);
    }
}

static void trials_that_tip_slow_frames_over_come_to_be_rarer_than_one_in_a_thousand(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2, 10 * US, 0, 8 * MS, 20 * US, .period_ns = 16667 * US});
    simulation->least_doubt = NOISY;
    for (int frame = 0; frame < 6000; frame++) {
        simulation->stutter_ns = frame > 100 && frame % 3 == 0 ? 8 * MS : 0;
        play_frame(simulation);
    }
    assert_in_range(simulation->late_frames, 1, 3);
}

static void a_slow_spell_is_not_taken_for_the_end_of_a_pace(void **state)
{
    (void)state;
    struct simulation *simulation = start(
        FRACTION, (struct workload){2, 10 * US, 0, 11 * MS, 20 * US, .period_ns = 16667 * US});
    simulation->least_doubt = NOISY;
    for (int frame = 0; frame < 2000; frame++) {
        simulation->workload.heavy_ns = frame % 100 < 70 ? 11 * MS : 14 * MS;
        play_frame(simulation);
    }
    assert_int_equal(simulation->late_frames, 0);
    assert_true(simulation->trials[0] >= 16);

    int trials = simulation->trials[0];
    simulation->workload.period_ns = 0;
    play(simulation, 5);
    assert_true(simulation->trials[0] > trials);
}

static void an_urgent_trial_in_a_slow_spell_is_a_short_one(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2, 10 * US, 0, 3 * MS, 20 * US, .period_ns = 16667 * US,
                                          .second_ns = 7 * MS});
    play(simulation, 20);
    simulation->workload.heavy_ns = 7 * MS;
    simulation->workload.sizes_vary = true;
    int trials = simulation->trials[0];
    play(simulation, 3);
    assert_true(simulation->trials[0] > trials);
    assert_int_equal(simulation->late_frames, 0);
}

static void trials_that_were_put_off_for_a_pace_go_on_when_it_ends(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){2, 10 * US, 0, 8 * MS, 20 * US, .period_ns = 16667 * US});
    simulation->least_doubt = NOISY;
    for (int frame = 0; frame < 6000 && !simulation->late_frames; frame++) {
        simulation->stutter_ns = frame > 100 && frame % 3 == 0 ? 8 * MS : 0;
        play_frame(simulation);
    }
    assert_int_equal(simulation->late_frames, 1);

    int trials = simulation->trials[0];
    simulation->workload.period_ns = simulation->stutter_ns = 0;
    play(simulation, 6);
    assert_true(simulation->trials[0] > trials);
}

static void a_frame_that_always_seems_late_still_gets_its_trials(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){3, 10 * US, 2, 4 * MS, 20 * US, .period_ns = 16667 * US,
                                          .second_ns = 2 * MS, .second_compile_ns = GF_NS_PER_S});
    for (int frame = 0; frame < 600; frame++) {
        simulation->renamed++;
        play_frame(simulation);
    }
    assert_in_range(simulation->trials[2], TRIALS_TO_SETTLE, 16);
}

static void a_frame_with_little_to_spare_is_not_made_late_either(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){4, 3 * MS, .span_ns = 200 * US, .period_ns = 16667 * US});
    play(simulation, 60);
    assert_int_equal(simulation->late_frames, 0);
    assert_true(simulation->trials[0] > 0);
}

static void a_longer_wait_for_the_gpu_is_not_taken_for_time_to_spare(void **state)
{
    (void)state;
    for (int waits_in_calls = 0; waits_in_calls < 2; waits_in_calls++) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){4, MS, .span_ns = 100 * US});
        simulation->waits_in_calls = waits_in_calls;
        for (int scene = 1; scene < 12; scene++) {
            play(simulation, 8);
            begin_scene(simulation,
                        (struct workload){4, MS, 0, scene % 3 * 4 * MS, 100 * US, scene});
        }
        assert_int_equal(simulation->paced_trials, 0);
    }
}

static void no_trial_is_made_in_a_hitch(void **state)
{
    (void)state;
    for (int frames = 12; frames < 40; frames++) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){12, MS, .span_ns = 100 * US});
        for (int i = 0; i < frames || !simulation->last_detail; i++)
            play_frame(simulation);
        simulation->workload.heavy_ns = 100 * MS;
        play_frame(simulation);
        play_frame(simulation);
        assert_int_equal(simulation->costs.trial_ns, 0);
    }
}

static void a_first_sample_that_was_a_hitch_spoils_one_trial_only(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){1, 10 * MS, .span_ns = 100 * US});
    play(simulation, 10);
    simulation->workload.draws = 2;
    simulation->workload.draw_ns = 5 * MS;
    simulation->hitch_ns = 2 * GF_NS_PER_S;
    while (simulation->trials[1] < 2)
        play_frame(simulation);
    assert_in_range(simulation->tried_as_ns, 5 * MS, 6 * MS);
}

static void a_draw_that_has_become_far_dearer_is_timed_again_before_it_is_tried(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){4, 20 * MS, 0, -19 * MS, 100 * US});
    while (!simulation->trials[0])
        play_frame(simulation);
    simulation->workload.heavy_ns = 0;
    play_to_draw_frame(simulation);
    for (int trials = simulation->trials[0]; simulation->trials[0] == trials;)
        play_frame(simulation);
    assert_in_range(simulation->tried_as_ns, 10 * MS, 21 * MS);
}

static void a_compile_that_is_too_dear_holds_up_only_far_lighter_draws(void **state)
{
    (void)state;
    for (int64_t second_ns = MS / 2; second_ns <= 4 * MS; second_ns *= 8) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){20, MS, 0, 30 * MS, 100 * US, .second_ns = second_ns,
                                              .second_compile_ns = 600 * MS});
        play(simulation, 4);
        assert_int_equal(simulation->trials[1], 0);
        assert_int_equal(simulation->trials[19] > 0, second_ns < MS);
    }
}

static void overlap_that_any_detail_frame_loses_is_not_put_down_to_its_spans(void **state)
{
    (void)state;
    struct simulation *simulation = start(
        FRACTION, (struct workload){80, 100 * US, 0, 60 * MS, 100 * US, .overlap_ns = 20 * MS});
    play(simulation, 300);
    play_to_draw_frame(simulation);
    assert_in_range(simulation->costs.spans, 16, 80);
}

static void stalls_come_before_what_only_needs_a_compile(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){4, 2 * MS, 0, 10 * MS, 100 * US});
    play(simulation, 3);
    assert_true(simulation->trials[3] > 0);
    assert_int_equal(simulation->early_spares, 0);
}

static void a_first_trial_that_compiles_does_not_put_off_routine_frames(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){1, 10 * MS, .span_ns = 100 * US});
    play(simulation, 60);
    simulation->workload = (struct workload){2, 2 * MS, 0, 8 * MS, 100 * US};
    simulation->trials[1] = TRIALS_TO_SETTLE;
    simulation->variant_ns = 300 * MS;
    while (simulation->variant_ns)
        play_frame(simulation);
    int64_t frames = simulation->frames[GF_DETAIL_PASS];
    play(simulation, 20);
    assert_true(simulation->frames[GF_DETAIL_PASS] > frames);
}

static void a_draw_whose_variants_would_freeze_the_program_is_not_tried(void **state)
{
    (void)state;
    for (int64_t compile_ns = 500 * MS; compile_ns <= GF_NS_PER_S; compile_ns *= 2) {
        struct simulation *simulation = start(
            FRACTION, (struct workload){2, 4 * MS, .span_ns = 100 * US, .compile_ns = compile_ns});
        play(simulation, 5);
        assert_int_equal(simulation->trials[0] > 0, compile_ns == 500 * MS);
        assert_int_equal(simulation->refusals > 0, compile_ns > 500 * MS);
    }
}

static void a_heavy_draw_is_found_past_the_end_of_the_ledger(void **state)
{
    (void)state;
    for (int place = 9000; place < MAX_DRAWS; place += 10007) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){MAX_DRAWS, 400, place, 20 * MS, 100 * US});
        play(simulation, 2);
        assert_true(simulation->samples[place] > 1 && simulation->trials[place] > 0);
        assert_in_range(simulation->occurrences, simulation->frames[GF_DETAIL_DRAW] - 1,
                        simulation->frames[GF_DETAIL_DRAW]);
    }
}

static void each_heavy_draw_is_timed_and_tried_in_the_first_seconds(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){12, 2 * MS, .span_ns = 100 * US});
    play(simulation, 3);
    for (int draw = 0; draw < 12; draw++) {
        assert_in_range(simulation->samples[draw], 16, 100);
        assert_in_range(simulation->trials[draw], 4, 16);
    }
    assert_in_range(simulation->frames[GF_DETAIL_PASS], 4, simulation->frames[GF_DETAIL_DRAW]);
}

static void a_heavy_draw_is_found_anywhere_in_a_crowd(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++) {
        int place = (int)random_below(CROWD_DRAWS);
        struct simulation *simulation =
            start(FRACTION, (struct workload){CROWD_DRAWS, 2 * US, place, 8 * MS, 100 * US});
        play(simulation, 0.5);
        assert_true(simulation->samples[place] > 1 && simulation->trials[place] > 0);
        for (int draw = 0; draw < CROWD_DRAWS; draw++)
            assert_true(draw == place || simulation->trials[draw] == 0);
    }
}

static void a_crowd_grows_by_no_more_than_half_once_a_span_has_a_price(void **state)
{
    (void)state;
    for (int64_t span_ns = 20 * US; span_ns < MS; span_ns *= 3) {
        struct simulation *simulation =
            start(FRACTION, (struct workload){2000, 10 * US, .span_ns = span_ns});
        play(simulation, 0.5);
        simulation->most_growth_ns = 0;
        play(simulation, 60);
        assert_in_range(simulation->most_growth_ns, 2 * MS, 10 * MS);
    }
}

static void no_trial_makes_a_frame_longer_than_twice_the_usual_and_8_ms(void **state)
{
    (void)state;
    for (int i = 0; i < 60; i++) {
        struct simulation *simulation = start(FRACTION, random_workload());
        int64_t most_ns = 2 * bare_ns(&simulation->workload) + 8 * MS;
        int64_t tried_frames = 0;
        while (now_ns < 10 * GF_NS_PER_S) {
            play_frame(simulation);
            if (simulation->costs.trial_ns)
                assert_in_range(simulation->costs.active_ns, 0, most_ns);
            tried_frames += simulation->costs.trial_ns > 0;
        }
        assert_true(tried_frames > 0 || simulation->workload.draws >= 64);
    }
}

static void a_draws_lines_stand_for_the_frames_that_it_spent_in_runs(void **state)
{
    (void)state;
    struct simulation *simulation = start(1, (struct workload){200, 10 * US, .span_ns = 100 * US});
    play(simulation, 1);
    for (int samples = simulation->samples[0]; simulation->samples[0] == samples;)
        play_frame(simulation);
    assert_true(simulation->samples[0] < simulation->frames[GF_DETAIL_DRAW] / 2);
    assert_int_equal(simulation->occurrences, simulation->frames[GF_DETAIL_DRAW]);
}

static void a_late_context_is_measured_at_once(void **state)
{
    (void)state;
    struct workload workload = {40, MS, .span_ns = 200 * US};
    play(start(FRACTION, workload), 5);
    struct simulation *late = start_context(1, workload);
    play(late, 1);
    assert_in_range(late->frames[GF_DETAIL_DRAW], 4, 12);
}

static void the_hosts_own_stutter_is_not_charged(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){10, 2 * MS, .span_ns = 100 * US});
    play(simulation, 10);
    simulation->stutter_ns = 2 * GF_NS_PER_S;
    play_to_draw_frame(simulation);
    assert_int_equal(simulation->last_reported_ns - simulation->costs.trial_ns, 10 * 100 * US);
}

static void isolation_that_stays_dear_comes_to_be_charged(void **state)
{
    (void)state;
    struct simulation *simulation =
        start(FRACTION, (struct workload){10, 2 * MS, .span_ns = 100 * US});
    play(simulation, 10);
    simulation->workload.span_ns = 40 * MS;
    for (int i = 0; i < 8; i++)
        play_to_draw_frame(simulation);
    assert_int_equal(simulation->last_reported_ns,
                     simulation->costs.spans * 40 * MS + simulation->costs.trial_ns);
}

static void watching_comes_in_bursts_and_keeps_to_a_tenth_of_the_budget(void **state)
{
    (void)state;
    struct simulation *simulation = start(FRACTION, (struct workload){10, MS, .span_ns = US});
    int64_t watching_ns = 0, start_ns = now_ns;
    for (int frame = 0, in_a_row = 0; frame < 100000; frame++) {
        bool is_watched = frame && gf_sampler_watches_next(simulation->sampler);
        assert_true(is_watched || in_a_row == 0 || in_a_row == 12);
        in_a_row = is_watched ? in_a_row + 1 : 0;
        struct gf_frame_costs costs = {.own_ns = is_watched ? 5 * MS : 0};
        gf_sampler_begin_frame(simulation->sampler,
                               (struct gf_frame_outlook){now_ns, GF_DETAIL_NONE});
        costs.now_ns = now_ns += costs.active_ns = 10 * MS + costs.own_ns;
        gf_sampler_end_frame(simulation->sampler, costs);
        watching_ns += costs.own_ns;
    }
    assert_float_equal((double)watching_ns / (double)(now_ns - start_ns), FRACTION / 10, 0.0003);
}

static void upkeep_slows_the_refill_but_does_not_stop_it(void **state)
{
    (void)state;
    budget = (struct gf_budget){.fraction = FRACTION};
    gf_budget_balance_ns(&budget, GF_NS_PER_S);
    gf_budget_spend(&budget, 800 * MS);
    gf_budget_spend_upkeep(&budget, 5 * MS);
    assert_in_range(gf_budget_balance_ns(&budget, 2 * GF_NS_PER_S), 25 * MS - 1, 25 * MS + 1);
    gf_budget_spend_upkeep(&budget, GF_NS_PER_S);
    assert_in_range(gf_budget_balance_ns(&budget, 3 * GF_NS_PER_S), 35 * MS - 2, 35 * MS + 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_workload_costs_more_than_the_bucket_and_its_refill),
        cmocka_unit_test(
            after_ten_seconds_a_scene_costs_an_eighth_of_the_budget_and_is_still_measured),
        cmocka_unit_test(a_draw_is_tried_afresh_when_its_time_has_changed_for_good),
        cmocka_unit_test(a_late_scene_is_measured_and_tried_at_once),
        cmocka_unit_test(a_number_of_draws_that_keeps_changing_costs_no_more),
        cmocka_unit_test(a_small_change_in_a_steady_number_of_draws_gets_a_look_from_the_reserve),
        cmocka_unit_test(short_draws_get_one_trial_each_unless_it_could_make_a_stutter),
        cmocka_unit_test(short_draws_are_tried_late_and_from_a_low_bucket),
        cmocka_unit_test(a_minor_draw_whose_time_keeps_changing_is_not_news),
        cmocka_unit_test(scenes_that_want_more_than_there_is_leave_a_reserve),
        cmocka_unit_test(short_scenes_leave_enough_for_a_first_trial_of_a_minor_draw),
        cmocka_unit_test(endless_new_scenes_also_pay_for_the_frames_that_they_cool),
        cmocka_unit_test(trials_that_disagree_go_on_but_leave_most_of_the_bucket),
        cmocka_unit_test(a_major_draw_whose_trials_disagree_gets_more_before_minor_ones_do),
        cmocka_unit_test(trials_that_disagree_go_on_more_slowly_where_there_are_deadlines),
        cmocka_unit_test(a_fair_figure_is_not_polished_where_there_are_deadlines),
        cmocka_unit_test(a_debt_hides_no_scene_and_is_still_paid_back),
        cmocka_unit_test(a_frame_with_time_to_spare_is_not_made_late),
        cmocka_unit_test(a_frame_that_is_now_and_then_slow_is_not_made_late),
        cmocka_unit_test(trials_that_tip_slow_frames_over_come_to_be_rarer_than_one_in_a_thousand),
        cmocka_unit_test(a_slow_spell_is_not_taken_for_the_end_of_a_pace),
        cmocka_unit_test(an_urgent_trial_in_a_slow_spell_is_a_short_one),
        cmocka_unit_test(trials_that_were_put_off_for_a_pace_go_on_when_it_ends),
        cmocka_unit_test(a_frame_that_always_seems_late_still_gets_its_trials),
        cmocka_unit_test(no_end_of_short_draws_does_not_keep_a_scene_from_its_routine),
        cmocka_unit_test(a_frame_with_little_to_spare_is_not_made_late_either),
        cmocka_unit_test(a_longer_wait_for_the_gpu_is_not_taken_for_time_to_spare),
        cmocka_unit_test(no_trial_is_made_in_a_hitch),
        cmocka_unit_test(a_compile_that_is_too_dear_holds_up_only_far_lighter_draws),
        cmocka_unit_test(a_draw_that_has_become_far_dearer_is_timed_again_before_it_is_tried),
        cmocka_unit_test(a_settled_scene_of_quick_frames_has_one_small_draw_frame_a_second),
        cmocka_unit_test(the_same_frame_over_and_over_has_fewer_unless_it_keeps_a_pace),
        cmocka_unit_test(a_crowd_has_fewer_too_though_most_of_its_draws_have_yet_to_be_alone),
        cmocka_unit_test(a_first_sample_that_was_a_hitch_spoils_one_trial_only),
        cmocka_unit_test(overlap_that_any_detail_frame_loses_is_not_put_down_to_its_spans),
        cmocka_unit_test(stalls_come_before_what_only_needs_a_compile),
        cmocka_unit_test(a_first_trial_that_compiles_does_not_put_off_routine_frames),
        cmocka_unit_test(a_draw_whose_variants_would_freeze_the_program_is_not_tried),
        cmocka_unit_test(a_heavy_draw_is_found_past_the_end_of_the_ledger),
        cmocka_unit_test(each_heavy_draw_is_timed_and_tried_in_the_first_seconds),
        cmocka_unit_test(a_heavy_draw_is_found_anywhere_in_a_crowd),
        cmocka_unit_test(a_crowd_grows_by_no_more_than_half_once_a_span_has_a_price),
        cmocka_unit_test(no_trial_makes_a_frame_longer_than_twice_the_usual_and_8_ms),
        cmocka_unit_test(a_draws_lines_stand_for_the_frames_that_it_spent_in_runs),
        cmocka_unit_test(a_late_context_is_measured_at_once),
        cmocka_unit_test(the_hosts_own_stutter_is_not_charged),
        cmocka_unit_test(isolation_that_stays_dear_comes_to_be_charged),
        cmocka_unit_test(watching_comes_in_bursts_and_keeps_to_a_tenth_of_the_budget),
        cmocka_unit_test(upkeep_slows_the_refill_but_does_not_stop_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
