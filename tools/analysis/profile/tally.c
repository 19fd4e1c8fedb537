/* Means of the times, counters and stalls that draws, passes and frames all carry. */
#include "tools/analysis/profile/steps.h"

/* Lines list their counters in one order, so the search starts after the previous one. */
static size_t counter_index(struct gf_context *context, struct gf_store *store, const char *name,
                            size_t hint)
{
    for (size_t i = 0; i < context->counter_count; i++) {
        size_t index = (hint + i) % context->counter_count;
        if (context->counters[index].name == name)
            return index;
    }
    if (context->counter_count == GF_MAX_CONTEXT_COUNTERS || gf_store_is_overrun(store))
        return SIZE_MAX;
    store->bytes += 2 * sizeof(*context->counters);
    GF_APPEND(context->counters, context->counter_count)->name = name;
    return context->counter_count - 1;
}

void gf_context_describe(struct gf_context *context, struct gf_store *store,
                         const struct gf_line *line)
{
    context->json = gf_store_keep(store, line->json);
    context->line = gf_store_record(store, line);
    for (size_t i = 0; i < line->context.counter_count; i++) {
        struct gf_counter_info counter = line->context.counters[i];
        counter.name = gf_store_word(store, counter.name);
        size_t index = counter_index(context, store, counter.name, 0);
        if (index != SIZE_MAX)
            context->counters[index] = counter;
    }
}

/* The store frees nothing, so an array grows by leaving its old self behind. */
static void *regrown(struct gf_store *store, const void *old, size_t old_size, size_t new_size)
{
    void *items = gf_store_new(store, new_size);
    return old ? memcpy(items, old, old_size) : items;
}

static void add_counters(struct gf_counters *counters, const struct gf_measures *measures,
                         struct gf_context *context, struct gf_store *store)
{
    size_t indices[GF_MAX_CONTEXT_COUNTERS];
    for (size_t i = 0; i < measures->counter_count; i++)
        indices[i] =
            counter_index(context, store, measures->counters[i].name, i ? indices[i - 1] + 1 : 0);
    if (counters->count < context->counter_count && !gf_store_is_overrun(store)) {
        counters->means = regrown(store, counters->means, counters->count * sizeof(struct gf_mean),
                                  context->counter_count * sizeof(struct gf_mean));
        counters->count = context->counter_count;
    }
    for (size_t i = 0; i < measures->counter_count; i++) {
        if (indices[i] < counters->count) {
            counters->means[indices[i]].sum += (double)measures->counters[i].value;
            counters->means[indices[i]].count++;
        }
    }
    counters->overflow |= measures->overflow;
    counters->unaligned |= measures->unaligned;
}

/* Lower is better: hardware's own word first, and last what is not the cores' time. */
static int rank_of(const char *kind, const char *source)
{
    return gf_stall_is_cores_time(kind) ? gf_backend_is(source, GF_BACKEND_REPEATS) : 2;
}

struct gf_stall_mean *gf_stalls_find(const struct gf_stalls *stalls, const char *kind,
                                     const char *source)
{
    for (size_t i = 0; i < stalls->count; i++) {
        if (strcmp(stalls->of[i].source, source) == 0 &&
            (strcmp(stalls->of[i].kind, kind) == 0 || gf_backend_is(source, GF_BACKEND_REPEATS)))
            return &stalls->of[i];
    }
    return NULL;
}

enum gf_stall_id gf_stall_largest_part(const struct gf_stall_mean *stall, unsigned except)
{
    enum gf_stall_id largest = GF_STALL_NONE;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++) {
        if (stall->tested & ~except & 1U << kind &&
            (largest == GF_STALL_NONE || stall->parts[kind] > stall->parts[largest]))
            largest = kind;
    }
    return largest;
}

static struct gf_stall_mean *stall_for(struct gf_stalls *stalls, const struct gf_stall *stall,
                                       struct gf_store *store)
{
    struct gf_stall_mean *known = gf_stalls_find(stalls, stall->kind, stall->source);
    if (known || stalls->count == GF_MAX_STALLS || gf_store_is_overrun(store))
        return known;
    size_t place = stalls->count++;
    stalls->of = regrown(store, stalls->of, place * sizeof(*stalls->of),
                         stalls->count * sizeof(*stalls->of));
    int rank = rank_of(stall->kind, stall->source);
    for (; place && rank_of(stalls->of[place - 1].kind, stalls->of[place - 1].source) > rank;
         place--)
        stalls->of[place] = stalls->of[place - 1];
    stalls->of[place] = (struct gf_stall_mean){stall->kind, stall->source, .error = NAN};
    return &stalls->of[place];
}

void gf_stall_mean_take_parts(struct gf_stall_mean *mean, const struct gf_stall *stall)
{
    for (size_t i = 0; i < stall->part_count; i++) {
        enum gf_stall_id kind = gf_stall_id_named(stall->parts[i].name);
        if (kind == GF_STALL_NONE || !(stall->parts[i].value >= 0))
            continue;
        mean->tested |= 1U << kind;
        mean->parts[kind] = fmin(stall->parts[i].value, 1);
    }
    for (size_t i = 0; i < stall->untested_count; i++)
        mean->untested |= 1U << gf_stall_id_named(stall->untested[i]);
}

static void add_stall(struct gf_stalls *stalls, const struct gf_stall *stall,
                      struct gf_store *store)
{
    if (stall->skipped)
        stalls->skipped = stall->skipped;
    struct gf_stall_mean *mean = stall->kind ? stall_for(stalls, stall, store) : NULL;
    if (!mean)
        return;
    if (gf_backend_is(stall->source, GF_BACKEND_REPEATS)) {
        /* It is a running figure already, and stands only if the trials are not in the log. */
        *mean = (struct gf_stall_mean){stall->kind, stall->source, stall->ratio,
                                       stall->error < 0 ? NAN : stall->error};
        gf_stall_mean_take_parts(mean, stall);
    } else {
        mean->ratio += (stall->ratio - mean->ratio) / (double)++mean->samples;
    }
}

void gf_tally_add(struct gf_tally *tally, const struct gf_measures *measures,
                  struct gf_context *context, struct gf_store *store)
{
    gf_series_add(&tally->gpu_ns, (double)measures->gpu_ns);
    if (measures->counter_count)
        add_counters(&tally->counters, measures, context, store);
    add_stall(&tally->stalls, &measures->memory_stall, store);
}

void gf_tally_restart(struct gf_tally *tally)
{
    tally->gpu_ns = (struct gf_series){0};
    for (size_t i = 0; i < tally->counters.count; i++)
        tally->counters.means[i] = (struct gf_mean){0};
    tally->counters.overflow = tally->counters.unaligned = false;
}

double gf_counters_mean_at(const struct gf_counters *counters, size_t index)
{
    if (index >= counters->count || !counters->means[index].count)
        return NAN;
    return counters->means[index].sum / (double)counters->means[index].count;
}

size_t gf_context_counter(const struct gf_context *context, const char *name)
{
    const struct gf_counter_info *known =
        GF_FIND_NAMED(context->counters, context->counter_count, name);
    return known ? (size_t)(known - context->counters) : SIZE_MAX;
}

double gf_counters_mean(const struct gf_counters *counters, const struct gf_context *context,
                        const char *name)
{
    return gf_counters_mean_at(counters, gf_context_counter(context, name));
}
