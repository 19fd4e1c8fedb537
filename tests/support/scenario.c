#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/scenario.h"

static char **arguments;
static int argument_count;

static bool run_named(const struct test_scenario *scenarios, const char *name)
{
    for (const struct test_scenario *each = scenarios; name && each->name; each++) {
        if (strcmp(each->name, name) == 0) {
            each->run();
            return true;
        }
    }
    return false;
}

static int print_usage(const struct test_scenario *scenarios, const char *program)
{
    fprintf(stderr, "usage: %s SCENARIO [ARGUMENT...] [+ SCENARIO [ARGUMENT...]]...\n", program);
    for (const struct test_scenario *each = scenarios; each->name; each++)
        fprintf(stderr, "  %s\n", each->name);
    return TEST_FAILED;
}

int test_run_scenario(const struct test_scenario *scenarios, int argc, char **argv)
{
    /* What was printed has to survive _exit and signals, and not be repeated by a fork. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int at = 1; at <= argc; at += argument_count + 2) {
        arguments = argv + at + 1;
        argument_count = 0;
        while (at + 1 + argument_count < argc && strcmp(arguments[argument_count], "+") != 0)
            argument_count++;
        if (!run_named(scenarios, argv[at]))
            return print_usage(scenarios, argv[0]);
    }
    return 0;
}

const char *test_argument(int index, const char *fallback)
{
    return index < argument_count ? arguments[index] : fallback;
}

long test_number(int index, long fallback)
{
    return index < argument_count ? strtol(arguments[index], NULL, 0) : fallback;
}

void test_fail(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(TEST_FAILED);
}

uint32_t test_random(uint32_t *state)
{
    uint32_t value = *state += 0x9e3779b9U;

    value = (value ^ (value >> 16)) * 0x85ebca6bU;
    value = (value ^ (value >> 13)) * 0xc2b2ae35U;
    return value ^ (value >> 16);
}

uint32_t test_hash(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}
