/* The stall that made-up trials give. */
#include "output/stall.h"

#include "tests/output/seeded.h"

static struct gf_stall_figures figures;

static struct gf_stall add(struct gf_stall_estimate *estimate, int64_t as_is_ns, int64_t cached_ns)
{
    const struct gf_count times[] = {{"as_is_ns", as_is_ns}, {"cached_ns", cached_ns}};
    gf_stall_estimate_add(estimate,
                          &(struct gf_work_record){.experiment = times, .experiment_count = 2});
    return gf_stall_estimate_read(estimate, &figures);
}

static void a_disturbed_trial_does_not_count(void **state)
{
    (void)state;
    struct gf_stall_estimate estimate = {0};
    add(&estimate, 1000, 200);
    add(&estimate, 1000, 9000);
    assert_float_equal(add(&estimate, 2000, 600).ratio, 0.75, 1e-6);
}

static void noise_around_zero_adds_up_to_no_stall(void **state)
{
    (void)state;
    struct gf_stall_estimate estimate = {0};
    add(&estimate, 1000, 900);
    struct gf_stall stall = add(&estimate, 1000, 1100);
    assert_float_equal(stall.ratio, 0, 1e-6);
    assert_float_equal(stall.error, 0.1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disturbed_trial_does_not_count),
        cmocka_unit_test(noise_around_zero_adds_up_to_no_stall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
