/* Where a draw is cut. */
#include "counters/experiment/commands.h"

#include "tests/output/seeded.h"

#define FIRST_INSTANCE 7
#define INSTANCES 1000

static struct gf_commands instanced_triangle(bool skips_instances)
{
    return (struct gf_commands){
        .skips_instances = skips_instances,
        .step = 3,
        .items = {{3, INSTANCES, .base_instance = FIRST_INSTANCE}},
        .count = 1,
    };
}

static void pieces_hold_their_place_and_stay_within_the_instances(void **state)
{
    (void)state;
    struct gf_commands commands = instanced_triangle(true);
    for (int instance = 0; instance < INSTANCES; instance++) {
        struct gf_command piece = gf_commands_cut(&commands, 3 * instance + 1, 3 * 64);
        assert_int_equal(piece.instances, 64);
        assert_in_range(FIRST_INSTANCE + instance, piece.base_instance, piece.base_instance + 63);
        assert_in_range(piece.base_instance, FIRST_INSTANCE, FIRST_INSTANCE + INSTANCES - 64);
    }
}

static void instances_that_cannot_be_skipped_begin_at_the_first(void **state)
{
    (void)state;
    struct gf_commands commands = instanced_triangle(false);
    assert_int_equal(gf_commands_cut(&commands, 3 * 500, 3 * 64).base_instance, FIRST_INSTANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_hold_their_place_and_stay_within_the_instances),
        cmocka_unit_test(instances_that_cannot_be_skipped_begin_at_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
