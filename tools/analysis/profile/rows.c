/* Gathers a section's draw, op and pass lines into its rows and passes. */
#include "tools/analysis/profile/steps.h"

#define TELLING_PART_OF_RUNS 0.25
/* A turn has more lines than this. */
#define TURN_LINES 4

struct gf_section *gf_section_new(struct gf_context *context, uint32_t surface,
                                  struct gf_store *store)
{
    struct gf_section *section = gf_store_new(store, sizeof(*section));
    section->context = context;
    section->surface = surface;
    section->rows_by_id.value_size = sizeof(struct gf_row *);
    section->passes.value_size = sizeof(struct gf_pass);
    return section;
}

void gf_section_finish(struct gf_section *section)
{
    for (; section; section = section->rest) {
        gf_histogram_finish(&section->frames.times);
        gf_map_clear(&section->rows_by_id);
        gf_map_clear(&section->passes);
        gf_map_clear(&section->habits.by_place);
        gf_scenes_finish(&section->frames.scenes);
        free(section->frames.slowest);
        free(section->rows);
    }
}

struct gf_row *gf_section_new_row(struct gf_section *section, enum gf_row_kind kind,
                                  struct gf_store *store)
{
    struct gf_row *row = gf_store_new(store, sizeof(*row));
    *row = (struct gf_row){
        .section = section,
        .kind = kind,
        .index = {GF_ABSENT},
        .pass = {GF_ABSENT},
        .vertices = GF_ABSENT,
        .instances = GF_ABSENT,
    };
    return *GF_APPEND(section->rows, section->row_count) = row;
}

struct gf_row *gf_section_row(const struct gf_section *section, bool is_op, uint32_t id)
{
    struct gf_row **known = gf_map_find(&section->rows_by_id, (uint64_t)is_op << 32 | id);
    return known ? *known : NULL;
}

/* Returns NULL if the draw is new and there is no room for it. */
static struct gf_row *row_for(struct gf_section *section, const struct gf_work_record *work,
                              struct gf_store *store)
{
    uint64_t key = (uint64_t)work->is_op << 32 | work->id;
    struct gf_row **known = gf_map_find(&section->rows_by_id, key);
    if (known)
        return *known;
    if (gf_store_is_full(store))
        return NULL;
    known = gf_store_insert(store, &section->rows_by_id, key);
    *known = gf_section_new_row(section, work->is_op ? GF_ROW_OP : GF_ROW_DRAW, store);
    (*known)->id = work->id;
    return *known;
}

/* Boyer and Moore's majority vote. */
static void vote(struct gf_vote *vote, int64_t value)
{
    if (!vote->lead)
        vote->value = value;
    vote->lead += vote->value == value ? 1 : -1;
}

/* Returns where a row now keeps the latest of its longest lists. */
static void *keep_list(void *kept, size_t *kept_count, const void *items, size_t count,
                       size_t item_size, struct gf_store *store)
{
    if (count > *kept_count && !gf_store_is_overrun(store)) {
        kept = gf_store_new(store, count * item_size);
        *kept_count = count;
    }
    return kept && count == *kept_count ? memcpy(kept, items, count * item_size) : kept;
}

static void describe(struct gf_row *row, const struct gf_work_record *work, struct gf_store *store)
{
    vote(&row->index, work->index);
    vote(&row->pass, work->pass);
    row->call = work->call;
    row->vertices = work->vertices;
    row->instances = work->instances;
    row->program = work->program;
    row->label = work->label ? work->label : row->label;
    row->site = work->site ? work->site : row->site;
    row->state = work->state.primitive ? work->state : row->state;
    row->pixels = work->pixels ? work->pixels : row->pixels;
    row->textures = keep_list(row->textures, &row->texture_count, work->textures,
                              work->texture_count, sizeof(*work->textures), store);
    row->buffers = keep_list(row->buffers, &row->buffer_count, work->buffers, work->buffer_count,
                             sizeof(*work->buffers), store);
    const struct gf_stall *stall = &work->measures.memory_stall;
    row->section->context->splits_stalls |=
        stall->part_count || stall->untested_count || work->buffer_count;
}

static void add_trial(struct gf_row *row, const struct gf_work_record *work, struct gf_store *store)
{
    if (!row->trials && gf_store_is_overrun(store))
        return;
    if (!row->trials)
        row->trials = gf_spells_new(row, store);
    struct gf_trials *trials = gf_spells_latest(row->trials);
    trials->was_tried = true;
    gf_series_add(&trials->as_is_ns, (double)gf_trial_ns(work, GF_TRIAL_AS_IS));
    int64_t isotropic_ns = gf_trial_ns(work, GF_TRIAL_ISOTROPIC);
    if (isotropic_ns > 0 && gf_trial_ns(work, GF_TRIAL_AS_IS) > 0)
        gf_series_add(&trials->isotropic,
                      (double)isotropic_ns / (double)gf_trial_ns(work, GF_TRIAL_AS_IS));
    int64_t geometry_ns = gf_trial_ns(work, GF_TRIAL_GEOMETRY);
    int64_t cached_ns = gf_trial_ns(work, GF_TRIAL_CACHED_GEOMETRY);
    gf_series_add(&trials->geometry_ns, (double)geometry_ns);
    gf_series_add(&trials->geometry_cached_ns, (double)(cached_ns >= 0 ? cached_ns : geometry_ns));

    struct gf_stall_estimate alone = {0};
    if (!gf_stall_estimate_add(&alone, work))
        return;
    gf_stall_estimate_add(&trials->stall, work);

    /* A line's own memory_stall may be hardware's, and the trials then need an entry of theirs. */
    struct gf_stall stall = {gf_stall_kinds[GF_STALL_TEXTURE].name,
                             gf_backend_names[GF_BACKEND_experiment]};
    struct gf_stall_mean *known = gf_stalls_find(&row->tally.stalls, stall.kind, stall.source);
    if (known)
        known->untested &= ~gf_stall_estimate_kinds(&alone);
    else
        gf_tally_add(&row->tally, &(struct gf_measures){.gpu_ns = GF_ABSENT, .memory_stall = stall},
                     row->section->context, store);
}

static enum gf_trust trust_in(const struct gf_work_record *work)
{
    if (work->measures.gpu_ns == GF_ABSENT)
        return GF_TRUST_NONE;
    if (work->shared > 1)
        return GF_TRUST_SHARED;
    if (work->first_use || work->frame == 0)
        return GF_TRUST_COLD;
    return gf_work_has_trial(work) ? GF_TRUST_WARMED : GF_TRUST_CLEAN;
}

static void add_to_row(struct gf_row *row, const struct gf_work_record *work,
                       struct gf_store *store)
{
    describe(row, work, store);
    row->occurrences += work->stands_for;
    row->last_frame = work->frame;
    if (work->measures.gpu_ns >= 0)
        row->recent_ns = (float)gf_follow_time_ns(row->recent_ns, (double)work->measures.gpu_ns);
    if (gf_work_has_trial(work))
        add_trial(row, work, store);

    enum gf_trust trust = trust_in(work);
    if (row->trials)
        gf_spells_add_line(row, work, trust, store);
    if (trust > row->trust) {
        gf_tally_restart(&row->tally);
        row->trust = trust;
    }
    struct gf_measures stall_only = {.gpu_ns = GF_ABSENT,
                                     .memory_stall = work->measures.memory_stall};
    gf_tally_add(&row->tally, trust == row->trust ? &work->measures : &stall_only,
                 row->section->context, store);
}

static void add_to_pool(struct gf_section *section, const struct gf_work_record *work,
                        struct gf_store *store)
{
    if (!section->pooled)
        section->pooled = gf_section_new_row(section, GF_ROW_POOLED, store);
    struct gf_row *pool = section->pooled;
    pool->occurrences += work->stands_for;
    pool->last_frame = work->frame;
    pool->trust = GF_TRUST_CLEAN;
    section->pooled_ns += (double)GF_MAX(work->measures.gpu_ns, 0) * work->stands_for;
}

void gf_frame_work_add(struct gf_frame_work *sums, const struct gf_work_record *work)
{
    sums->has_lines = true;
    sums->has_runs |= work->count > 1;
    sums->has_shared |= work->shared > 1;
    sums->alone += work->count == 1 && work->shared == 1;
    if ((work->count > 1 || work->shared > 1) && work->measures.gpu_ns >= 0) {
        sums->run_ns += (double)work->measures.gpu_ns;
        sums->runs += 1.0 / work->shared;
        sums->draws_in_runs += work->count;
    }
}

/* The runs so far held this draw, and would count its time again for the draws left in them. */
static void forget_runs_that_held(struct gf_section *section, const struct gf_work_record *work)
{
    if ((double)work->measures.gpu_ns >
        TELLING_PART_OF_RUNS * gf_series_mean(&section->runs.gpu_ns))
        memset(&section->runs, 0, sizeof(section->runs));
}

void gf_section_add_work(struct gf_section *section, struct gf_work_record work,
                         struct gf_store *store)
{
    section->is_isolated |= work.method && strcmp(work.method, "query") != 0;
    section->last_draw_frame = work.frame;
    if (work.count > 1) {
        section->draws_in_runs += work.count;
        return;
    }

    /* It may also stand for frames from before the section's first. */
    work.stands_for = GF_MIN(work.stands_for, section->draw_frames + 1);
    section->draws_in_runs -= work.stands_for - 1;
    struct gf_row *row = row_for(section, &work, store);
    if (row && !row->occurrences && work.stands_for > 1)
        forget_runs_that_held(section, &work);
    if (row)
        add_to_row(row, &work, store);
    else
        add_to_pool(section, &work, store);
}

/* Where tiny draws take turns alone, only the frames in which none does are near to whole. */
static void add_shared_frame(struct gf_section *section, int64_t alone, int64_t gpu_ns)
{
    if (!section->shared_ns.count || section->fewest_alone > 2 * alone + TURN_LINES) {
        section->shared_ns = (struct gf_series){0};
        section->fewest_alone = alone;
    }
    if (alone <= 2 * section->fewest_alone + TURN_LINES)
        gf_series_add(&section->shared_ns, (double)gpu_ns);
}

void gf_section_end_work(struct gf_section *section, const struct gf_frame_work *sums,
                         int64_t gpu_ns)
{
    section->draw_frames += sums->has_lines;
    section->frames_since_draws = sums->has_lines ? 0 : section->frames_since_draws + 1;
    section->frames_with_runs += sums->has_runs;
    if (sums->has_lines)
        section->ends_with_runs = sums->has_runs;
    if (sums->has_shared)
        add_shared_frame(section, sums->alone, gpu_ns);
    if (sums->runs > 0) {
        gf_series_add(&section->runs.gpu_ns, sums->run_ns);
        gf_series_add(&section->runs.runs, sums->runs);
        gf_series_add(&section->runs.draws, sums->draws_in_runs);
    }
}

static void add_pass_facts(struct gf_pass *pass, const struct gf_pass_record *record)
{
    pass->draw_occurrences++;
    pass->cleared |= record->cleared;
    pass->invalidated |= record->invalidated;
    pass->private_depth = record->private_depth;
    if (!record->batch.draws)
        return;
    pass->batches.draws += GF_MIN(record->batch.draws, INT32_MAX);
    pass->batches.streaks += GF_MIN(record->batch.streaks, INT32_MAX);
    pass->batches.site = record->batch.site;
    gf_series_add(&pass->batch_ns, (double)record->batch.call_ns);
}

void gf_section_add_pass(struct gf_section *section, const struct gf_pass_record *record,
                         enum gf_detail detail, struct gf_store *store)
{
    struct gf_pass *pass = gf_map_find(&section->passes, record->pass);
    if (!pass && gf_store_is_full(store))
        return;
    if (!pass)
        pass = gf_store_insert(store, &section->passes, record->pass);
    pass->number = record->pass;
    pass->target = record->target;
    pass->draws = record->draws;
    if (detail == GF_DETAIL_PASS) {
        pass->occurrences++;
        gf_tally_add(&pass->tally, &record->measures, section->context, store);
    } else {
        add_pass_facts(pass, record);
    }
}

const struct gf_pass *gf_section_pass(const struct gf_section *section, int64_t number)
{
    return gf_map_find(&section->passes, number);
}
