#include "tools/analysis/shaders/catalog.h"

#define MAX_MIB 512

struct gf_catalog_program *gf_catalog_find(const struct gf_catalog *catalog, uint64_t hash)
{
    struct gf_catalog_program **known = gf_map_find(&catalog->by_hash, hash);
    return known ? *known : NULL;
}

struct gf_catalog_program *gf_catalog_add(struct gf_catalog *catalog, uint64_t hash)
{
    if (catalog->store.bytes > (size_t)MAX_MIB << 20)
        gf_fail("the logs hold more than %d MiB of shaders; take fewer at a time", MAX_MIB);
    struct gf_catalog_program **known = gf_store_insert(&catalog->store, &catalog->by_hash, hash);
    if (*known)
        return *known;
    struct gf_catalog_program *program = *known = gf_store_new(&catalog->store, sizeof(*program));
    program->hash = hash;
    program->compile_ns = program->link_ns = NAN;
    program->share = program->frame_ns = program->stall.ratio = NAN;
    return *GF_APPEND(catalog->programs, catalog->program_count) = program;
}

double gf_binary_statistic(const struct gf_binary *binary, const char *name)
{
    const struct gf_shader_stat *stat = GF_FIND_NAMED(binary->stats, binary->stat_count, name);
    return stat ? stat->value : NAN;
}
