/* Choosing a scenario by name, and failing. Needs nothing but libc. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    TEST_FAILED = 70
};

struct test_scenario {
    const char *name;
    void (*run)(void);
};

#define TEST_SCENARIO(function)                                                                    \
    {                                                                                              \
#function, function                                                                        \
    }

/* Defines a main() that runs the scenario named by the first argument, and one after each "+". */
#define TEST_MAIN(...)                                                                             \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct test_scenario scenarios[] = {__VA_ARGS__, {NULL}};                     \
        return test_run_scenario(scenarios, argc, argv);                                           \
    }

int test_run_scenario(const struct test_scenario *scenarios, int argc, char **argv);

/* The arguments after the scenario's name, from 0. */
const char *test_argument(int index, const char *fallback);
long test_number(int index, long fallback);

__attribute__((noreturn, format(printf, 1, 2))) void test_fail(const char *format, ...);

#define TEST_REQUIRE(condition)                                                                    \
    ((condition) ? (void)0 : test_fail("%s:%d: %s", __FILE__, __LINE__, #condition))

/* Steps a generator that gives the same numbers everywhere. Any seed will do. */
uint32_t test_random(uint32_t *state);
uint32_t test_hash(const void *data, size_t size);
