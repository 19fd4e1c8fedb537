/* Compares the GPU time of each draw and op of a context. */
#include "tools/analysis/diff/draws.h"

/* A draw that cannot have moved the frame by this part of it is unchanged. */
#define NEGLIGIBLE_SHARE 0.01

enum gf_when gf_draw_change_side(const struct gf_draw_change *draw)
{
    return draw->rows[GF_AFTER] ? GF_AFTER : GF_BEFORE;
}

/* An op has the index of the draw that follows it. */
static int compare_places(const struct gf_row *a, const struct gf_row *b)
{
    if (a->index.value != b->index.value)
        return a->index.value < b->index.value ? -1 : 1;
    return a->kind != b->kind ? (int)b->kind - (int)a->kind : GF_COMPARE(a->id, b->id);
}

static int in_frame_order(const void *left, const void *right)
{
    const struct gf_lasting_draw *a = left, *b = right;
    return compare_places(a->row, b->row);
}

static struct gf_lasting_draws gather(const struct gf_side *side, const struct gf_repeats *repeats)
{
    struct gf_lasting_draws draws = {side->profile};
    struct gf_map by_id = GF_MAP_OF(const struct gf_row **);
    for (size_t run = 0; run < repeats->count; run++) {
        const struct gf_section *section = repeats->of[run];
        for (size_t i = 0; i < section->row_count; i++) {
            const struct gf_row *row = section->rows[i];
            if (row->kind > GF_ROW_OP || row->presence == 0)
                continue;
            const struct gf_row ***rows =
                gf_need(gf_map_insert(&by_id, (uint64_t)row->kind << 32 | row->id));
            if (!*rows) {
                *rows = gf_new(repeats->count, sizeof(const struct gf_row *));
                *GF_APPEND(draws.of, draws.count) = (struct gf_lasting_draw){row, *rows};
            }
            (*rows)[run] = row;
        }
    }
    gf_map_clear(&by_id);
    if (draws.of)
        qsort(draws.of, draws.count, sizeof(*draws.of), in_frame_order);
    return draws;
}

/* Only then was a draw that it lacks not drawn. */
static bool names_every_draw(const struct gf_section *section)
{
    return section->draw_frames && section->draws_in_runs <= 0 && !section->pooled;
}

/* `draw` is NULL if the side lacks it. Returns the mean of its shares. */
static double observe(struct gf_observations *times, const struct gf_side *side,
                      const struct gf_repeats *repeats, const struct gf_lasting_draw *draw)
{
    /* A context that is missing drew nothing, which is as good as one run that says so. */
    times->count = GF_MAX(repeats->count, 1);
    times->of = gf_new(times->count, sizeof(*times->of));
    double share_sum = 0, runs = 0;
    for (size_t run = 0; run < repeats->count; run++) {
        const struct gf_row *row = draw ? draw->rows[run] : NULL;
        if (row)
            times->of[run] = gf_side_row_ns(side, row);
        else if (!names_every_draw(repeats->of[run]))
            times->of[run].value = NAN;
        share_sum += row ? fmax(row->share, 0) : 0;
        runs += !isnan(times->of[run].value);
    }
    return share_sum / runs;
}

/*
 * Among many draws some would seem to change by chance, so they share the risk. Half of it goes by
 * their shares of the frame, so that a crowd of tiny draws cannot hide a heavy one.
 */
static enum gf_verdict verdict_of(const struct gf_draw_change *draw, size_t draw_count)
{
    const struct gf_change *change = &draw->change;
    const struct gf_row *before = draw->rows[GF_BEFORE], *after = draw->rows[GF_AFTER];
    if (isnan(change->values[before ? GF_AFTER : GF_BEFORE]))
        return GF_INCONCLUSIVE;
    if (!before || !after)
        return after ? GF_GAINED : GF_LOST;

    double share = (draw->shares[GF_BEFORE] + draw->shares[GF_AFTER]) / 2;
    /* Draws in the floor have equal parts of one sum, and no times of their own. */
    bool is_sunk = before->in_floor && after->in_floor;
    enum gf_verdict verdict =
        gf_change_verdict(change, is_sunk ? 0 : GF_RISK * (share + 1 / (double)draw_count) / 2);
    double reach_ns = fmax(-change->delta.low, change->delta.high);
    return verdict == GF_INCONCLUSIVE && reach_ns < NEGLIGIBLE_SHARE * before->section->gpu_ns
               ? GF_UNCHANGED
               : verdict;
}

static void add_draw(const struct gf_diff *diff, struct gf_context_change *context,
                     const struct gf_lasting_draw *before, const struct gf_lasting_draw *after)
{
    struct gf_draw_change *draw = GF_APPEND(context->draws, context->draw_count);
    const struct gf_lasting_draw *sides[GF_SIDES] = {before, after};
    struct gf_observations times[GF_SIDES];
    for (size_t when = 0; when < GF_SIDES; when++) {
        draw->rows[when] = sides[when] ? sides[when]->row : NULL;
        draw->shares[when] =
            observe(&times[when], &diff->sides[when], &context->sides[when], sides[when]);
    }
    draw->context = context;
    draw->change = gf_change_between(times, context->schedule == GF_SCHEDULE_ALTERNATING);
    free(times[GF_BEFORE].of);
    free(times[GF_AFTER].of);
}

static double grouped_ns(const struct gf_repeats *repeats)
{
    double mean_ns = 0;
    for (size_t run = 0; run < repeats->count; run++) {
        for (size_t i = 0; i < repeats->of[run]->row_count; i++) {
            const struct gf_row *row = repeats->of[run]->rows[i];
            mean_ns += row->kind > GF_ROW_OP ? fmax(row->frame_ns, 0) / (double)repeats->count : 0;
        }
    }
    return mean_ns;
}

/* The draws' times are fitted to the frame's, so all of them together would explain anything. */
static void explain(struct gf_context_change *context)
{
    const struct gf_figure_change *frame = gf_context_change_figure(context, "gpu");
    double change_ns = frame ? frame->change.delta.estimate : NAN;
    double least_ns = frame ? NEGLIGIBLE_SHARE * frame->change.values[GF_BEFORE] : NAN;
    bool has_moved = frame && fabs(change_ns) > least_ns && frame->verdict != GF_UNCHANGED;
    for (size_t i = 0; i < context->draw_count; i++) {
        struct gf_draw_change *draw = &context->draws[i];
        double delta_ns = draw->change.delta.estimate;
        bool is_sure =
            draw->verdict != GF_INCONCLUSIVE && draw->verdict != GF_UNCHANGED && !isnan(delta_ns);
        draw->leads = is_sure && !(fabs(delta_ns) < least_ns);
        draw->explains = is_sure && has_moved ? delta_ns / change_ns : NAN;
        context->explained_ns += is_sure ? delta_ns : 0;
    }
    context->unexplained_ns = change_ns - context->explained_ns;
    context->unexplained = has_moved ? context->unexplained_ns / change_ns : NAN;
}

/* One that has a time on one side only may have changed by all of it. */
static double size_of_change_ns(const struct gf_draw_change *draw)
{
    const struct gf_change *change = &draw->change;
    double ns = isnan(change->delta.estimate)
                    ? fmax(change->values[GF_BEFORE], change->values[GF_AFTER])
                    : fabs(change->delta.estimate);
    return fmax(round(ns), -1);
}

/* The noise of a heavy draw may be larger than the change of those that are the cause. */
static int largest_first(const void *left, const void *right)
{
    const struct gf_draw_change *a = left, *b = right;
    if (a->leads != b->leads)
        return a->leads ? -1 : 1;
    double a_ns = size_of_change_ns(a), b_ns = size_of_change_ns(b);
    if (a_ns != b_ns)
        return a_ns > b_ns ? -1 : 1;
    if (a->context != b->context)
        return a->context < b->context ? -1 : 1;
    return compare_places(a->rows[gf_draw_change_side(a)], b->rows[gf_draw_change_side(b)]);
}

int gf_draw_change_compare(const void *left, const void *right)
{
    return largest_first(*(const void *const *)left, *(const void *const *)right);
}

void gf_diff_compare_draws(const struct gf_diff *diff, struct gf_context_change *context)
{
    struct gf_lasting_draws sides[GF_SIDES];
    for (size_t when = 0; when < GF_SIDES; when++) {
        sides[when] = gather(&diff->sides[when], &context->sides[when]);
        context->grouped_ns[when] = grouped_ns(&context->sides[when]);
    }
    gf_lasting_draws_match(sides);

    const struct gf_lasting_draws *before = &sides[GF_BEFORE], *after = &sides[GF_AFTER];
    for (size_t i = 0; i < after->count; i++)
        add_draw(diff, context, after->of[i].partner, &after->of[i]);
    for (size_t i = 0; i < before->count; i++) {
        if (!before->of[i].partner)
            add_draw(diff, context, &before->of[i], NULL);
    }
    for (size_t i = 0; i < context->draw_count; i++)
        context->draws[i].verdict = verdict_of(&context->draws[i], context->draw_count);
    explain(context);
    if (context->draws)
        qsort(context->draws, context->draw_count, sizeof(*context->draws), largest_first);

    for (size_t when = 0; when < GF_SIDES; when++) {
        for (size_t i = 0; i < sides[when].count; i++)
            free(sides[when].of[i].rows);
        free(sides[when].of);
    }
}
