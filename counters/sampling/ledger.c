#include "counters/sampling/ledger.h"

#define MAX_ENTRIES 12000
#define MAX_ESTIMATES 1000
/* An entry that this many draw frames have not had may make room for another. */
#define STALE_AFTER_FRAMES 16

struct family {
    uint32_t seen_in;
    uint32_t members;
    uint64_t size; /* of its first member */
    bool size_varies;
};

void gf_ledger_init(struct gf_ledger *ledger)
{
    *ledger = (struct gf_ledger){
        .entries = GF_MAP_OF(struct gf_ledger_entry),
        .families = GF_MAP_OF(struct family),
        .alike = GF_MAP_OF(uint32_t),
        .estimates = GF_MAP_OF(struct gf_estimate),
    };
}

void gf_ledger_finish(struct gf_ledger *ledger)
{
    gf_map_clear(&ledger->entries);
    gf_map_clear(&ledger->families);
    gf_map_clear(&ledger->alike);
    gf_map_clear(&ledger->estimates);
}

static bool is_stale(uint64_t key, void *value, void *data)
{
    const struct gf_ledger_entry *entry = value;
    const struct gf_ledger *ledger = data;
    (void)key;
    return ledger->frame - entry->seen_in > STALE_AFTER_FRAMES;
}

void gf_ledger_begin_frame(struct gf_ledger *ledger)
{
    ledger->frame++;
    gf_map_clear(&ledger->alike);
    if (ledger->entries.count > MAX_ENTRIES / 2)
        gf_map_remove_if(&ledger->entries, is_stale, ledger);
    if (ledger->families.count >= MAX_ENTRIES)
        gf_map_clear(&ledger->families);
}

static void *find_or_add(struct gf_map *map, uint64_t key)
{
    return map->count < MAX_ENTRIES ? gf_map_insert(map, key) : gf_map_find(map, key);
}

/*
 * Size is part of a draw's name, or one mesh that is culled would rename all that share its
 * program. But the only draw of its family, if its size changes, is one draw: particles, or text.
 */
static bool is_named_by_size(struct gf_ledger *ledger, uint64_t family_key, uint64_t size)
{
    struct family *family = find_or_add(&ledger->families, family_key);
    if (!family)
        return true;
    if (family->seen_in == ledger->frame) {
        family->members++;
        return true;
    }
    bool was_alone = family->members == 1;
    *family = (struct family){
        .seen_in = ledger->frame,
        .members = 1,
        .size = size,
        .size_varies = was_alone && (family->size_varies || family->size != size),
    };
    return !family->size_varies;
}

static uint64_t key_of(struct gf_ledger *ledger, const struct gf_call *call, uint64_t setting)
{
    uint64_t key = gf_hash_number(gf_hash_text(setting, call->name), call->shape);
    uint64_t size = gf_hash_number(gf_hash_number(GF_HASH_SEED, call->vertices), call->instances);
    if (is_named_by_size(ledger, key, size))
        key = gf_hash_number(key, size);
    uint32_t *earlier = find_or_add(&ledger->alike, key);
    return gf_hash_number(key, earlier ? (*earlier)++ : 0);
}

struct gf_ledger_entry *gf_ledger_visit(struct gf_ledger *ledger, const struct gf_call *call,
                                        uint64_t setting)
{
    uint64_t key = key_of(ledger, call, setting);
    struct gf_ledger_entry *entry = find_or_add(&ledger->entries, key);
    if (!entry) {
        entry = &ledger->overflow;
        *entry = (struct gf_ledger_entry){0};
    }
    entry->key = key;
    entry->seen_in = ledger->frame;
    entry->unlogged++;
    entry->run = -1;
    entry->is_op = gf_call_is_op(call);
    return entry;
}

/* Noise only ever adds time, so a sample pulls the figure down at once but up only by steps. */
void gf_ledger_add_sample(struct gf_ledger *ledger, uint64_t key, int64_t gpu_ns, bool warmed)
{
    struct gf_ledger_entry *entry = gf_map_find(&ledger->entries, key);
    if (!entry || (warmed && entry->samples))
        return;
    float sample_ns = (float)GF_MAX(gpu_ns, 1);
    entry->alone_ns = entry->samples ? GF_MIN(sample_ns, 2 * entry->alone_ns) : sample_ns;
    entry->samples += entry->samples < UINT16_MAX;
}

struct gf_estimate *gf_ledger_estimate(struct gf_ledger *ledger, uint64_t key)
{
    if (ledger->estimates.count >= MAX_ESTIMATES)
        gf_map_clear(&ledger->estimates);
    return gf_map_insert(&ledger->estimates, key);
}
