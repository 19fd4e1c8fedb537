/* Which frames get pictures. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "counters/pictures/schedule.h"

struct play {
    struct gf_picture_schedule schedule;
    int64_t now_ns, cost_ns, bytes;
};

/* A draw frame each second, whose last draw is the heaviest. Returns how many had pictures. */
static int play(struct play *play, int frames, int draws, uint64_t first_key, uint64_t program)
{
    int taken = 0;
    for (int frame = 0; frame < frames; frame++, play->now_ns += GF_NS_PER_S) {
        if (gf_picture_schedule_begin(&play->schedule, play->now_ns, false)) {
            gf_picture_schedule_pay(&play->schedule, play->now_ns, play->cost_ns, play->bytes);
            taken++;
        }
        for (int i = 1; i <= draws; i++)
            gf_picture_schedule_rank(
                &play->schedule, (struct gf_ranked_draw){first_key + i, program, GF_NS_PER_US * i});
    }
    return taken;
}

static void the_heaviest_draws_are_chosen_once_they_are_known(void **state)
{
    (void)state;
    struct play game = {{INFINITY}};
    assert_int_equal(play(&game, 2, 100, 0, 1), 0);
    assert_int_equal(play(&game, 1, 100, 0, 1), 1);
    for (uint64_t key = 1; key <= 100; key++)
        assert_int_equal(gf_picture_schedule_wants(&game.schedule, key, 0),
                         key > 100 - GF_MAX_FOOTPRINTS);
    assert_false(gf_picture_schedule_wants(&game.schedule, 100, 2 * GF_NS_PER_S));
    gf_picture_schedule_finish(&game.schedule);
}

static void a_scene_keeps_to_its_bytes_and_the_next_gets_its_own(void **state)
{
    (void)state;
    struct play game = {{INFINITY}, .bytes = GF_MAX_PICTURE_FRAME_BYTES};
    int taken = 0;
    for (uint64_t stretch = 0; stretch < 100; stretch++)
        taken += play(&game, 10, 5, 10 * stretch, 1);
    assert_int_equal(taken, 2);
    assert_int_equal(play(&game, 2, 5, 5000, 2), 1);
    gf_picture_schedule_finish(&game.schedule);
}

static void a_scene_is_taken_again_only_when_the_last_is_paid_for(void **state)
{
    (void)state;
    struct play game = {{0.03}, .cost_ns = GF_NS_PER_S};
    assert_int_equal(play(&game, 100, 5, 0, 1), 1);
    assert_int_equal(play(&game, 10, 5, 0, 1), 1);
    gf_picture_schedule_finish(&game.schedule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heaviest_draws_are_chosen_once_they_are_known),
        cmocka_unit_test(a_scene_keeps_to_its_bytes_and_the_next_gets_its_own),
        cmocka_unit_test(a_scene_is_taken_again_only_when_the_last_is_paid_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
