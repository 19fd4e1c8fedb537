#include "tools/analysis/shaders/comparison.h"

#define NO_EFFECT ((struct gf_effect){NAN, NAN, NAN})

double gf_amounts_change(struct gf_amounts amounts)
{
    return amounts.after == amounts.before
               ? 0
               : (amounts.after - amounts.before) / fabs(amounts.before);
}

static const struct gf_binary *counterpart(const struct gf_catalog_program *other,
                                           const struct gf_binary *binary)
{
    for (size_t i = 0; other && i < other->binary_count; i++) {
        const struct gf_binary *found = &other->binaries[i];
        if (found->stage == binary->stage && found->at_draw == binary->at_draw &&
            found->ordinal == binary->ordinal && strcmp(found->variant, binary->variant) == 0)
            return found;
    }
    return NULL;
}

/* A draw's repeat of the link's figures is a shader of its own only if the other side's is not. */
static void add_shared(struct gf_shader_pairs *pairs, const struct gf_catalog_program *program,
                       const struct gf_catalog *after)
{
    const struct gf_catalog_program *other = gf_catalog_find(after, program->hash);
    for (size_t i = 0; i < program->binary_count; i++) {
        const struct gf_binary *old = &program->binaries[i], *new = counterpart(other, old);
        if (new && !(old->repeats_link && new->repeats_link))
            *GF_APPEND(pairs->of, pairs->count) = (struct gf_shader_pair){program, old, new};
    }
}

static struct gf_shader_pairs find_unmatched(const struct gf_catalog *side,
                                             const struct gf_catalog *other, bool is_before)
{
    struct gf_shader_pairs pairs = {0};
    for (size_t i = 0; i < side->program_count; i++) {
        const struct gf_catalog_program *program = side->programs[i];
        for (size_t j = 0; j < program->binary_count; j++) {
            const struct gf_binary *binary = &program->binaries[j];
            if (binary->repeats_link || counterpart(gf_catalog_find(other, program->hash), binary))
                continue;
            *GF_APPEND(pairs.of, pairs.count) = (struct gf_shader_pair){
                program, is_before ? binary : NULL, is_before ? NULL : binary};
        }
    }
    return pairs;
}

/* False unless both sides have the figure. */
static bool read_values(const struct gf_shader_pair *shader, const char *statistic,
                        struct gf_amounts *values)
{
    *values = (struct gf_amounts){gf_binary_statistic(shader->before, statistic),
                                  gf_binary_statistic(shader->after, statistic)};
    return !isnan(values->before) && !isnan(values->after);
}

static bool have_loops_changed(const struct gf_shader_pair *shader)
{
    struct gf_amounts loops;
    return read_values(shader, "loops", &loops) && loops.before != loops.after;
}

/* A loop's body counts once, so unrolling makes the other figures incomparable. */
static bool read_comparable(const struct gf_shader_pair *shader, const char *statistic,
                            struct gf_amounts *values)
{
    return read_values(shader, statistic, values) &&
           (strcmp(statistic, "loops") == 0 || !have_loops_changed(shader));
}

static void add_amounts(struct gf_amounts *sums, struct gf_amounts terms)
{
    sums->before += terms.before;
    sums->after += terms.after;
}

bool gf_program_change_sum(const struct gf_program_change *program, const char *statistic,
                           struct gf_amounts *sums)
{
    bool has_changed = false;
    *sums = (struct gf_amounts){0};
    for (size_t i = 0; i < program->shaders.count; i++) {
        struct gf_amounts values;
        if (read_comparable(&program->shaders.of[i], statistic, &values)) {
            add_amounts(sums, values);
            has_changed |= values.before != values.after;
        }
    }
    return has_changed;
}

static void add_effect(struct gf_effect *effect, const struct gf_program_change *program)
{
    double share = program->program->share, change = gf_amounts_change(program->frame_ns);
    gf_accumulate(&effect->share, share);
    if (isfinite(change)) {
        gf_accumulate(&effect->measured, share * change);
        gf_accumulate(&effect->measured_share, share);
    }
}

static void compare_program(struct gf_comparison *comparison, const struct gf_catalog_program *old,
                            const struct gf_catalog_program *new)
{
    const struct gf_catalog *before = comparison->before;
    struct gf_program_change *change = GF_APPEND(comparison->programs, comparison->program_count);
    change->program = old;
    change->frame_ns = gf_cost_compare(old->cost, new->cost);
    for (size_t i = 0; i < old->member_count; i++)
        add_shared(&change->shaders, old->members[i], comparison->after);

    struct gf_amounts sums;
    for (size_t i = 0; i < before->statistic_count && !change->is_affected; i++)
        change->is_affected = gf_program_change_sum(change, before->statistics[i], &sums);
    if (change->shaders.count)
        add_effect(change->is_affected ? &comparison->affected : &comparison->unaffected, change);
}

static bool is_more_better(const char *statistic)
{
    static const char *const occupancies[] = {"threads", "waves", "max_waves"};
    for (size_t i = 0; i < GF_COUNT(occupancies); i++) {
        if (strcmp(statistic, occupancies[i]) == 0)
            return true;
    }
    return false;
}

static double size_of(const void *change)
{
    return fabs(gf_amounts_change(((const struct gf_shader_change *)change)->values));
}

/* Returns false if no shader has the statistic on both sides. */
static bool count_shaders(struct gf_statistic_change *statistic,
                          const struct gf_shader_pairs *shared)
{
    bool is_shared = false;
    for (size_t i = 0; i < shared->count; i++) {
        struct gf_amounts values;
        if (!read_comparable(&shared->of[i], statistic->name, &values))
            continue;
        is_shared = true;
        add_amounts(&statistic->shared, values);
        if (values.before == values.after)
            continue;
        add_amounts(&statistic->affected, values);
        bool is_helped = (values.after > values.before) == is_more_better(statistic->name);
        struct gf_shader_changes *list = is_helped ? &statistic->helped : &statistic->hurt;
        *GF_APPEND(list->of, list->count) = (struct gf_shader_change){&shared->of[i], values};
    }
    gf_rank(statistic->helped.of, statistic->helped.count, sizeof(struct gf_shader_change),
            size_of);
    gf_rank(statistic->hurt.of, statistic->hurt.count, sizeof(struct gf_shader_change), size_of);
    return is_shared;
}

static void weigh_programs(struct gf_statistic_change *statistic,
                           const struct gf_comparison *comparison)
{
    for (size_t i = 0; i < comparison->program_count; i++) {
        const struct gf_program_change *program = &comparison->programs[i];
        struct gf_amounts sums;
        if (gf_program_change_sum(program, statistic->name, &sums)) {
            gf_accumulate(&statistic->weighted, program->program->share * gf_amounts_change(sums));
            add_effect(&statistic->effect, program);
        }
    }
}

static void gather_notes(struct gf_comparison *comparison)
{
    const char *before = comparison->before->renderer, *after = comparison->after->renderer;
    struct gf_notes *notes = &comparison->notes;
    for (size_t i = 0; i < comparison->before->notes.count; i++)
        gf_notes_add(notes, "Before: %s", comparison->before->notes.of[i]);
    for (size_t i = 0; i < comparison->after->notes.count; i++)
        gf_notes_add(notes, "After: %s", comparison->after->notes.of[i]);
    if (before && after && strcmp(before, after) != 0)
        gf_notes_add(notes, "The renderer changed from %s to %s.", before, after);
    size_t left_out = 0;
    for (size_t i = 0; i < comparison->shared.count; i++)
        left_out += have_loops_changed(&comparison->shared.of[i]);
    if (left_out)
        gf_notes_add(notes,
                     "The loop count changed in %zu shader%s, which the other statistics leave "
                     "out, as in shader-db.",
                     left_out, gf_text_plural((double)left_out));
}

void gf_comparison_init(struct gf_comparison *comparison, const struct gf_catalog *before,
                        const struct gf_catalog *after)
{
    *comparison = (struct gf_comparison){
        .before = before,
        .after = after,
        .lost = find_unmatched(before, after, true),
        .gained = find_unmatched(after, before, false),
        .affected = NO_EFFECT,
        .unaffected = NO_EFFECT,
    };
    for (size_t i = 0; i < before->program_count; i++) {
        const struct gf_catalog_program *old = before->programs[i];
        const struct gf_catalog_program *new = gf_catalog_find(after, old->hash);
        add_shared(&comparison->shared, old, after);
        if (new)
            compare_program(comparison, old, new);
    }
    for (size_t i = 0; i < before->statistic_count; i++) {
        struct gf_statistic_change statistic = {before->statistics[i], .weighted = NAN,
                                                .effect = NO_EFFECT};
        if (!count_shaders(&statistic, &comparison->shared))
            continue;
        weigh_programs(&statistic, comparison);
        *GF_APPEND(comparison->statistics, comparison->statistic_count) = statistic;
    }
    gather_notes(comparison);
}
