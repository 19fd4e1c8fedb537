/*
 * Weights each scene by its frames. A new scene is measured far more densely than a known one, so
 * pooled samples would make a short scene count as much as a long one.
 */
#include "tools/analysis/profile/steps.h"

/* From this many rows, the floor of isolation may outweigh the draws. */
#define CROWD_ROWS 20

/* Sums over the frames of the measured scenes. */
struct weight {
    struct gf_row *row; /* NULL for the draws that have none of their own */
    double time_ns;
    double occurrences;
    bool is_timed, in_floor;
};

static uint64_t key_of(const struct gf_row *row)
{
    return (uint64_t)row->kind << 32 | row->id;
}

static struct gf_row *twin_of(const struct gf_section *section, const struct gf_row *row)
{
    return row->kind <= GF_ROW_OP ? gf_section_row(section, row->kind == GF_ROW_OP, row->id) : NULL;
}

static void add_row(struct gf_section *section, const struct gf_row *row, double frames)
{
    struct gf_map *weights = &section->frames.scenes.weights;
    struct gf_row *twin = twin_of(section, row);
    uint64_t key =
        twin || row->kind == GF_ROW_UNMEASURED ? key_of(row) : (uint64_t)GF_ROW_POOLED << 32;
    weights->value_size = sizeof(struct weight);
    struct weight *weight = gf_need(gf_map_insert(weights, key));
    weight->row = twin;
    weight->time_ns += frames * fmax(row->frame_ns, 0);
    weight->occurrences += frames * row->presence;
    weight->is_timed |= !isnan(row->frame_ns);
    weight->in_floor = row->in_floor;
}

static void note_heaviest(struct gf_scene *scene, const struct gf_section *section,
                          const struct gf_section *own)
{
    struct gf_row *heaviest = NULL;
    for (size_t i = 0; i < own->row_count; i++) {
        struct gf_row *row = own->rows[i];
        if (row->share > (heaviest ? heaviest->share : 0) && !row->in_floor &&
            twin_of(section, row))
            heaviest = row;
    }
    if (!heaviest)
        return;
    gf_row_conclude(heaviest);
    scene->heaviest = twin_of(section, heaviest);
    scene->share = heaviest->share;
    if (gf_row_memory_stall(heaviest))
        scene->stall = *gf_row_memory_stall(heaviest);
}

void gf_weights_add_scene(struct gf_section *section, struct gf_section *own,
                          struct gf_store *store)
{
    struct gf_scene *scene = &section->frames.scenes.of[section->frames.scenes.count - 1];
    gf_shares_estimate(own, store);
    bool is_crowd = own->row_count >= CROWD_ROWS || own->draws_in_runs > 0;
    bool keeps_floor = is_crowd && own->is_isolated && isnan(own->whole_ns) &&
                       section->frames.by_detail[GF_DETAIL_PASS];
    if (!own->draw_frames || keeps_floor || isnan(own->gpu_ns))
        return;
    scene->draw_frames = own->draw_frames;
    scene->gpu_ns = own->gpu_ns;
    for (size_t i = 0; i < own->row_count; i++)
        add_row(section, own->rows[i], (double)scene->range.frames);
    note_heaviest(scene, section, own);
}

/* Estimating changes a section, and this one has more lines to come. */
void gf_weights_add_first_scene(struct gf_section *section)
{
    struct gf_store store = {0};
    struct gf_section own = *section;
    own.passes = (struct gf_map){0};
    own.rows = NULL;
    own.row_count = 0;
    for (size_t i = 0; i < section->row_count; i++) {
        struct gf_row *row = gf_section_new_row(&own, GF_ROW_DRAW, &store);
        *row = *section->rows[i];
        row->section = &own;
        size_t bytes = row->tally.stalls.count * sizeof(struct gf_stall_mean);
        if (bytes)
            row->tally.stalls.of = gf_store_copy(&store, row->tally.stalls.of, bytes);
        if (row->trials)
            row->trials = gf_store_copy(&store, row->trials, sizeof(*row->trials));
    }
    gf_weights_add_scene(section, &own, &store);
    free(own.rows);
    gf_store_finish(&store);
}

/* A section that left its opening out lacks the rows that only that had. */
static void add_missing_rows(struct gf_section *section, struct gf_store *store)
{
    const struct gf_map *weights = &section->frames.scenes.weights;
    size_t cursor = 0;
    for (const struct weight *weight; (weight = gf_map_next(weights, &cursor));) {
        if (weight->row && !twin_of(section, weight->row)) {
            weight->row->section = section;
            weight->row->in_floor = weight->in_floor;
            *GF_APPEND(section->rows, section->row_count) = weight->row;
        }
    }
    for (enum gf_row_kind kind = GF_ROW_UNMEASURED; kind <= GF_ROW_POOLED; kind++) {
        bool is_missing = gf_map_find(weights, (uint64_t)kind << 32);
        for (size_t i = 0; i < section->row_count; i++)
            is_missing &= section->rows[i]->kind != kind;
        if (is_missing)
            gf_section_new_row(section, kind, store);
    }
}

void gf_weights_apply(struct gf_section *section, struct gf_store *store)
{
    const struct gf_scenes *scenes = &section->frames.scenes;
    double frames = 0, gpu_ns = 0, sum_ns = 0;
    for (const struct gf_scene *scene = scenes->of; scene && scene < scenes->of + scenes->count;
         scene++) {
        frames += scene->draw_frames ? (double)scene->range.frames : 0;
        gpu_ns += scene->draw_frames ? (double)scene->range.frames * scene->gpu_ns : 0;
    }
    if (frames == 0)
        return;
    add_missing_rows(section, store);
    for (size_t i = 0; i < section->row_count; i++) {
        struct gf_row *row = section->rows[i];
        const struct weight *weight = gf_map_find(&scenes->weights, key_of(row));
        row->presence = weight ? weight->occurrences / frames : 0;
        row->frame_ns = !weight ? 0 : weight->is_timed ? weight->time_ns / frames : NAN;
        sum_ns += fmax(row->frame_ns, 0);
    }
    for (size_t i = 0; i < section->row_count; i++)
        section->rows[i]->share = section->rows[i]->frame_ns / sum_ns;
    section->gpu_ns = gpu_ns / frames;
}
