/*
 * Finds the same context in different runs. Serial numbers shift when a benchmark gains a scene,
 * so contexts are known by what they draw, and only those alike in that by their order.
 */
#include "tools/analysis/diff/draws.h"

#define MAX_CONTEXTS 1000
#define SKETCH_SIZE 64
/* Large frames are sampled, so smaller differences in likeness than one step mean nothing. */
#define LIKENESS_STEPS 4

/* From the most telling: an edited shader changes ids, and a new mesh changes shapes too. */
enum trait {
    TRAIT_ID,
    TRAIT_SHAPE,
    TRAIT_PROGRAM,
    TRAIT_LABEL,
    TRAIT_COUNT,
};

static const int trait_weights[TRAIT_COUNT] = {4, 2, 2, 2};

/* Each trait's set is kept as its least hashes, of which two sets share as large a part. */
struct candidate {
    struct gf_repeats repeats;
    uint64_t sketches[TRAIT_COUNT][SKETCH_SIZE];
    bool has_draws;
    struct candidate *partner;
};

struct candidates {
    struct candidate *of;
    size_t count;
};

struct pair {
    int likeness;
    bool is_same_place;
    uint32_t first;
    uint32_t second;
};

static void add_to_sketch(uint64_t *sketch, uint64_t member)
{
    for (size_t i = 0; member && i < SKETCH_SIZE; i++) {
        uint64_t hash = gf_hash_number(gf_hash_number(GF_HASH_SEED, i), member);
        sketch[i] = sketch[i] ? GF_MIN(sketch[i], hash) : hash;
    }
}

static void add_section(struct candidate *candidate, const struct gf_section *section)
{
    *GF_APPEND(candidate->repeats.of, candidate->repeats.count) = section;
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        /* Everybody clears. */
        if (row->kind != GF_ROW_DRAW)
            continue;
        candidate->has_draws = true;
        add_to_sketch(candidate->sketches[TRAIT_ID], row->id);
        add_to_sketch(candidate->sketches[TRAIT_SHAPE], gf_row_shape(row));
        add_to_sketch(candidate->sketches[TRAIT_PROGRAM], row->program);
        add_to_sketch(candidate->sketches[TRAIT_LABEL],
                      row->label ? gf_hash_text(GF_HASH_SEED, row->label) : 0);
    }
}

/* 0 to LIKENESS_STEPS. */
static int overlap(const struct candidate *a, const struct candidate *b, enum trait trait)
{
    int shared = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        shared += a->sketches[trait][i] && a->sketches[trait][i] == b->sketches[trait][i];
    return (shared * LIKENESS_STEPS + SKETCH_SIZE - 1) / SKETCH_SIZE;
}

static double draws_per_frame(const struct candidate *candidate)
{
    return round(gf_series_mean(&candidate->repeats.of[0]->frames.parts[GF_PART_DRAWS]));
}

bool gf_runs_share_command(const struct gf_run *a, const struct gf_run *b)
{
    return json_object_equal(json_object_object_get(a->json, "command"),
                             json_object_object_get(b->json, "command"));
}

static bool ran_same_command(const struct candidate *a, const struct candidate *b)
{
    return gf_runs_share_command(a->repeats.of[0]->context->run, b->repeats.of[0]->context->run);
}

/* 0 if they are not the same context. */
static int likeness(const struct candidate *a, const struct candidate *b, bool is_one_side)
{
    /* Nothing was edited within a side, and its directory may hold several programs. */
    if (is_one_side && overlap(a, b, TRAIT_ID) <= LIKENESS_STEPS / 2 && !ran_same_command(a, b))
        return 0;
    if (!a->has_draws || !b->has_draws)
        return 1 + (draws_per_frame(a) == draws_per_frame(b)) + 2 * ran_same_command(a, b);
    int sum = 0;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        sum += trait_weights[trait] * overlap(a, b, trait);
    return sum;
}

static int likeliest_first(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    if (a->likeness != b->likeness)
        return b->likeness - a->likeness;
    if (a->is_same_place != b->is_same_place)
        return b->is_same_place - a->is_same_place;
    return a->first != b->first ? (int)a->first - (int)b->first : (int)a->second - (int)b->second;
}

static void pair_up(struct candidates *firsts, struct candidates *seconds, bool is_one_side)
{
    struct pair *pairs = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < firsts->count; i++) {
        firsts->of[i].partner = NULL;
        for (uint32_t j = 0; j < seconds->count; j++) {
            int score = likeness(&firsts->of[i], &seconds->of[j], is_one_side);
            /* Whoever compares two lone contexts means it, however unlike they are. */
            if (score || (!is_one_side && firsts->count == 1 && seconds->count == 1))
                *GF_APPEND(pairs, count) =
                    (struct pair){score, i == j && firsts->count == seconds->count, i, j};
        }
    }
    if (pairs)
        qsort(pairs, count, sizeof(*pairs), likeliest_first);
    for (size_t i = 0; i < count; i++) {
        struct candidate *first = &firsts->of[pairs[i].first];
        struct candidate *second = &seconds->of[pairs[i].second];
        if (!first->partner && !second->partner) {
            first->partner = second;
            second->partner = first;
        }
    }
    free(pairs);
}

static struct candidate *add_candidate(struct candidates *candidates, const struct gf_side *side)
{
    if (candidates->count == MAX_CONTEXTS)
        gf_fail("%s has more than %d contexts; choose one with --context", side->logs.operand,
                MAX_CONTEXTS);
    return GF_APPEND(candidates->of, candidates->count);
}

static void merge_run(struct candidates *known, struct candidates *run, const struct gf_side *side)
{
    pair_up(known, run, true);
    /* Those with partners go first, because adding a candidate moves the others. */
    for (size_t i = 0; i < run->count; i++) {
        if (run->of[i].partner)
            add_section(run->of[i].partner, run->of[i].repeats.of[0]);
    }
    for (size_t i = 0; i < run->count; i++) {
        if (run->of[i].partner)
            free(run->of[i].repeats.of);
        else
            *add_candidate(known, side) = run->of[i];
    }
    free(run->of);
}

/* The date orders runs across boots, and the boot clock those within a second. */
static int earliest_first(const void *left, const void *right)
{
    const struct gf_run_record *a = (*(const struct gf_section *const *)left)->context->run->line;
    const struct gf_run_record *b = (*(const struct gf_section *const *)right)->context->run->line;
    int order = strcmp(a->started ? a->started : "", b->started ? b->started : "");
    int64_t a_ns = gf_run_origin_ns(a), b_ns = gf_run_origin_ns(b);
    return order ? order : GF_COMPARE(a_ns, b_ns);
}

static struct candidates candidates_of(const struct gf_side *side)
{
    const struct gf_profile *profile = side->profile;
    struct candidates known = {0};
    for (size_t next = 0; next < profile->section_count;) {
        const struct gf_run *current = profile->sections[next]->context->run;
        struct candidates run = {0};
        for (; next < profile->section_count && profile->sections[next]->context->run == current;
             next++)
            add_section(add_candidate(&run, side), profile->sections[next]);
        merge_run(&known, &run, side);
    }
    for (size_t i = 0; i < known.count; i++) {
        struct gf_repeats *repeats = &known.of[i].repeats;
        qsort(repeats->of, repeats->count, sizeof(const struct gf_section *), earliest_first);
        known.of[i].partner = NULL;
    }
    return known;
}

static enum gf_schedule schedule_of(const struct gf_repeats *a, const struct gf_repeats *b)
{
    if (a->count < 2 || b->count < 2)
        return GF_SCHEDULE_UNKNOWN;
    if (earliest_first(&a->of[a->count - 1], b->of) < 0 ||
        earliest_first(&b->of[b->count - 1], a->of) < 0)
        return GF_SCHEDULE_SIDE_BY_SIDE;
    bool alternates = a->count == b->count;
    for (size_t i = 1; alternates && i < a->count; i++)
        alternates = earliest_first(&a->of[i - 1], &b->of[i]) < 0 &&
                     earliest_first(&b->of[i - 1], &a->of[i]) < 0;
    return alternates ? GF_SCHEDULE_ALTERNATING : GF_SCHEDULE_UNKNOWN;
}

static void add_context(struct gf_diff *diff, const struct candidate *before,
                        const struct candidate *after)
{
    struct gf_context_change *context = GF_APPEND(diff->contexts, diff->context_count);
    if (before)
        context->sides[GF_BEFORE] = before->repeats;
    if (after)
        context->sides[GF_AFTER] = after->repeats;
    context->schedule = schedule_of(&context->sides[GF_BEFORE], &context->sides[GF_AFTER]);
}

void gf_diff_match_contexts(struct gf_diff *diff)
{
    struct candidates before = candidates_of(&diff->sides[GF_BEFORE]);
    struct candidates after = candidates_of(&diff->sides[GF_AFTER]);
    pair_up(&before, &after, false);
    for (size_t i = 0; i < after.count; i++)
        add_context(diff, after.of[i].partner, &after.of[i]);
    for (size_t i = 0; i < before.count; i++) {
        if (!before.of[i].partner)
            add_context(diff, &before.of[i], NULL);
    }
    free(before.of);
    free(after.of);
}
