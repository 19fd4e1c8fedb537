#include "output/queue.h"

#include "tests/output/seeded.h"

#define CAPACITY 1024
#define WORD sizeof(uint64_t)

/* Every word of an item holds its serial number and its size. */
static uint64_t stamp(uint64_t serial, size_t size)
{
    return serial << 16 | size;
}

static void push_random_item(struct gf_queue *queue, uint64_t *pushed)
{
    size_t size = WORD * (1 + random_below(random_below(8) ? 8 : 64));
    size_t limit = random_below(2) ? CAPACITY : random_below(CAPACITY);
    size_t used = queue->used;
    uint64_t *item = gf_queue_push(queue, size, limit);
    if (!item) {
        /* Wrapping wastes less than the largest item, and splits the free room in two. */
        assert_true(used + size > limit || used + size + 64 * WORD > CAPACITY);
        assert_int_equal(queue->used, used);
        return;
    }
    assert_true(used + size <= limit);
    assert_in_range((unsigned char *)item - queue->bytes, 0, CAPACITY - size);
    for (size_t i = 0; i < size / WORD; i++)
        item[i] = stamp(*pushed, size);
    ++*pushed;
}

static size_t check_item(const uint64_t *item, uint64_t serial)
{
    size_t size = item[0] & 0xffff;
    assert_true(size > 0);
    for (size_t i = 0; i < size / WORD; i++)
        assert_int_equal(item[i], stamp(serial, size));
    return size;
}

static void items_come_out_whole_and_in_order(void **state)
{
    (void)state;
    static uint64_t words[CAPACITY / WORD];
    struct gf_queue queue = {(unsigned char *)words, CAPACITY};
    uint64_t pushed = 0;
    uint64_t popped = 0;
    int wrapped_rounds = 0;
    for (int round = 0; round < 100000 || queue.used; round++) {
        size_t size;
        const uint64_t *items = gf_queue_peek(&queue, &size);
        assert_int_equal(size == 0, pushed == popped);

        /* Producers go on while the consumer reads. */
        for (uint32_t i = random_below(8); i > 0 && round < 100000; i--)
            push_random_item(&queue, &pushed);
        wrapped_rounds += queue.wrap_at != 0;
        size_t taken = 0;
        while (taken < size && random_below(5))
            taken += check_item(items + taken / WORD, popped++);
        assert_true(taken <= size);
        gf_queue_pop(&queue, taken);
    }
    assert_int_equal(popped, pushed);
    assert_true(wrapped_rounds > 1000);
}

static void an_emptied_queue_takes_its_full_capacity(void **state)
{
    (void)state;
    static unsigned char bytes[CAPACITY];
    struct gf_queue queue = {bytes, CAPACITY};
    assert_null(gf_queue_push(&queue, SIZE_MAX - 7, CAPACITY));
    assert_non_null(gf_queue_push(&queue, 24, CAPACITY));
    gf_queue_pop(&queue, 24);
    assert_ptr_equal(gf_queue_push(&queue, CAPACITY, CAPACITY), bytes);
    assert_null(gf_queue_push(&queue, WORD, CAPACITY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_come_out_whole_and_in_order),
        cmocka_unit_test(an_emptied_queue_takes_its_full_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
