#include "preload/settings.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/output/seeded.h"

/* The settings when only this variable is set. */
static struct gf_settings with(const char *name, const char *value)
{
    clearenv();
    setenv(name, value, true);
    struct gf_settings settings;
    gf_settings_read(&settings);
    return settings;
}

static void empty_values_give_the_defaults(void **state)
{
    (void)state;
    struct gf_settings settings = with("GPUFRAME_OUTPUT", "");
    assert_int_equal(settings.output[0], '/');
    assert_string_equal(basename(settings.output), "gpuframe-%e-%p.jsonl");
    assert_int_equal(settings.detail, GF_DETAIL_SETTING_AUTO);
    assert_int_equal(settings.frame_end, GF_END_AUTO);
    assert_float_equal(settings.budget_fraction, 0.03, 1e-9);
    assert_true(settings.first_frame == 0 && settings.last_frame == INT64_MAX);
    assert_int_equal(settings.max_bytes, 1 << 30);
    assert_true(settings.process_selected);
    assert_false(settings.slow_ns || settings.control || settings.counters || settings.shaders ||
                 settings.quiet || settings.backends_left_out);
}

static void words_select_their_values(void **state)
{
    (void)state;
    assert_int_equal(with("GPUFRAME_DETAIL", "all").detail, GF_DETAIL_SETTING_ALL);
    assert_int_equal(with("GPUFRAME_DETAIL", "pass").detail, GF_DETAIL_SETTING_PASS);
    assert_int_equal(with("GPUFRAME_DETAIL", "off").detail, GF_DETAIL_SETTING_OFF);
    assert_int_equal(with("GPUFRAME_FRAME_END", "flush").frame_end, GF_END_FLUSH);
    assert_int_equal(with("GPUFRAME_FRAME_END", "fence").frame_end, GF_END_FENCE);
    assert_int_equal(with("GPUFRAME_FRAME_END", "readback").frame_end, GF_END_READBACK);
    assert_int_equal(with("GPUFRAME_FRAME_END", "finish").frame_end, GF_END_FINISH);
    assert_int_equal(with("GPUFRAME_FRAME_END", "swap").frame_end, GF_END_SWAP);
    assert_int_equal(with("GPUFRAME_FRAME_END", "exit").frame_end, GF_END_AUTO);
    assert_true(with("GPUFRAME_SHADERS", "1").shaders);
    assert_false(with("GPUFRAME_SHADERS", "0").shaders);
    assert_true(with("GPUFRAME_QUIET", "1").quiet);
    assert_true(with("GPUFRAME_PROCESS", "test_s*").process_selected);
    assert_false(with("GPUFRAME_PROCESS", "settings").process_selected);
    assert_string_equal(with("GPUFRAME_COUNTERS", "L2_*").counters, "L2_*");
    assert_string_equal(with("GPUFRAME_CONTROL", "/run/a").control, "/run/a");
}

static void numbers_read_back_as_written(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        uint32_t whole = random_below(100);
        uint32_t thousandths = 1 + random_below(999);
        char text[32];
        snprintf(text, sizeof(text), "%u.%03u", whole, thousandths);
        int64_t scaled = whole * 1000 + thousandths;
        assert_int_equal(with("GPUFRAME_SLOW_MS", text).slow_ns, scaled * 1000);
        assert_int_equal(with("GPUFRAME_MAX_MB", text).max_bytes, ((scaled << 20) + 500) / 1000);
        assert_float_equal(with("GPUFRAME_BUDGET", text).budget_fraction, scaled / 1e5, 1e-7);
    }
}

static void ranges_read_back_as_written(void **state)
{
    (void)state;
    for (int round = 0; round < 2000; round++) {
        uint32_t first = random_below(1U << 31);
        uint32_t last = first + random_below(3);
        char text[32];
        snprintf(text, sizeof(text), "%u-%u", first, last);
        /* FIRST-LAST, then FIRST-, then FIRST. */
        const int64_t expected_last[] = {last, INT64_MAX, first};
        char *dash = strchr(text, '-');
        for (int form = 0; form < 3; form++) {
            if (form)
                dash[2 - form] = '\0';
            struct gf_settings settings = with("GPUFRAME_FRAMES", text);
            assert_int_equal(settings.first_frame, first);
            assert_int_equal(settings.last_frame, expected_last[form]);
        }
    }
}

static void any_text_leaves_usable_settings(void **state)
{
    (void)state;
    static const char *const pieces[] = {"0",   "7",    "99999999999", ".",    ",",
                                         "-",   " ",    "e9",          "nan",  "timer",
                                         "all", "exit", "%",           "\xff", "\n"};
    static const char *const names[] = {"GPUFRAME_BUDGET",   "GPUFRAME_FRAMES",   "GPUFRAME_MAX_MB",
                                        "GPUFRAME_SLOW_MS",  "GPUFRAME_BACKENDS", "GPUFRAME_DETAIL",
                                        "GPUFRAME_FRAME_END"};
    for (int round = 0; round < 5000; round++) {
        char text[128];
        char *end = text;
        for (uint32_t count = 1 + random_below(4); count > 0; count--)
            end = stpcpy(end, pieces[random_below(GF_COUNT(pieces))]);

        struct gf_settings settings = with(names[random_below(GF_COUNT(names))], text);
        assert_true(settings.budget_fraction >= 0 && settings.budget_fraction <= 1);
        assert_true(settings.first_frame >= 0 && settings.first_frame <= settings.last_frame);
        assert_true(settings.max_bytes > 0 && settings.slow_ns >= 0);
        assert_in_range(settings.detail, GF_DETAIL_SETTING_AUTO, GF_DETAIL_SETTING_OFF);
        assert_in_range(settings.frame_end, GF_END_AUTO, GF_END_SWAP);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_values_give_the_defaults),
        cmocka_unit_test(words_select_their_values),
        cmocka_unit_test(numbers_read_back_as_written),
        cmocka_unit_test(ranges_read_back_as_written),
        cmocka_unit_test(any_text_leaves_usable_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
