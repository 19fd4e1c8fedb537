#include "tools/analysis/profile/store.h"

#include <json-c/json_visit.h>
#include <stdalign.h>

#define FULL_BYTES (48 << 20)
#define OVERRUN_BYTES (56 << 20)
#define MAX_NAME_BYTES (4 << 20)
/* What malloc and a table add to a block, and what json-c spends on an object and on a value. */
#define BLOCK_OVERHEAD_BYTES 32
#define JSON_OBJECT_BYTES 800
#define JSON_VALUE_BYTES 160

struct gf_store_block {
    struct gf_store_block *next;
    alignas(max_align_t) char bytes[];
};

struct gf_name {
    struct gf_name *follower;
    char text[];
};

void gf_store_finish(struct gf_store *store)
{
    while (store->blocks) {
        struct gf_store_block *next = store->blocks->next;
        free(store->blocks);
        store->blocks = next;
    }
    if (store->payer)
        store->payer->bytes -= store->bytes;
    json_object_put(store->kept);
    gf_map_clear(&store->words.by_hash);
    gf_map_clear(&store->labels.by_hash);
}

bool gf_store_is_full(const struct gf_store *store)
{
    return (store->payer ? store->payer : store)->bytes >= FULL_BYTES;
}

bool gf_store_is_overrun(const struct gf_store *store)
{
    return (store->payer ? store->payer : store)->bytes >= OVERRUN_BYTES;
}

static void charge(struct gf_store *store, size_t bytes)
{
    store->bytes += bytes;
    if (store->payer)
        store->payer->bytes += bytes;
}

void *gf_store_new(struct gf_store *store, size_t size)
{
    struct gf_store_block *block = gf_new(1, sizeof(*block) + size);
    block->next = store->blocks;
    store->blocks = block;
    charge(store, size + BLOCK_OVERHEAD_BYTES);
    return block->bytes;
}

void *gf_store_copy(struct gf_store *store, const void *bytes, size_t size)
{
    return memcpy(gf_store_new(store, size), bytes, size);
}

void *gf_store_insert(struct gf_store *store, struct gf_map *map, uint64_t key)
{
    size_t old_capacity = map->capacity;
    void *value = gf_need(gf_map_insert(map, key));
    charge(store, (map->capacity - old_capacity) * (2 * sizeof(key) + map->value_size));
    return value;
}

static int count_json(struct json_object *json, int flags, struct json_object *parent,
                      const char *key, size_t *index, void *data)
{
    (void)parent;
    (void)index;
    struct gf_store *store = data;
    if (flags != JSON_C_VISIT_SECOND)
        store->bytes +=
            (json_object_is_type(json, json_type_object) ? JSON_OBJECT_BYTES : JSON_VALUE_BYTES) +
            json_object_get_string_len(json) + (key ? strlen(key) : 0);
    return JSON_C_VISIT_RETURN_CONTINUE;
}

struct json_object *gf_store_keep(struct gf_store *store, struct json_object *json)
{
    if (!store->kept)
        store->kept = gf_json_array();
    json_c_visit(json, 0, count_json, store);
    return gf_need(json_object_array_add(store->kept, json_object_get(json)) == 0 ? json : NULL);
}

const void *gf_store_record(struct gf_store *store, const struct gf_line *line)
{
    struct gf_entry *entry =
        gf_store_new(store, gf_entry_size(line->type, gf_line_record(line), NULL));
    gf_entry_init(entry, line->type, gf_line_record(line), NULL);
    return entry->record;
}

/* NULL if it is new and there is no room. */
static struct gf_name *name_for(struct gf_store *store, struct gf_names *names, const char *text)
{
    names->by_hash.value_size = sizeof(struct gf_name *);
    uint64_t hash = gf_hash_text(GF_HASH_SEED, text);
    struct gf_name **known = gf_map_find(&names->by_hash, hash);
    if (known)
        return *known;

    size_t size = strlen(text) + 1;
    if (names->bytes + size > MAX_NAME_BYTES)
        return NULL;
    names->bytes += size + 2 * BLOCK_OVERHEAD_BYTES;
    known = gf_store_insert(store, &names->by_hash, hash);
    *known = gf_store_new(store, sizeof(**known) + size);
    memcpy((*known)->text, text, size);
    return *known;
}

/* Lines name their counters in one order, so what followed the latest name last time is tried. */
static const char *intern(struct gf_store *store, struct gf_names *names, const char *text)
{
    if (!text)
        return NULL;
    struct gf_name *name = names->latest ? names->latest->follower : NULL;
    if (!name || strcmp(name->text, text) != 0)
        name = name_for(store, names, text);
    if (names->latest)
        names->latest->follower = name;
    names->latest = name;
    return name ? name->text : "(too many names)";
}

const char *gf_store_word(struct gf_store *store, const char *text)
{
    return intern(store, &store->words, text);
}

const char *gf_store_label(struct gf_store *store, const char *text)
{
    return text && *text ? intern(store, &store->labels, text) : NULL;
}

static const char *keep_text(void *store, const char *text, enum gf_field_kind kind)
{
    return (kind == GF_FIELD_TEXT ? gf_store_label : gf_store_word)(store, text);
}

struct gf_text_keeper gf_store_keeper(struct gf_store *store)
{
    return (struct gf_text_keeper){keep_text, store};
}
