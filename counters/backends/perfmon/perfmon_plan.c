#include "counters/backends/perfmon/perfmon_plan.h"

#include <fnmatch.h>

#include "nouveau_slots.tsv.h"

#define FERMI_SLOTS 8
#define SLOTS_PER_DOMAIN 4

/* nouveau's limit is lower than it reports, and it complains on stderr when that is passed. */
static const struct slot_cost {
    const char *variants;
    const char *counter_glob;
    int domain;
    int slots;
} slot_costs[] = {NOUVEAU_SLOTS_ROWS};

static struct slot_cost cost_of(const struct gf_perfmon_driver *driver, size_t counter)
{
    for (size_t i = 0; i < GF_COUNT(slot_costs); i++) {
        if (gf_words_include(slot_costs[i].variants, driver->habits->variant) &&
            fnmatch(slot_costs[i].counter_glob, driver->offers[counter].info.name, 0) == 0)
            return slot_costs[i];
    }
    return (struct slot_cost){0};
}

static GLint terms_in_group(const struct gf_perfmon_driver *driver, size_t counter, GLuint group)
{
    const struct gf_perfmon_sum *sum = &driver->sums[counter];
    GLint count = 0;
    for (size_t i = 0; i < sum->count; i++)
        count += driver->terms[sum->first + i].group == group;
    return count;
}

static bool groups_have_room_for(const struct gf_perfmon_driver *driver,
                                 const struct gf_perfmon_set *set, size_t newcomer)
{
    const struct gf_perfmon_sum *sum = &driver->sums[newcomer];
    for (size_t i = 0; i < sum->count; i++) {
        const struct gf_perfmon_term *term = &driver->terms[sum->first + i];
        GLint count = terms_in_group(driver, newcomer, term->group);
        for (size_t j = 0; j < set->count; j++)
            count += terms_in_group(driver, set->members[j], term->group);
        if (count > term->group_capacity)
            return false;
    }
    return true;
}

static bool has_room_for(const struct gf_perfmon_driver *driver, const struct gf_perfmon_set *set,
                         size_t newcomer)
{
    struct slot_cost wanted = cost_of(driver, newcomer);
    int slots = wanted.slots;
    for (size_t i = 0; wanted.slots && i < set->count; i++) {
        struct slot_cost cost = cost_of(driver, set->members[i]);
        slots += cost.domain == wanted.domain ? cost.slots : 0;
    }
    bool is_fermi = gf_words_include("SM20 SM21", driver->habits->variant);
    return slots <= (is_fermi ? FERMI_SLOTS : SLOTS_PER_DOMAIN) &&
           groups_have_room_for(driver, set, newcomer);
}

/* Selecting too many counters succeeds: only a start shows whether a driver accepts a set. */
static bool try_to_add(const struct gf_perfmon_driver *driver, struct gf_perfmon_set *set,
                       size_t newcomer)
{
    if (!has_room_for(driver, set, newcomer))
        return false;
    set->members[set->count++] = newcomer;
    GLuint monitor = gf_perfmon_driver_start(driver, set);
    if (!monitor) {
        set->count--;
        return false;
    }
    driver->gl->EndPerfMonitorAMD(monitor);
    driver->gl->DeletePerfMonitorsAMD(1, &monitor);
    return true;
}

static bool append_set(struct gf_perfmon_plan *plan, const struct gf_perfmon_set *set)
{
    struct gf_perfmon_set *sets = reallocarray(plan->sets, plan->set_count + 1, sizeof(*sets));
    if (!sets)
        return false;
    plan->sets = sets;
    plan->sets[plan->set_count++] = *set;
    return true;
}

static bool place(struct gf_perfmon_plan *plan, const struct gf_perfmon_driver *driver,
                  const struct gf_perfmon_set *stall_inputs, size_t counter)
{
    for (size_t i = 0; i < plan->set_count; i++) {
        if (try_to_add(driver, &plan->sets[i], counter))
            return true;
    }
    struct gf_perfmon_set set = *stall_inputs;
    if (try_to_add(driver, &set, counter))
        return append_set(plan, &set);
    set.count = 0;
    if (stall_inputs->count && try_to_add(driver, &set, counter))
        return append_set(plan, &set);
    plan->refused_count++;
    return true;
}

bool gf_perfmon_plan_init(struct gf_perfmon_plan *plan, const struct gf_perfmon_driver *driver)
{
    *plan = (struct gf_perfmon_plan){0};
    struct gf_perfmon_set stall_inputs = {0};
    for (size_t i = 0; i < driver->count; i++) {
        if (driver->offers[i].index >= 0 && driver->offers[i].is_stall_input)
            plan->refused_count += !try_to_add(driver, &stall_inputs, i);
    }
    bool has_memory = !stall_inputs.count || append_set(plan, &stall_inputs);
    for (size_t i = 0; has_memory && i < driver->count; i++) {
        if (driver->offers[i].index >= 0 && !driver->offers[i].is_stall_input)
            has_memory = place(plan, driver, &stall_inputs, i);
    }
    return has_memory;
}

void gf_perfmon_plan_finish(struct gf_perfmon_plan *plan)
{
    free(plan->sets);
}
