#include "counters/capture/draw_keys.h"

#include "util/util.h"

#define MAX_ENTRIES 12000

struct family {
    uint32_t seen_in;
    uint32_t members;
    uint64_t size; /* of its first member */
    bool size_varies;
};

void gf_draw_keys_init(struct gf_draw_keys *keys)
{
    *keys = (struct gf_draw_keys){GF_MAP_OF(struct family), GF_MAP_OF(uint32_t)};
}

void gf_draw_keys_finish(struct gf_draw_keys *keys)
{
    gf_map_clear(&keys->families);
    gf_map_clear(&keys->alike);
}

void gf_draw_keys_begin_frame(struct gf_draw_keys *keys)
{
    keys->frame++;
    gf_map_empty(&keys->alike);
    if (keys->families.count >= MAX_ENTRIES)
        gf_map_clear(&keys->families);
}

/*
 * Size is part of a draw's name, or one mesh that is culled would rename all that share its
 * program. But the only draw of its family, if its size changes, is one draw: particles, or text.
 */
static bool is_named_by_size(struct gf_draw_keys *keys, uint64_t family_key, uint64_t size)
{
    struct family *family = gf_map_insert_within(&keys->families, family_key, MAX_ENTRIES);
    if (!family)
        return true;
    if (family->seen_in == keys->frame) {
        family->members++;
        return true;
    }
    bool was_alone = family->members == 1;
    *family = (struct family){
        .seen_in = keys->frame,
        .members = 1,
        .size = size,
        .size_varies = was_alone && (family->size_varies || family->size != size),
    };
    return !family->size_varies;
}

uint64_t gf_draw_keys_next(struct gf_draw_keys *keys, const struct gf_call *call, uint64_t setting)
{
    uint64_t key = gf_hash_number(gf_hash_text(setting, call->name), call->shape);
    uint64_t size = gf_hash_number(gf_hash_number(GF_HASH_SEED, call->vertices), call->instances);
    if (is_named_by_size(keys, key, size))
        key = gf_hash_number(key, size);
    uint32_t *earlier = gf_map_insert_within(&keys->alike, key, MAX_ENTRIES);
    return gf_hash_number(key, earlier ? (*earlier)++ : 0);
}
