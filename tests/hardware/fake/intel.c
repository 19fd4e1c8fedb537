/*
 * GL_INTEL_performance_query as Mesa has it. Each `query` fact names a set, and all have the
 * counters of the `field` facts: a name, a type and weights. A float is a percentage of the first
 * counter, and a frequency is its first weight.
 */
#include <stdio.h>
#include <string.h>

#include "tests/hardware/fake/fake.h"

#define MAX_QUERIES 512
#define FIELD_BYTES 8

enum {
    NAME,
    TYPE,
    WEIGHTS
};

static struct query {
    GLuint set; /* 0 if it does not exist */
    bool is_pending;
    struct fake_work from;
    struct fake_work to;
} queries[MAX_QUERIES];

static const struct query *active;

/* Ids count from 1. */
static const struct fake_fact *find(const char *key, GLuint id)
{
    FAKE_FOR_EACH(fact, key)
    {
        if (--id == 0)
            return fact;
    }
    return NULL;
}

static void get_next_set(GLuint id, GLuint *next)
{
    *next = find("query", id + 1) ? id + 1 : 0;
}

static void get_first_set(GLuint *first)
{
    get_next_set(0, first);
}

static void get_set_info(GLuint id, GLuint capacity, char *name, GLuint *bytes, GLuint *count,
                         GLuint *instances, GLuint *caps)
{
    snprintf(name, capacity, "%s", find("query", id)->fields[0]);
    for (*count = 0; find("field", *count + 1); ++*count)
        continue;
    *bytes = *count * FIELD_BYTES;
    *instances = 0;
    *caps = GL_PERFQUERY_SINGLE_CONTEXT_INTEL;
}

static bool is_float(const struct fake_fact *field)
{
    return strcmp(field->fields[TYPE], "float") == 0;
}

static void get_counter_info(GLuint set, GLuint id, GLuint name_capacity, char *name,
                             GLuint description_capacity, char *description, GLuint *offset,
                             GLuint *bytes, GLuint *kind, GLuint *type, GLuint64 *maximum)
{
    (void)set;
    const struct fake_fact *field = find("field", id);
    snprintf(name, name_capacity, "%s", field->fields[NAME]);
    snprintf(description, description_capacity, "%s", field->fields[NAME]);
    *offset = (id - 1) * FIELD_BYTES;
    *bytes = is_float(field) ? sizeof(float) : sizeof(uint64_t);
    *kind = GL_PERFQUERY_COUNTER_RAW_INTEL;
    *type = is_float(field) ? GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL
                            : GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL;
    *maximum = is_float(field) ? 100 : 0;
}

static void create(GLuint set, GLuint *handle)
{
    for (*handle = 1; queries[*handle].set; ++*handle)
        continue;
    queries[*handle] = (struct query){.set = set};
}

static void delete_query(GLuint handle)
{
    queries[handle].set = 0;
    if (active == &queries[handle])
        active = NULL;
}

static void begin(GLuint handle)
{
    struct query *query = &queries[handle];
    if (!query->set || active) {
        fake_raise_invalid_operation();
        return;
    }
    if (query->is_pending && !fake_has_finished(query->to))
        fake_finish();
    query->from = fake_issued();
    active = query;
}

static void end(GLuint handle)
{
    if (active != &queries[handle]) {
        fake_raise_invalid_operation();
        return;
    }
    queries[handle].to = fake_issued();
    queries[handle].is_pending = true;
    active = NULL;
}

static void get_data(GLuint handle, GLuint flag, GLsizei capacity, char *data, GLuint *written)
{
    struct query *query = &queries[handle];
    *written = 0;
    if (flag == GL_PERFQUERY_WAIT_INTEL && !fake_has_finished(query->to))
        fake_finish();
    if (!fake_has_finished(query->to))
        return;
    query->is_pending = false;
    uint64_t cycles = fake_weigh(find("field", 1), WEIGHTS, query->from, query->to);
    FAKE_FOR_EACH(field, "field")
    {
        uint64_t value = fake_weigh(field, WEIGHTS, query->from, query->to);
        if (strcmp(field->fields[TYPE], "frequency") == 0)
            value = fake_field(field, WEIGHTS);
        if (*written + FIELD_BYTES > (GLuint)capacity)
            return;
        if (is_float(field))
            memcpy(data + *written, &(float){cycles ? 100.0F * value / cycles : 0}, sizeof(float));
        else
            memcpy(data + *written, &value, sizeof(value));
        *written += FIELD_BYTES;
    }
}

const struct fake_function fake_intel_functions[] = {
    {"glGetFirstPerfQueryIdINTEL", get_first_set},
    {"glGetNextPerfQueryIdINTEL", get_next_set},
    {"glGetPerfQueryInfoINTEL", get_set_info},
    {"glGetPerfCounterInfoINTEL", get_counter_info},
    {"glCreatePerfQueryINTEL", create},
    {"glDeletePerfQueryINTEL", delete_query},
    {"glBeginPerfQueryINTEL", begin},
    {"glEndPerfQueryINTEL", end},
    {"glGetPerfQueryDataINTEL", get_data},
    {NULL},
};
