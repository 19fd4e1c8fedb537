/*
 * Pairs the draws of two sides. A draw's id holds its program, its size and whether it draws to a
 * window, so editing any of them renames it. Each rule pairs, in the frame's order, the draws that
 * it gives the same key, and leaves the rest to weaker rules.
 */
#include "tools/analysis/diff/draws.h"

enum {
    ID = 1 << 0,
    CALL = 1 << 1, /* With the label */
    SIZE = 1 << 2,
    PROGRAM = 1 << 3,
    /* A draw that lacks one of these three is passed over. */
    LABEL = 1 << 4,
    PROGRAM_LABEL = 1 << 5,
    SITE = 1 << 6,
    /* The nearest draw before or after it that is paired already. */
    PREVIOUS = 1 << 7,
    NEXT = 1 << 8,
    /* Its place among the draws of its shape, if ids cannot be trusted. */
    PLACE_IF_RENUMBERED = 1 << 9,
    /* The same among those of its shape and program. */
    PLACE_IF_RETARGETED = 1 << 10,
    TARGET = 1 << 11,
};

/* Ever finer ways to tell draws apart. Ids go by the last. */
static const unsigned families[] = {
    CALL | SIZE,
    CALL | SIZE | PROGRAM,
    CALL | SIZE | PROGRAM | TARGET,
};

static const unsigned rules[] = {
    CALL | SIZE | PROGRAM | PLACE_IF_RENUMBERED,
    CALL | SIZE | PROGRAM | PLACE_IF_RETARGETED,
    ID,
    CALL | SIZE | PROGRAM | PREVIOUS,
    CALL | SIZE | PROGRAM | NEXT,
    CALL | SIZE | PROGRAM,
    CALL | SIZE | LABEL,
    CALL | SIZE | PROGRAM_LABEL,
    CALL | SIZE | PREVIOUS | SITE,
    CALL | SIZE | PREVIOUS | NEXT,
    CALL | SIZE | PREVIOUS,
    CALL | SIZE | NEXT,
    CALL | PROGRAM | PREVIOUS,
    CALL | PROGRAM | NEXT,
    CALL | LABEL,
};

struct matcher {
    struct gf_lasting_draws *sides;
    struct gf_map census; /* How many each side has, in each of the families */
};

struct keyed {
    uint64_t key;
    size_t place;
};

struct keyed_draws {
    struct keyed *of;
    size_t count;
};

static uint64_t with_text(uint64_t hash, const char *text)
{
    return gf_hash_number(hash, gf_hash_text(GF_HASH_SEED, text ? text : ""));
}

const struct gf_target_info *gf_row_target(const struct gf_row *row)
{
    const struct gf_pass *pass = gf_section_pass(row->section, row->pass.value);
    return pass && pass->target.framebuffer >= 0 ? &pass->target : NULL;
}

static uint64_t key_of_row(const struct gf_row *row, unsigned rule)
{
    uint64_t key = gf_hash_number(GF_HASH_SEED, row->kind);
    if (rule & ID)
        key = gf_hash_number(key, row->id);
    if (rule & CALL)
        key = with_text(with_text(key, row->call), row->label);
    if (rule & SIZE)
        key = gf_hash_number(gf_hash_number(key, row->vertices), row->instances);
    if (rule & TARGET) {
        const struct gf_target_info *target = gf_row_target(row);
        key = gf_hash_number(key, target && target->framebuffer);
    }
    return rule & PROGRAM ? gf_hash_number(key, row->program + 1) : key;
}

uint64_t gf_row_shape(const struct gf_row *row)
{
    return key_of_row(row, CALL | SIZE);
}

static size_t *census_of(struct matcher *matcher, const struct gf_row *row, unsigned rule)
{
    return gf_need(gf_map_insert(&matcher->census, key_of_row(row, rule)));
}

static bool is_balanced(struct matcher *matcher, const struct gf_row *row, unsigned rule)
{
    const size_t *counts = census_of(matcher, row, rule);
    return counts[GF_BEFORE] == counts[GF_AFTER];
}

/* Ids number alike draws, so giving one of them another program or target renumbers the rest. */
static bool is_renumbered(struct matcher *matcher, const struct gf_row *row, const unsigned *family)
{
    return is_balanced(matcher, row, family[0]) && !is_balanced(matcher, row, family[1]);
}

/* A name for a pair that is the same on both sides. */
static uint64_t name_of_pair(const struct gf_lasting_draw *draw, enum gf_when when)
{
    return (uintptr_t)(when == GF_BEFORE ? draw : draw->partner);
}

static bool add_stack(uint64_t *key, const struct gf_site_record *site)
{
    for (size_t i = 0; site && i < site->depth; i++) {
        const struct gf_stack_entry *call = &site->stack[i];
        *key =
            gf_hash_number(with_text(with_text(*key, call->module), call->build_id), call->offset);
    }
    return site && site->stack;
}

/* Returns false if the rule passes over the draw. */
static bool add_names(uint64_t *key, const struct gf_profile *profile, const struct gf_row *row,
                      unsigned rule)
{
    const char *name = "";
    if (rule & LABEL)
        name = row->label;
    if (rule & PROGRAM_LABEL)
        name = gf_profile_program_label(profile, row->program);
    if (rule & SITE)
        return add_stack(key, gf_run_site(row->section->context->run, row->site));
    *key = with_text(*key, name);
    return name;
}

static int by_key(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return GF_COMPARE(a->place, b->place);
}

static struct keyed_draws key_draws(struct matcher *matcher, enum gf_when when, unsigned rule)
{
    const struct gf_lasting_draws *draws = &matcher->sides[when];
    struct keyed_draws keyed = {gf_new(draws->count, sizeof(struct keyed))};
    struct gf_map places = GF_MAP_OF(size_t);
    uint64_t previous = 0;
    for (size_t i = 0, next = 0; i < draws->count; i++) {
        const struct gf_row *row = draws->of[i].row;
        if (draws->of[i].partner) {
            previous = name_of_pair(&draws->of[i], when);
            continue;
        }
        while (next < draws->count && (next < i || !draws->of[next].partner))
            next++;
        uint64_t key = gf_hash_number(key_of_row(row, rule), rule & PREVIOUS ? previous : 0);
        if (rule & NEXT && next < draws->count)
            key = gf_hash_number(key, name_of_pair(&draws->of[next], when));
        if (rule & (PLACE_IF_RENUMBERED | PLACE_IF_RETARGETED)) {
            const unsigned *family = &families[rule & PLACE_IF_RETARGETED ? 1 : 0];
            size_t *place = gf_need(gf_map_insert(&places, key_of_row(row, *family)));
            key = gf_hash_number(key, (*place)++);
            if (!is_renumbered(matcher, row, family))
                continue;
        }
        if (add_names(&key, draws->profile, row, rule))
            keyed.of[keyed.count++] = (struct keyed){key, i};
    }
    gf_map_clear(&places);
    qsort(keyed.of, keyed.count, sizeof(*keyed.of), by_key);
    return keyed;
}

static void apply(struct matcher *matcher, unsigned rule)
{
    struct keyed_draws before = key_draws(matcher, GF_BEFORE, rule);
    struct keyed_draws after = key_draws(matcher, GF_AFTER, rule);
    for (size_t i = 0, j = 0; i < before.count && j < after.count;) {
        if (before.of[i].key != after.of[j].key) {
            ++*(before.of[i].key < after.of[j].key ? &i : &j);
            continue;
        }
        struct gf_lasting_draw *old = &matcher->sides[GF_BEFORE].of[before.of[i++].place];
        old->partner = &matcher->sides[GF_AFTER].of[after.of[j++].place];
        old->partner->partner = old;
    }
    free(before.of);
    free(after.of);
}

void gf_lasting_draws_match(struct gf_lasting_draws sides[GF_SIDES])
{
    struct matcher matcher = {sides, GF_MAP_OF(size_t[GF_SIDES])};
    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < sides[when].count; i++) {
            for (size_t family = 0; family < GF_COUNT(families); family++)
                census_of(&matcher, sides[when].of[i].row, families[family])[when]++;
        }
    }
    for (size_t i = 0; i < GF_COUNT(rules); i++)
        apply(&matcher, rules[i]);
    gf_map_clear(&matcher.census);
}
