/* The stall that made-up trials give. */
#include "counters/experiment/estimate.h"

#include <string.h>

#include "tests/output/seeded.h"

#define REAL_NS 1000

static struct gf_stall add(struct gf_estimate *estimate, int64_t as_is_ns, int64_t cached_ns,
                           bool drops_anisotropy)
{
    struct gf_trial trial = {.times = {as_is_ns, cached_ns, 1},
                             .drops_anisotropy = drops_anisotropy};
    return gf_estimate_add(estimate, &trial, REAL_NS);
}

static void the_ratio_is_the_median_of_the_trials(void **state)
{
    (void)state;
    struct gf_estimate estimate = {0};
    add(&estimate, REAL_NS, 250, false);
    add(&estimate, REAL_NS, 9000, false);
    assert_float_equal(add(&estimate, REAL_NS, 500, true).ratio, 0.5, 1e-6);
}

static void a_repeat_that_is_too_quick_names_the_likely_cause(void **state)
{
    (void)state;
    struct gf_estimate estimate = {0};
    assert_non_null(strstr(add(&estimate, 200, 100, false).skipped, "less work"));
    assert_non_null(strstr(add(&estimate, 200, 100, true).skipped, "anisotropic"));
    assert_int_equal(estimate.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ratio_is_the_median_of_the_trials),
        cmocka_unit_test(a_repeat_that_is_too_quick_names_the_likely_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
