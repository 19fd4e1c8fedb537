#include "counters/backends/perfmon/amd_sums.h"

#include "amd_sums.tsv.h"

#define DIGITS "0123456789"
#define ENGINE_COUNT_NAME "GPIN_004"

static const struct row {
    const char *variants;
    const char *name;
    const char *block;
    int selector;
    int weight;
    bool is_mean;
} rows[] = {AMD_SUMS_ROWS};

/* As "TCP12_0036". Mesa's versions differ in the zeros. */
static bool is_instance(const struct row *row, const char *name)
{
    size_t length = strlen(row->block);
    if (strncmp(name, row->block, length) != 0)
        return false;
    const char *rest = name + length + strspn(name + length, DIGITS);
    char *end;
    return *rest == '_' && strtol(rest + 1, &end, 10) == row->selector && !*end;
}

/* An instance of a compute unit's block is summed over the shader engines. 0 if unknown. */
static int64_t count_engines(const struct gf_perfmon_driver *driver)
{
    const struct gf_offer *offer = gf_offers_find(driver->offers, driver->count, ENGINE_COUNT_NAME);
    if (!offer)
        return 0;
    const struct gf_perfmon_set set = {{offer - driver->offers}, .count = 1};
    GLuint monitor = gf_perfmon_driver_start(driver, &set);
    if (!monitor)
        return 0;
    int64_t engines = 0;
    driver->gl->EndPerfMonitorAMD(monitor);
    gf_perfmon_driver_read(driver, monitor, &set, &engines);
    driver->gl->DeletePerfMonitorsAMD(1, &monitor);
    return GF_MAX(engines, 0);
}

/* Returns the sum with the row's instances in it, or with no divisor if it cannot be had. */
static struct gf_perfmon_sum add_row(const struct gf_perfmon_driver *driver, const struct row *row,
                                     struct gf_perfmon_sum sum, struct gf_perfmon_term *terms)
{
    int64_t instances = 0;
    for (size_t i = 0; i < driver->count; i++) {
        if (!is_instance(row, driver->offers[i].info.name))
            continue;
        if (sum.count == GF_PERFMON_MAX_TERMS)
            return (struct gf_perfmon_sum){0};
        terms[sum.count] = driver->terms[driver->sums[i].first];
        terms[sum.count++].weight = row->weight;
        instances++;
    }
    sum.divisor *= row->is_mean ? instances * count_engines(driver) : instances > 0;
    return sum;
}

bool gf_amd_sums_add(struct gf_perfmon_driver *driver)
{
    for (const struct row *row = rows; row < rows + GF_COUNT(rows);) {
        const char *name = row->name;
        struct gf_perfmon_term terms[GF_PERFMON_MAX_TERMS];
        struct gf_perfmon_sum sum = {.divisor = 1};
        for (; row < rows + GF_COUNT(rows) && strcmp(row->name, name) == 0; row++) {
            if (gf_words_include(row->variants, driver->habits->variant))
                sum = add_row(driver, row, sum, terms);
        }
        if (sum.count && sum.divisor && !gf_perfmon_driver_add_sum(driver, name, sum, terms))
            return false;
    }
    return true;
}
