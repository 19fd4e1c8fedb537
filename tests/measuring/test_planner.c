/* What the planner charges and plans, given made-up frames. */
#include "counters/sampling/planner.h"

#include "tests/output/seeded.h"

#define USUAL_NS (20 * GF_NS_PER_MS)
#define SPANS 10
#define SPAN_NS (100 * GF_NS_PER_US)

static struct gf_planner planner;
static int64_t now_ns = GF_NS_PER_S;

/* Plays usual frames up to a detail frame, which waits `added_ns` longer. Returns its overhead. */
static int64_t play_detail_frame(int64_t added_ns)
{
    while (gf_planner_begin_frame(&planner, now_ns, GF_DETAIL_DRAW, false) == GF_DETAIL_NONE) {
        now_ns += USUAL_NS;
        gf_planner_end_frame(&planner, now_ns, &(struct gf_frame_costs){.active_ns = USUAL_NS});
    }
    int64_t frame_ns = USUAL_NS + added_ns;
    now_ns += frame_ns;
    return gf_planner_end_frame(
        &planner, now_ns,
        &(struct gf_frame_costs){.active_ns = frame_ns, .waited_ns = frame_ns, .spans = SPANS});
}

static int settle(void **state)
{
    (void)state;
    gf_planner_init(&planner, false, true);
    for (int i = 0; i < 3 * GF_RECENT_TIMES; i++)
        play_detail_frame(SPANS * SPAN_NS);
    return 0;
}

static int finish(void **state)
{
    (void)state;
    gf_planner_finish(&planner);
    return 0;
}

static void isolation_is_charged_in_full(void **state)
{
    (void)state;
    assert_int_equal(play_detail_frame(SPANS * SPAN_NS), SPANS * SPAN_NS);
    assert_int_equal(play_detail_frame(USUAL_NS), USUAL_NS);
}

static void the_hosts_own_stutter_is_not_charged(void **state)
{
    (void)state;
    assert_in_range(play_detail_frame(2 * GF_NS_PER_S), 0, 3 * USUAL_NS);
}

static void isolation_that_stays_dear_comes_to_be_charged(void **state)
{
    (void)state;
    for (int i = 0; i < GF_RECENT_TIMES; i++)
        play_detail_frame(10 * USUAL_NS);
    assert_int_equal(play_detail_frame(10 * USUAL_NS), 10 * USUAL_NS);
}

static int spans_planned(double floor_ns)
{
    planner.review_due = false;
    planner.selection.floor_ns = floor_ns;
    gf_planner_begin_frame(&planner, now_ns, GF_DETAIL_DRAW, true);
    return planner.selection.spans_left;
}

static void a_span_is_planned_to_cost_at_least_a_tiny_draw(void **state)
{
    (void)state;
    assert_int_equal(spans_planned(0), USUAL_NS / 4 / SPAN_NS);
    assert_int_equal(spans_planned(5 * SPAN_NS), USUAL_NS / 4 / (5 * SPAN_NS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(isolation_is_charged_in_full, settle, finish),
        cmocka_unit_test_setup_teardown(the_hosts_own_stutter_is_not_charged, settle, finish),
        cmocka_unit_test_setup_teardown(isolation_that_stays_dear_comes_to_be_charged, settle,
                                        finish),
        cmocka_unit_test_setup_teardown(a_span_is_planned_to_cost_at_least_a_tiny_draw, settle,
                                        finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
