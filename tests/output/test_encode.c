#include "output/encode.h"

#include "tests/output/seeded.h"

/* Mostly as it was, as in the lines of a frame. */
#define VARY(member, value) (member) = random_below(8) ? (member) : (__typeof__(member))(value)

static int64_t random_number(void)
{
    return (int64_t)random_below(1000) - 300;
}

static const char *random_text(void)
{
    static const char *const texts[] = {
        NULL, "", "sky", "sea", "a \"quoted\" name that is longer than the others", "stray \xff"};
    return texts[random_below(GF_COUNT(texts))];
}

static void vary(struct gf_work_record *work)
{
    static const struct gf_count counts[] = {{"as_is_ns", 7}, {"cached_ns", 3}};
    VARY(work->frame, random_number());
    VARY(work->id, random_below(3));
    VARY(work->call, random_text());
    VARY(work->vertices, random_number());
    VARY(work->label, random_text());
    VARY(work->shared, random_below(4));
    VARY(work->first_use, random_below(4) == 0);
    VARY(work->measures.gpu_ns, random_number());
    VARY(work->measures.memory_stall.skipped, random_text());
    work->experiment = counts;
    VARY(work->experiment_count, random_below(GF_COUNT(counts) + 1));
    VARY(work->pixels, random_number());
}

static void a_line_owes_nothing_to_the_one_before(void **state)
{
    (void)state;
    struct gf_encoder used = {0};
    struct gf_work_record work = {.context = 1};
    enum gf_line_type type = GF_LINE_DRAW;
    for (int i = 0; i < 20000; i++) {
        struct gf_encoder fresh = {0};
        size_t length;
        vary(&work);
        type = random_below(500) ? type : GF_LINE_DRAW + random_below(2);
        assert_string_equal(gf_encode(&used, type, &work, &length),
                            gf_encode(&fresh, type, &work, &length));
        gf_encoder_finish(&fresh);
    }
    gf_encoder_finish(&used);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_line_owes_nothing_to_the_one_before)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
