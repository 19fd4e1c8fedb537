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

static struct gf_series series_of(int count, double low)
{
    struct gf_series series = {0};
    for (int i = 0; i < count; i++)
        gf_series_add(&series, low + 2 * i);
    return series;
}

static void a_blend_goes_by_its_weight_only_if_the_means_differ(void **state)
{
    static const struct {
        int count, other_count;
        double other_low, mean, error;
    } cases[] = {
        {2, 2, 205, 181, 0.791}, {2, 1, 205, 180.25, 1.090}, {2, 2, 107, 107, 0.707},
        {1, 1, 205, 155, 50},    {2, 0, 205, 106, 1},        {0, 2, 205, 206, 1},
    };
    (void)state;
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        struct gf_series series = series_of(cases[i].count, 105);
        struct gf_series other = series_of(cases[i].other_count, cases[i].other_low);
        gf_series_blend(&series, &other, 0.75);
        assert_float_equal(gf_series_mean(&series), cases[i].mean, 0.001);
        assert_float_equal(gf_series_error(&series), cases[i].error, 0.001);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disturbed_trial_does_not_count),
        cmocka_unit_test(noise_around_zero_adds_up_to_no_stall),
        cmocka_unit_test(a_blend_goes_by_its_weight_only_if_the_means_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
