/* Lines that wait for their frame line. */
#include <stdlib.h>

#include "tools/analysis/profile/steps.h"
#include "tools/util/cli.h"

void gf_measures_keep(struct gf_measures *measures, struct gf_count *counters,
                      struct gf_store *store)
{
    for (size_t i = 0; i < measures->counter_count; i++)
        counters[i] = (struct gf_count){gf_store_word(store, measures->counters[i].name),
                                        measures->counters[i].value};
    measures->counters = counters;
    struct gf_stall *stall = &measures->memory_stall;
    stall->kind = gf_store_word(store, stall->kind);
    stall->source = gf_store_word(store, stall->source);
    stall->skipped = gf_store_word(store, stall->skipped);
}

static void keep_work(struct gf_work_record *work, struct gf_count *counters,
                      struct gf_store *store)
{
    gf_measures_keep(&work->measures, counters, store);
    work->call = gf_store_word(store, work->call);
    work->method = gf_store_word(store, work->method);
    work->label = gf_store_label(store, work->label);

    struct gf_count *times = counters + work->measures.counter_count;
    for (size_t i = 0; i < work->experiment_count; i++)
        times[i] = (struct gf_count){gf_store_word(store, work->experiment[i].name),
                                     work->experiment[i].value};
    work->experiment = times;

    struct gf_texture_info *textures = (void *)(times + work->experiment_count);
    for (size_t i = 0; i < work->texture_count; i++) {
        textures[i] = work->textures[i];
        textures[i].target = gf_store_word(store, textures[i].target);
        textures[i].format = gf_store_word(store, textures[i].format);
        textures[i].min_filter = gf_store_word(store, textures[i].min_filter);
        textures[i].mag_filter = gf_store_word(store, textures[i].mag_filter);
    }
    work->textures = textures;
}

size_t gf_backlog_add(struct gf_backlog *backlog, const struct gf_line *line,
                      struct gf_store *store)
{
    bool is_pass = line->type == GF_LINE_PASS;
    const struct gf_measures *measures = is_pass ? &line->pass.measures : &line->work.measures;
    size_t bytes = sizeof(struct gf_waiting_line) +
                   measures->counter_count * sizeof(struct gf_count) +
                   (is_pass ? 0 : line->work.experiment_count) * sizeof(struct gf_count) +
                   (is_pass ? 0 : line->work.texture_count) * sizeof(struct gf_texture_info);
    /* Its counters follow it in memory, and its textures follow them. */
    struct gf_waiting_line *waiting = gf_new(1, bytes);
    struct gf_count *counters = (void *)(waiting + 1);
    waiting->is_pass = is_pass;
    if (is_pass) {
        waiting->pass = line->pass;
        waiting->pass.target.format = gf_store_word(store, line->pass.target.format);
        gf_measures_keep(&waiting->pass.measures, counters, store);
    } else {
        waiting->work = line->work;
        keep_work(&waiting->work, counters, store);
    }

    *(backlog->last ? &backlog->last->next : &backlog->first) = waiting;
    backlog->last = waiting;
    backlog->bytes += bytes;
    return bytes;
}

void gf_backlog_clear(struct gf_backlog *backlog)
{
    while (backlog->first) {
        struct gf_waiting_line *next = backlog->first->next;
        free(backlog->first);
        backlog->first = next;
    }
    *backlog = (struct gf_backlog){.frame = backlog->frame};
}
