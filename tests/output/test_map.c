#include "util/map.h"

#include <malloc.h>

#include "tests/output/seeded.h"

#define KEYS 300

/* What the map should hold for each key; 0 for nothing. */
static uint32_t model[KEYS];

/* Includes 0, and keys that differ only in their upper half. */
static uint64_t key_at(uint32_t index)
{
    return index % 2 ? index : (uint64_t)index << 40;
}

static bool is_multiple(uint64_t key, void *value, void *divisor)
{
    (void)key;
    return *(uint32_t *)value % *(uint32_t *)divisor == 0;
}

static void change_at_random(struct gf_map *map)
{
    uint32_t index = random_below(KEYS);
    uint32_t action = random_below(2000);
    if (action == 0) {
        (index % 2 ? gf_map_clear : gf_map_empty)(map);
        memset(model, 0, sizeof(model));
    } else if (action < 10) {
        uint32_t divisor = 1 + random_below(5);
        gf_map_remove_if(map, is_multiple, &divisor);
        for (int i = 0; i < KEYS; i++)
            model[i] = model[i] % divisor ? model[i] : 0;
    } else if (action < 700) {
        gf_map_remove(map, key_at(index));
        model[index] = 0;
    } else {
        uint32_t *value = gf_map_insert(map, key_at(index));
        assert_int_equal(*value, model[index]);
        *value = model[index] = 1 + random_below(1000);
    }
}

static void compare_with_model(const struct gf_map *map)
{
    size_t count = 0;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < KEYS; i++) {
        const uint32_t *value = gf_map_find(map, key_at(i));
        assert_int_equal(value != NULL, model[i] != 0);
        assert_int_equal(value ? *value : 0, model[i]);
        count += model[i] != 0;
        sum += model[i];
    }
    assert_int_equal(map->count, count);

    size_t cursor = 0;
    for (const uint32_t *value; (value = gf_map_next(map, &cursor)); count--)
        sum -= *value;
    assert_int_equal(count, 0);
    assert_int_equal(sum, 0);
}

static void a_map_behaves_like_an_array(void **state)
{
    (void)state;
    struct gf_map map = GF_MAP_OF(uint32_t);
    for (int step = 0; step < 20000; step++) {
        compare_with_model(&map);
        change_at_random(&map);
    }
    gf_map_clear(&map);
}

static void keys_that_come_and_go_do_not_grow_it(void **state)
{
    (void)state;
    struct gf_map map = GF_MAP_OF(char);
    for (uint64_t key = 4; key < 100000; key++) {
        assert_non_null(gf_map_insert(&map, key));
        gf_map_remove(&map, key - 4);
    }
    assert_in_range(map.capacity, 4, 16);
    gf_map_clear(&map);
}

static void a_large_table_stays_out_of_the_heap(void **state)
{
    (void)state;
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
    struct gf_map map = GF_MAP_OF(uint64_t);
    for (uint64_t key = 0; key < 100000; key++)
        assert_non_null(gf_map_insert(&map, key));
    assert_in_range(mallinfo2().uordblks + mallinfo2().hblkhd, 0, 1 << 20);
    gf_map_clear(&map);
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_behaves_like_an_array),
        cmocka_unit_test(keys_that_come_and_go_do_not_grow_it),
        cmocka_unit_test(a_large_table_stays_out_of_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
