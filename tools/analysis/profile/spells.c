/*
 * Weights a draw's trials by the time that they stand for. When its time doubles or halves for
 * good, a new spell begins, and the library tries it afresh. A spell of a second then has as many
 * trials as one of an hour.
 */
#include "tools/analysis/profile/steps.h"

/* Times are weighted by frames, and so their ratios by time. */
static void blend(struct gf_trials *into, const struct gf_trials *other)
{
    double frames = into->frames + other->frames, total_ns = into->total_ns + other->total_ns;
    double by_frames = other->frames / frames, by_time = other->total_ns / total_ns;
    gf_series_blend(&into->as_is_ns, &other->as_is_ns, by_frames);
    gf_series_blend(&into->geometry_ns, &other->geometry_ns, by_frames);
    gf_series_blend(&into->geometry_cached_ns, &other->geometry_cached_ns, by_frames);
    gf_series_blend(&into->isotropic, &other->isotropic, by_time);
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        gf_series_blend(&into->stall.kept[kind], &other->stall.kept[kind], by_time);
    into->stall.trials += other->stall.trials;
    into->frames = frames;
    into->total_ns = total_ns;
}

/* Makes the latest spell stand for them all. One without a trial is left out. */
static void sum_up(struct gf_trials *latest)
{
    const struct gf_trials *earlier = latest->earlier;
    if (earlier && !latest->was_tried) {
        *latest = *earlier;
        return;
    }
    latest->frames = fmax(latest->frames, 1);
    latest->total_ns = latest->frames * fmax(gf_series_mean(&latest->alone_ns), 1);
    if (earlier)
        blend(latest, earlier);
    latest->earlier = NULL;
}

struct gf_trials *gf_spells_new(const struct gf_row *row, struct gf_store *store)
{
    const struct gf_section *section = row->section;
    struct gf_trials *trials = gf_store_new(store, sizeof(*trials));
    double presence = (double)row->occurrences / (double)(section->draw_frames + 1);
    trials->frames =
        presence * (double)GF_MAX(section->frames.count - section->frames_since_draws, 0);
    if (row->trust == GF_TRUST_CLEAN)
        trials->alone_ns = row->tally.gpu_ns;
    return trials;
}

struct gf_trials *gf_spells_latest(struct gf_trials *trials)
{
    return trials->unlike_samples ? trials->next : trials;
}

/* The store frees nothing, so `next` and `earlier` trade their memory. */
static void begin_next(struct gf_trials *trials)
{
    struct gf_trials *spare = trials->earlier, *place = trials->next, begun = *place;
    sum_up(trials);
    *place = *trials;
    *trials = begun;
    trials->earlier = place;
    trials->next = spare;
}

static void add_time(struct gf_trials *trials, double time_ns, struct gf_store *store)
{
    bool is_unlike = gf_is_unlike_time(gf_series_mean(&trials->alone_ns), time_ns);
    if (is_unlike && !trials->next && !gf_store_is_overrun(store))
        trials->next = gf_store_new(store, sizeof(*trials));
    trials->unlike_samples = is_unlike && trials->next ? trials->unlike_samples + 1 : 0;
    if (trials->unlike_samples == 1)
        *trials->next = (struct gf_trials){0};
    gf_series_add(&gf_spells_latest(trials)->alone_ns, time_ns);
    if (trials->unlike_samples == GF_UNLIKE_SAMPLES)
        begin_next(trials);
}

void gf_spells_add_line(struct gf_row *row, const struct gf_work_record *work, enum gf_trust trust,
                        struct gf_store *store)
{
    if (trust == GF_TRUST_CLEAN)
        add_time(row->trials, (double)work->measures.gpu_ns, store);
    gf_spells_latest(row->trials)->frames +=
        (double)(row->section->frames_since_draws + 1) * work->stands_for;
}

void gf_spells_conclude(struct gf_row *row)
{
    const struct gf_section *section = row->section;
    if (!row->trials->earlier)
        return;
    if (row->last_frame == section->last_draw_frame)
        row->trials->frames += (double)section->frames_since_draws;
    sum_up(row->trials);
}
