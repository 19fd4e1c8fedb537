/* The parts of the C library and the small helpers that every folder needs. */
#pragma once

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define GF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GF_CLAMP(value, low, high) GF_MIN(GF_MAX(value, low), high)
#define GF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define GF_NS_PER_US INT64_C(1000)
#define GF_NS_PER_MS INT64_C(1000000)
#define GF_NS_PER_S INT64_C(1000000000)
/* The time to spend where there is no budget. */
#define GF_UNLIMITED_NS INT64_MAX

/* The value of a time or count that was not measured. The log leaves its key out. */
#define GF_ABSENT INT64_C(-1)

/* A draw that takes less than this many times what any draw does alone is tiny: it shares a run. */
#define GF_TINY_FLOORS 4

/* The first of `count` structs whose member `name` is `wanted`, or NULL. */
#define GF_FIND_NAMED(items, count, wanted)                                                        \
    ((__typeof__(*(items)) *)gf_find_named(items, count, sizeof(*(items)),                         \
                                           offsetof(__typeof__(*(items)), name), wanted))

static inline void *gf_find_named(const void *items, size_t count, size_t size, size_t name_offset,
                                  const char *wanted)
{
    for (size_t i = 0; wanted && i < count; i++) {
        char *item = (char *)items + i * size;
        if (strcmp(*(const char **)(item + name_offset), wanted) == 0)
            return item;
    }
    return NULL;
}

static inline int64_t gf_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * GF_NS_PER_S + now.tv_nsec;
}

static inline int64_t gf_now_ns(void)
{
    return gf_clock_ns(CLOCK_BOOTTIME);
}

/* FNV-1a. Draw ids and program hashes are made with it, so it can never change. */
#define GF_HASH_SEED UINT64_C(0xcbf29ce484222325)

static inline uint64_t gf_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static inline uint64_t gf_hash_text(uint64_t hash, const char *text)
{
    return gf_hash_bytes(hash, text, strlen(text));
}

/* Mixes a whole number in at once, with the same result on every architecture. */
static inline uint64_t gf_hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}
