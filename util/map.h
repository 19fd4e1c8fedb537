/* A hash table from 64-bit keys to values of one size. Not thread-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start from GF_MAP_OF(type). Adding or removing a key moves the other values. */
struct gf_map {
    size_t value_size;
    size_t count;
    size_t capacity;
    unsigned char *slots;
};

#define GF_MAP_OF(type)                                                                            \
    {                                                                                              \
        .value_size = sizeof(type)                                                                 \
    }

void *gf_map_find(const struct gf_map *map, uint64_t key);

/* Returns the key's value, zeroed if the key is new, or NULL when out of memory. */
void *gf_map_insert(struct gf_map *map, uint64_t key);

/* The same, but NULL too if the key is new and the map has `limit` already. */
void *gf_map_insert_within(struct gf_map *map, uint64_t key, size_t limit);

void gf_map_remove(struct gf_map *map, uint64_t key);

/* Removes every entry that `is_unwanted` picks. It may be asked twice about one that stays. */
void gf_map_remove_if(struct gf_map *map,
                      bool (*is_unwanted)(uint64_t key, void *value, void *data), void *data);

/* Walks the values in no set order: start with `*cursor` at 0 and stop at NULL. */
void *gf_map_next(const struct gf_map *map, size_t *cursor);

/* Removes every entry, and keeps the table if it was well used. */
void gf_map_empty(struct gf_map *map);

/* Frees the table and leaves it empty and usable. */
void gf_map_clear(struct gf_map *map);
