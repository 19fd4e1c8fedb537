#include "tools/analysis/report/groups.h"

const char *const gf_grouping_names[GF_GROUPING_COUNT] = {
    [GF_BY_DRAW] = "draw",   [GF_BY_PROGRAM] = "program", [GF_BY_PASS] = "pass",
    [GF_BY_LABEL] = "label", [GF_BY_SITE] = "site",
};

struct member {
    uint64_t key;
    size_t rank; /* Among the section's rows */
    bool is_remainder;
};

static uint64_t key_of(const struct gf_row *row, size_t rank, enum gf_grouping by)
{
    switch (by) {
    case GF_BY_PROGRAM:
        /* Ops have no program, and each kind of them is a group. */
        return row->kind == GF_ROW_OP ? (uintptr_t)row->call : row->program;
    case GF_BY_PASS:
        return (uint64_t)row->pass.value;
    case GF_BY_LABEL:
        return (uintptr_t)row->label;
    case GF_BY_SITE:
        return row->site;
    default:
        return rank;
    }
}

static int by_key(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    if (a->is_remainder != b->is_remainder)
        return GF_COMPARE(a->is_remainder, b->is_remainder);
    return a->key != b->key ? GF_COMPARE(a->key, b->key) : GF_COMPARE(a->rank, b->rank);
}

static void add_groups_of_rows(struct gf_groups *groups, const struct gf_section *section,
                               enum gf_grouping by)
{
    size_t count = section->row_count;
    struct member *members = gf_new(count, sizeof(*members));
    for (size_t i = 0; i < count; i++) {
        const struct gf_row *row = section->rows[i];
        members[i] = (struct member){key_of(row, i, by), i, row->kind >= GF_ROW_UNMEASURED};
    }
    qsort(members, count, sizeof(*members), by_key);

    groups->rows = gf_new(count, sizeof(const struct gf_row *));
    for (size_t i = 0; i < count; i++) {
        groups->rows[i] = section->rows[members[i].rank];
        if (!i || members[i].is_remainder || members[i].key != members[i - 1].key)
            *GF_APPEND(groups->of, groups->count) = (struct gf_group){section, &groups->rows[i]};
        groups->of[groups->count - 1].row_count++;
    }
    free(members);
}

void gf_stall_pool_add(struct gf_stall_pool *pool, const struct gf_row *row, double weight)
{
    struct gf_stall_mean *first = &pool->first;
    const struct gf_stalls *stalls = &row->tally.stalls;
    if (!first->kind && stalls->count)
        *first = stalls->of[0];
    const struct gf_stall_mean *stall =
        first->kind ? gf_stalls_find(stalls, first->kind, first->source) : NULL;
    pool->rows++;
    pool->weight += fmax(weight, 0);
    if (!stall || !(weight > 0))
        return;
    pool->covered += weight;
    pool->stalled += weight * stall->ratio;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        pool->parts[kind] += weight * stall->parts[kind];
    first->is_split |= stall->is_split;
    first->tested |= stall->tested;
    first->untested |= stall->untested;
}

struct gf_stall_mean gf_stall_pool_mean(const struct gf_stall_pool *pool)
{
    struct gf_stall_mean mean = pool->first;
    if (pool->rows < 2 || !(pool->covered > 0))
        return mean;
    double weight = mean.is_split ? pool->weight : pool->covered;
    mean.ratio = pool->stalled / weight;
    mean.error = NAN;
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++)
        mean.parts[kind] = pool->parts[kind] / weight;
    if (mean.tested)
        mean.kind = gf_stall_kinds[gf_stall_largest_part(&mean, 0)].name;
    if (pool->covered < GF_FULL_STALL_COVERAGE * weight)
        mean.untested |= 1U << GF_STALL_NONE;
    return mean;
}

bool gf_stall_is_rough(const struct gf_stall_mean *stall)
{
    return stall->error > GF_FIRM_STALL_ERROR ||
           (stall->samples == 1 && gf_backend_is(stall->source, GF_BACKEND_REPEATS));
}

double gf_group_stall_span_ns(const struct gf_group *group)
{
    return (group->stall.is_split ? 1 : group->stall_coverage) * group->frame_ns;
}

static const char *common_bound(const struct gf_group *group)
{
    const char *bound = group->rows[0]->bound;
    double bound_ns = 0;
    for (size_t i = 0; bound && i < group->row_count; i++) {
        const struct gf_row *row = group->rows[i];
        bound_ns += row->bound && strcmp(row->bound, bound) == 0 ? fmax(row->frame_ns, 0) : 0;
    }
    return bound_ns > group->frame_ns / 2 ? bound : NULL;
}

static void sum_rows(struct gf_group *group)
{
    struct gf_stall_pool pool = {0};
    group->frame_ns = group->share = NAN;
    for (size_t i = 0; i < group->row_count; i++) {
        gf_stall_pool_add(&pool, group->rows[i], group->rows[i]->frame_ns);
        group->presence += group->rows[i]->presence;
        gf_accumulate(&group->frame_ns, group->rows[i]->frame_ns);
        gf_accumulate(&group->share, group->rows[i]->share);
    }
    group->stall = gf_stall_pool_mean(&pool);
    group->stall_coverage = pool.covered / group->frame_ns;
    group->bound = common_bound(group);
}

static double pass_presence(const struct gf_group *group)
{
    return (double)group->pass->occurrences /
           (double)group->section->frames.by_detail[GF_DETAIL_PASS];
}

bool gf_group_is_whole_pass(const struct gf_group *group)
{
    return group->pass && group->pass->tally.gpu_ns.count;
}

static void attach_passes(struct gf_groups *groups, const struct gf_section *section)
{
    struct gf_map attached = GF_MAP_OF(bool);
    for (size_t i = 0; i < groups->count; i++) {
        int64_t number = groups->of[i].rows[0]->pass.value;
        groups->of[i].pass = gf_section_pass(section, number);
        gf_need(gf_map_insert(&attached, number));
    }
    size_t cursor = 0;
    for (const struct gf_pass *pass; (pass = gf_map_next(&section->passes, &cursor));) {
        if (!gf_map_find(&attached, pass->number) && pass->tally.gpu_ns.count)
            *GF_APPEND(groups->of, groups->count) = (struct gf_group){section, .pass = pass};
    }
    gf_map_clear(&attached);
}

/* Whole passes were timed without isolation and hold every draw, so they replace the estimates. */
static void prefer_whole_passes(struct gf_groups *groups)
{
    size_t kept = 0;
    double total_ns = 0;
    for (size_t i = 0; i < groups->count; i++) {
        struct gf_group group = groups->of[i];
        if (!gf_group_is_whole_pass(&group))
            continue;
        group.frame_ns = gf_series_mean(&group.pass->tally.gpu_ns) * pass_presence(&group);
        group.presence = group.pass->draws < 0 ? NAN : (double)group.pass->draws;
        if (group.pass->tally.stalls.count) {
            group.stall = group.pass->tally.stalls.of[0];
            group.stall_coverage = 1;
        }
        total_ns += group.frame_ns;
        groups->of[kept++] = group;
    }
    for (size_t i = 0; i < kept; i++)
        groups->of[i].share = groups->of[i].frame_ns / total_ns;
    groups->count = kept ? kept : groups->count;
}

double gf_group_counter(const struct gf_group *group, size_t index)
{
    const struct gf_context *context = group->section->context;
    if (index >= context->counter_count)
        return NAN;
    bool is_level = context->counters[index].level;
    if (gf_group_is_whole_pass(group))
        return gf_counters_mean_at(&group->pass->tally.counters, index) *
               (is_level ? 1 : pass_presence(group));
    double sum = NAN;
    for (size_t i = 0; i < group->row_count; i++) {
        double mean = gf_counters_mean_at(&group->rows[i]->tally.counters, index);
        if (is_level)
            sum = fmax(sum, mean);
        else
            gf_accumulate(&sum, mean * group->rows[i]->presence);
    }
    return sum;
}

bool gf_sort_names_counter(const char *sort)
{
    return strcmp(sort, "time") != 0 && strcmp(sort, "stall") != 0;
}

static double sort_value(const struct gf_group *group, const char *sort)
{
    if (gf_sort_names_counter(sort))
        return gf_group_counter(group, gf_context_counter(group->section->context, sort));
    if (strcmp(sort, "time") == 0)
        return group->frame_ns;
    return group->stall.kind ? group->stall.ratio * gf_group_stall_span_ns(group) : NAN;
}

static int64_t place_in_frame(const struct gf_group *group)
{
    return group->row_count ? group->rows[0]->index.value : group->pass->number;
}

int gf_group_compare(const void *left, const void *right)
{
    const struct gf_group *a = left, *b = right;
    int order = GF_COMPARE(fmax(b->sort_value, -1), fmax(a->sort_value, -1));
    order = order ? order : GF_COMPARE(fmax(b->frame_ns, -1), fmax(a->frame_ns, -1));
    return order ? order : GF_COMPARE(place_in_frame(a), place_in_frame(b));
}

void gf_groups_init(struct gf_groups *groups, const struct gf_section *section, enum gf_grouping by,
                    const char *sort)
{
    *groups = (struct gf_groups){0};
    add_groups_of_rows(groups, section, by);
    for (size_t i = 0; i < groups->count; i++)
        sum_rows(&groups->of[i]);
    if (by == GF_BY_PASS) {
        attach_passes(groups, section);
        prefer_whole_passes(groups);
    }
    for (size_t i = 0; i < groups->count; i++)
        groups->of[i].sort_value = sort_value(&groups->of[i], sort);
    if (groups->count)
        qsort(groups->of, groups->count, sizeof(*groups->of), gf_group_compare);
}

void gf_groups_finish(struct gf_groups *groups)
{
    free(groups->of);
    free(groups->rows);
}
