/* Each program's GPU time and stalls, gathered over contexts and runs. */
#include "tools/analysis/report/groups.h"
#include "tools/analysis/shaders/catalog.h"

/* A stall is shown only if it was measured on this much of the program's time. */
#define LEAST_STALL_COVERAGE 0.5
#define HEAVY_SHARE 0.05

/* A program's time in one context and surface, over the runs that have those numbers. */
struct use {
    uint64_t place;
    struct gf_mean frame_ns;
};

struct gf_cost {
    struct gf_map uses; /* By place */
    double frames;      /* Of all its uses, like the next */
    double total_ns;
    double share;                /* Summed over runs */
    struct gf_stall_pool stalls; /* Weighed by that */
};

static double total_ns_of(const struct gf_section *section)
{
    return fmax(section->gpu_ns, 0) * (double)section->frames.count;
}

static struct gf_cost *cost_of(struct gf_catalog_program *program)
{
    if (!program->cost) {
        program->cost = gf_new(1, sizeof(*program->cost));
        program->cost->uses.value_size = sizeof(struct use);
    }
    return program->cost;
}

static void add_stalls(struct gf_catalog *catalog, struct gf_stall_pool *pool,
                       const struct gf_group *group, double share)
{
    for (size_t i = 0; i < group->row_count; i++)
        gf_stall_pool_add(pool, group->rows[i], share * group->rows[i]->frame_ns / group->frame_ns);
    /* The pool outlives the profile. */
    pool->first.kind = gf_store_word(&catalog->store, pool->first.kind);
    pool->first.source = gf_store_word(&catalog->store, pool->first.source);
}

static void add_group(struct gf_catalog *catalog, const struct gf_group *group, double run_ns)
{
    const struct gf_section *section = group->section;
    struct gf_catalog_program *program = gf_catalog_add(catalog, group->rows[0]->program);
    struct gf_cost *cost = cost_of(program);
    double share = group->share * total_ns_of(section) / run_ns;
    cost->share += share;
    cost->frames += (double)section->frames.count;
    cost->total_ns += group->frame_ns * (double)section->frames.count;
    add_stalls(catalog, &cost->stalls, group, share);
    catalog->caveats[GF_CAVEAT_COLD] |=
        share >= HEAVY_SHARE && group->rows[0]->trust == GF_TRUST_COLD;

    uint64_t place = (uint64_t)section->context->serial << 32 | section->surface;
    struct use *use = gf_store_insert(&catalog->store, &cost->uses, place);
    *use = (struct use){place, {use->frame_ns.sum + group->frame_ns, use->frame_ns.count + 1}};
}

struct run {
    double total_ns;
    bool has_timed_program;
};

static void add_section(struct gf_catalog *catalog, const struct gf_section *section,
                        struct run *run)
{
    struct gf_groups groups;
    gf_groups_init(&groups, section, GF_BY_PROGRAM, "time");
    for (size_t i = 0; i < groups.count; i++) {
        const struct gf_group *group = &groups.of[i];
        const struct gf_row *row = group->rows[0];
        if (row->kind != GF_ROW_DRAW || !row->program || !isfinite(group->share))
            continue;
        add_group(catalog, group, run->total_ns);
        catalog->timed_runs += !run->has_timed_program;
        run->has_timed_program = true;
    }
    gf_groups_finish(&groups);
}

static struct run *run_of(struct gf_map *runs, const struct gf_section *section)
{
    return gf_need(gf_map_insert(runs, section->context->run->serial));
}

void gf_costs_add(struct gf_catalog *catalog, const struct gf_profile *profile)
{
    struct gf_map runs = GF_MAP_OF(struct run);
    for (size_t i = 0; i < profile->section_count; i++)
        run_of(&runs, profile->sections[i])->total_ns += total_ns_of(profile->sections[i]);
    for (size_t i = 0; i < profile->section_count; i++) {
        if (total_ns_of(profile->sections[i]) > 0)
            add_section(catalog, profile->sections[i], run_of(&runs, profile->sections[i]));
    }
    gf_map_clear(&runs);
}

void gf_cost_conclude(const struct gf_catalog *catalog, struct gf_catalog_program *program)
{
    const struct gf_cost *cost = program->cost;
    if (!cost)
        return;
    program->share = cost->share / (double)catalog->timed_runs;
    program->frame_ns = cost->total_ns / cost->frames;
    if (cost->stalls.covered > 0 && cost->stalls.covered >= LEAST_STALL_COVERAGE * cost->share)
        program->stall = gf_stall_pool_mean(&cost->stalls);
}

static double mean_ns(const struct use *use)
{
    return use->frame_ns.sum / (double)use->frame_ns.count;
}

/* How many frames each context got varies between runs, so like is compared with like. */
struct gf_amounts gf_cost_compare(const struct gf_cost *before, const struct gf_cost *after)
{
    struct gf_amounts ns = {NAN, NAN};
    size_t cursor = 0;
    for (const struct use *old; before && after && (old = gf_map_next(&before->uses, &cursor));) {
        bool is_only_use = before->uses.count == 1 && after->uses.count == 1;
        const struct use *new = is_only_use ? gf_map_next(&after->uses, &(size_t){0})
                                            : gf_map_find(&after->uses, old->place);
        if (new) {
            gf_accumulate(&ns.before, mean_ns(old));
            gf_accumulate(&ns.after, mean_ns(new));
        }
    }
    return ns;
}
