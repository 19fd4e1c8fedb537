/*
 * GL_AMD_performance_monitor as Mesa 22.3 has it. A `group` fact is an id and the most counters
 * at once. A `counter` fact is a group, id, name, type, slot domain, slots and weights.
 *
 *     flushes          a monitor's begin and end submit the work so far, as on v3d and vc4
 *     cannot_start     the kernel has no monitors, though the driver lists counters
 *     never_clears     a monitor has the counts of all earlier work too
 *     loses_results    asking for one waits for it, and it is then 0, as on etnaviv in Mesa 22.3
 *     engines          what radeonsi's GPIN_004 says
 */
#include <string.h>

#include "tests/hardware/fake/fake.h"

#define MAX_MONITORS 512
#define MAX_SELECTED 256
#define DOMAINS 2

enum {
    GROUP,
    ID,
    NAME,
    TYPE,
    DOMAIN,
    SLOTS,
    WEIGHTS
};

static struct monitor {
    bool exists;
    bool has_ended;
    const struct fake_fact *selected[MAX_SELECTED];
    size_t count;
    struct fake_work from;
    struct fake_work to;
} monitors[MAX_MONITORS];

/* Like nouveau's slots, this is shared by all contexts. */
static const struct monitor *active;

static const struct fake_fact *find_counter(GLuint group, GLuint id)
{
    FAKE_FOR_EACH(fact, "counter")
    {
        if (fake_field(fact, GROUP) == group && fake_field(fact, ID) == id)
            return fact;
    }
    return NULL;
}

static void get_groups(GLint *count, GLsizei capacity, GLuint *groups)
{
    *count = 0;
    FAKE_FOR_EACH(fact, "group")
    {
        if (*count < capacity)
            groups[*count] = fake_field(fact, 0);
        ++*count;
    }
}

static GLint group_capacity(GLuint group)
{
    FAKE_FOR_EACH(fact, "group")
    {
        if (fake_field(fact, 0) == group)
            return (GLint)fake_field(fact, 1);
    }
    return 0;
}

static void get_counters(GLuint group, GLint *count, GLint *most, GLsizei capacity, GLuint *ids)
{
    *count = 0;
    *most = group_capacity(group);
    FAKE_FOR_EACH(fact, "counter")
    {
        if (fake_field(fact, GROUP) != group)
            continue;
        if (*count < capacity)
            ids[*count] = fake_field(fact, ID);
        ++*count;
    }
}

static void get_name(GLuint group, GLuint id, GLsizei capacity, GLsizei *length, char *text)
{
    const char *name = find_counter(group, id)->fields[NAME];
    memcpy(text, name, strlen(name) < (size_t)capacity ? strlen(name) + 1 : (size_t)capacity);
    if (length)
        *length = (GLsizei)strlen(name);
}

static void get_type(GLuint group, GLuint id, GLenum name, GLenum *type)
{
    if (name == GL_COUNTER_TYPE_AMD)
        *type = fake_field(find_counter(group, id), TYPE);
}

static void generate(GLsizei count, GLuint *names)
{
    for (GLuint name = 1; count && name < MAX_MONITORS; name++) {
        if (!monitors[name].exists) {
            monitors[name] = (struct monitor){.exists = true};
            names[--count] = name;
        }
    }
}

static void delete_monitors(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++) {
        monitors[names[i]].exists = false;
        if (active == &monitors[names[i]])
            active = NULL;
    }
}

/* Selecting too many succeeds. */
static void select_counters(GLuint name, GLboolean enable, GLuint group, GLint count,
                            const GLuint *ids)
{
    struct monitor *monitor = &monitors[name];
    for (GLint i = 0; enable && i < count; i++) {
        const struct fake_fact *counter = find_counter(group, ids[i]);
        size_t place = 0;
        while (place < monitor->count && monitor->selected[place] != counter)
            place++;
        monitor->selected[place] = counter;
        monitor->count += place == monitor->count;
    }
    monitor->has_ended = false;
}

static bool fits(const struct monitor *monitor)
{
    uint64_t slots[DOMAINS] = {0};
    for (size_t i = 0; i < monitor->count; i++) {
        const struct fake_fact *counter = monitor->selected[i];
        GLint in_group = 0;
        for (size_t j = 0; j < monitor->count; j++)
            in_group += fake_field(monitor->selected[j], GROUP) == fake_field(counter, GROUP);
        uint64_t *used = &slots[fake_field(counter, DOMAIN)];
        *used += fake_field(counter, SLOTS);
        if (in_group > group_capacity(fake_field(counter, GROUP)) ||
            *used > fake_number("slots_per_domain"))
            return false;
    }
    return true;
}

static void begin(GLuint name)
{
    struct monitor *monitor = &monitors[name];
    if (active || !monitor->exists || !fits(monitor) || fake_number("cannot_start")) {
        fake_raise_invalid_operation();
        return;
    }
    fake_event("monitor");
    if (fake_number("flushes"))
        fake_flush();
    monitor->from = fake_number("never_clears") ? (struct fake_work){0} : fake_issued();
    monitor->has_ended = false;
    active = monitor;
}

static void end(GLuint name)
{
    if (active != &monitors[name]) {
        fake_raise_invalid_operation();
        return;
    }
    if (fake_number("flushes"))
        fake_flush();
    monitors[name].to = fake_issued();
    monitors[name].has_ended = true;
    active = NULL;
}

static uint64_t value_of(const struct monitor *monitor, const struct fake_fact *counter)
{
    if (strcmp(counter->fields[NAME], "GPIN_004") == 0)
        return fake_number("engines");
    return fake_number("loses_results") ? 0
                                        : fake_weigh(counter, WEIGHTS, monitor->from, monitor->to);
}

/* In the reverse of the order of selection, and whatever room the caller has. */
static GLint write_result(const struct monitor *monitor, GLuint *words)
{
    GLuint *word = words;
    for (size_t i = monitor->count; i-- > 0;) {
        const struct fake_fact *counter = monitor->selected[i];
        uint64_t value = value_of(monitor, counter);
        GLenum type = fake_field(counter, TYPE);
        *word++ = fake_field(counter, GROUP);
        *word++ = fake_field(counter, ID);
        if (type == GL_FLOAT || type == GL_PERCENTAGE_AMD)
            memcpy(word++, &(float){(float)value}, sizeof(float));
        else
            *word++ = (GLuint)value;
        if (type == GL_UNSIGNED_INT64_AMD)
            *word++ = fake_number("writes_32_bits") ? 0xdeadbeef : value >> 32;
    }
    return (GLint)((word - words) * sizeof(*words));
}

static void get_data(GLuint name, GLenum question, GLsizei capacity, GLuint *data, GLint *written)
{
    (void)capacity;
    const struct monitor *monitor = &monitors[name];
    GLint bytes = sizeof(*data);
    if (fake_number("loses_results") && !fake_has_finished(monitor->to))
        fake_finish();
    if (!monitor->has_ended || !fake_has_finished(monitor->to))
        *data = 0;
    else if (question == GL_PERFMON_RESULT_AVAILABLE_AMD)
        *data = 1;
    else if (question == GL_PERFMON_RESULT_SIZE_AMD)
        *data = write_result(monitor, (GLuint[MAX_SELECTED * 4]){0});
    else
        bytes = write_result(monitor, data);
    if (written)
        *written = bytes;
}

const struct fake_function fake_perfmon_functions[] = {
    {"glGetPerfMonitorGroupsAMD", get_groups},
    {"glGetPerfMonitorCountersAMD", get_counters},
    {"glGetPerfMonitorCounterStringAMD", get_name},
    {"glGetPerfMonitorCounterInfoAMD", get_type},
    {"glGenPerfMonitorsAMD", generate},
    {"glDeletePerfMonitorsAMD", delete_monitors},
    {"glSelectPerfMonitorCountersAMD", select_counters},
    {"glBeginPerfMonitorAMD", begin},
    {"glEndPerfMonitorAMD", end},
    {"glGetPerfMonitorCounterDataAMD", get_data},
    {NULL},
};
