/* An entry holds all that its record points to, whichever member that is. */
#include "output/entry.h"
#include "tests/output/seeded.h"

static const struct gf_frame_record *copy_of(struct gf_frame_record record)
{
    static uint64_t block[256];
    struct gf_frame_line line = {record};
    struct gf_entry *entry = (struct gf_entry *)block;
    size_t size = gf_entry_size(GF_LINE_FRAME, &line, NULL);
    assert_in_range(size, sizeof(*entry) + sizeof(line), sizeof(block));
    gf_entry_init(entry, GF_LINE_FRAME, &line, NULL);
    assert_int_equal(entry->size, size);
    return &((const struct gf_frame_line *)entry->record)->record;
}

static void a_record_that_points_to_nothing_is_copied_whole(void **state)
{
    (void)state;
    const struct gf_frame_record *copy =
        copy_of((struct gf_frame_record){.context = 3, .block.asleep_ns = 7});
    assert_true(copy->context == 3 && copy->block.asleep_ns == 7 && !copy->events);
}

static void a_lone_pointer_is_followed_at_any_depth(void **state)
{
    (void)state;
    struct gf_event event = {.ns = 5};
    const struct gf_event *events =
        copy_of((struct gf_frame_record){.events = &event, .event_count = 1})->events;
    assert_true(events != &event && events->ns == 5);

    const char *kind = "vertex";
    struct gf_stall stall = {.untested = &kind, .untested_count = 1};
    stall =
        copy_of((struct gf_frame_record){.measures.memory_stall = stall})->measures.memory_stall;
    assert_true(stall.untested != &kind && *stall.untested == kind);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_that_points_to_nothing_is_copied_whole),
        cmocka_unit_test(a_lone_pointer_is_followed_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
