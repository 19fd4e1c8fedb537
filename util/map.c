#include "util/map.h"

#include "util/pages.h"
#include "util/util.h"

#define FIRST_CAPACITY 16

/* Open addressing with linear probing. The capacity is a power of two. */
struct slot {
    uint64_t key;
    uint64_t used;
    uint64_t value[];
};

static size_t slot_size(const struct gf_map *map)
{
    return sizeof(struct slot) + ((map->value_size + 7) & ~(size_t)7);
}

static struct slot *slot_at(const struct gf_map *map, size_t index)
{
    return (struct slot *)(map->slots + index * slot_size(map));
}

static size_t home_of(const struct gf_map *map, uint64_t key)
{
    return gf_hash_number(GF_HASH_SEED, key) & (map->capacity - 1);
}

/* The index that holds `key`, or the free one where it belongs. */
static size_t probe(const struct gf_map *map, uint64_t key)
{
    size_t index = home_of(map, key);
    while (slot_at(map, index)->used && slot_at(map, index)->key != key)
        index = (index + 1) & (map->capacity - 1);
    return index;
}

static bool grow(struct gf_map *map)
{
    struct gf_map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY;
    larger.slots = gf_pages_alloc(larger.capacity * slot_size(map));
    if (!larger.slots)
        return false;

    for (size_t i = 0; i < map->capacity; i++) {
        const struct slot *slot = slot_at(map, i);
        if (slot->used)
            memcpy(slot_at(&larger, probe(&larger, slot->key)), slot, slot_size(map));
    }
    gf_map_clear(map);
    *map = larger;
    return true;
}

/* Pulls later entries back into the hole, so that no probe sequence is cut short. */
static void remove_at(struct gf_map *map, size_t hole)
{
    size_t mask = map->capacity - 1;
    for (size_t i = (hole + 1) & mask; slot_at(map, i)->used; i = (i + 1) & mask) {
        size_t displacement = (i - home_of(map, slot_at(map, i)->key)) & mask;
        if (displacement >= ((i - hole) & mask)) {
            memcpy(slot_at(map, hole), slot_at(map, i), slot_size(map));
            hole = i;
        }
    }
    memset(slot_at(map, hole), 0, slot_size(map));
    map->count--;
}

void *gf_map_find(const struct gf_map *map, uint64_t key)
{
    if (!map->count)
        return NULL;
    struct slot *slot = slot_at(map, probe(map, key));
    return slot->used ? slot->value : NULL;
}

void *gf_map_insert(struct gf_map *map, uint64_t key)
{
    void *value = gf_map_find(map, key);
    if (value)
        return value;
    if (map->count * 4 >= map->capacity * 3 && !grow(map))
        return NULL;

    struct slot *slot = slot_at(map, probe(map, key));
    slot->key = key;
    slot->used = true;
    map->count++;
    return slot->value;
}

void *gf_map_insert_within(struct gf_map *map, uint64_t key, size_t limit)
{
    return map->count < limit ? gf_map_insert(map, key) : gf_map_find(map, key);
}

void gf_map_remove(struct gf_map *map, uint64_t key)
{
    if (gf_map_find(map, key))
        remove_at(map, probe(map, key));
}

void gf_map_remove_if(struct gf_map *map,
                      bool (*is_unwanted)(uint64_t key, void *value, void *data), void *data)
{
    for (size_t i = 0; i < map->capacity; i++) {
        struct slot *slot = slot_at(map, i);
        while (slot->used && is_unwanted(slot->key, slot->value, data))
            remove_at(map, i);
    }
}

void *gf_map_next(const struct gf_map *map, size_t *cursor)
{
    while (*cursor < map->capacity) {
        struct slot *slot = slot_at(map, (*cursor)++);
        if (slot->used)
            return slot->value;
    }
    return NULL;
}

void gf_map_empty(struct gf_map *map)
{
    if (map->count < map->capacity / 8)
        gf_map_clear(map);
    else if (map->count)
        memset(map->slots, 0, map->capacity * slot_size(map));
    map->count = 0;
}

void gf_map_clear(struct gf_map *map)
{
    gf_pages_free(map->slots, map->capacity * slot_size(map));
    *map = (struct gf_map){.value_size = map->value_size};
}
