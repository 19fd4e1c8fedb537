#include "util/intern.h"

#include <pthread.h>
#include <stdio.h>

#include "tests/output/seeded.h"

#define TEXTS 4000

static pthread_barrier_t start;

static void *intern_all(void *data)
{
    const char **copies = data;
    pthread_barrier_wait(&start);
    for (int i = 0; i < TEXTS; i++) {
        char text[16];
        snprintf(text, sizeof(text), "%d", i);
        copies[i] = gf_intern(text);
    }
    return NULL;
}

static void threads_that_race_get_the_same_copy(void **state)
{
    static const char *ours[TEXTS], *theirs[TEXTS];
    pthread_t other;
    (void)state;
    pthread_barrier_init(&start, NULL, 2);
    assert_int_equal(pthread_create(&other, NULL, intern_all, theirs), 0);
    intern_all(ours);
    pthread_join(other, NULL);
    assert_string_equal(ours[42], "42");
    for (int i = 0; i < TEXTS; i++)
        assert_ptr_equal(ours[i], theirs[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_that_race_get_the_same_copy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
