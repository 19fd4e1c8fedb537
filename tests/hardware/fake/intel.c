/*
 * GL_INTEL_performance_query as Mesa has it. Each `query` fact names a set, and all have the
 * counters of the `field` facts: a name, a type and weights. A float is a percentage of the first
 * counter, and a frequency is its first weight.
 *
 * A context opens the GPU's one stream at its first begin, and closes it with its last query. The
 * stream is a lock on the file `stream`. With `takes_descriptor_0`, a refused context believes that
 * this is its stream, as on i915 in Mesa 25.0. It serves one thread.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/hardware/fake/fake.h"

#define MAX_QUERIES 512
#define MAX_STAMPS 2048
#define FIELD_BYTES 8
#define REPORT_PERIOD_NS 5000000
#define I915_PERF_OPEN 0x40106476
#define PROPERTY_SAMPLE_OA 2

enum {
    NAME,
    TYPE,
    WEIGHTS
};

static struct query {
    GLuint set; /* 0 if it does not exist */
    bool is_pending;
    size_t context;
    int64_t finished_ns; /* 0 until it has */
    struct fake_work from;
    struct fake_work to;
} queries[MAX_QUERIES];

static const struct query *active;

static struct context {
    bool has_stream;
    int stream;
    struct fake_work stamps[MAX_STAMPS]; /* the work before each timestamp */
} contexts[FAKE_MAX_CONTEXTS];

static int take_stream(void)
{
    int fd = open(fake_path("/stream"), O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return -1;
}

/* Only a request without a report format is known, and that is missed after the stream. */
int fake_i915_ioctl(uint32_t request, const void *argument)
{
    const struct {
        uint32_t flags, count;
        uint64_t properties;
    } *asked = argument;
    if (request != I915_PERF_OPEN || asked->count != 1)
        return EINVAL;
    const uint64_t *property = (void *)(uintptr_t)asked->properties; // NOLINT(*-no-int-to-ptr)
    if (property[0] != PROPERTY_SAMPLE_OA || !property[1])
        return EINVAL;
    int fd = take_stream();
    if (fd < 0)
        return EBUSY;
    close(fd);
    return EINVAL;
}

static bool open_stream(struct context *context)
{
    if (!context->has_stream) {
        int fd = take_stream();
        context->has_stream = fd >= 0 || fake_number("takes_descriptor_0");
        context->stream = fd >= 0 ? fd : 0;
    }
    return context->has_stream && context->stream != 0;
}

static void close_unused_stream(size_t context)
{
    for (size_t i = 0; i < MAX_QUERIES; i++) {
        if (queries[i].set && queries[i].context == context)
            return;
    }
    if (contexts[context].has_stream && contexts[context].stream == 0)
        fake_event("closed descriptor 0");
    if (contexts[context].has_stream)
        close(contexts[context].stream);
    contexts[context].has_stream = false;
}

void fake_intel_destroy_context(size_t context)
{
    for (size_t i = 0; i < MAX_QUERIES; i++) {
        if (queries[i].set && queries[i].context == context)
            queries[i].set = 0;
    }
    if (contexts[context].has_stream)
        close_unused_stream(context);
}

void fake_intel_note_progress(void)
{
    for (struct query *query = queries; query < queries + MAX_QUERIES; query++) {
        if (query->is_pending && !query->finished_ns && query->context == fake_context() &&
            fake_has_finished(query->to))
            query->finished_ns = fake_clock_now_ns();
    }
}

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
    queries[*handle] = (struct query){.set = set, .context = fake_context()};
}

static void delete_query(GLuint handle)
{
    queries[handle].set = 0;
    if (active == &queries[handle])
        active = NULL;
    close_unused_stream(queries[handle].context);
}

static void begin(GLuint handle)
{
    struct query *query = &queries[handle];
    if (!query->set || active || !open_stream(&contexts[query->context])) {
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
    queries[handle].finished_ns = 0;
    active = NULL;
    fake_intel_note_progress();
}

static void get_data(GLuint handle, GLuint flag, GLsizei capacity, char *data, GLuint *written)
{
    struct query *query = &queries[handle];
    *written = 0;
    if (flag == GL_PERFQUERY_WAIT_INTEL && !fake_has_finished(query->to))
        fake_finish();
    if (!fake_has_finished(query->to))
        return;
    if (flag != GL_PERFQUERY_WAIT_INTEL)
        fake_event(fake_clock_now_ns() - query->finished_ns < REPORT_PERIOD_NS ? "spin" : "read");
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

static void stamp(GLuint name, GLenum target)
{
    contexts[fake_context()].stamps[name % MAX_STAMPS] = fake_issued();
    ((PFNGLQUERYCOUNTERPROC)fake_real("glQueryCounter"))(name, target);
}

/* llvmpipe's own answer would depend on its threads. Reading the result waits for those. */
static void ask_about_query(GLuint name, GLenum question, GLuint *answer)
{
    if (question == GL_QUERY_RESULT_AVAILABLE)
        *answer = fake_has_finished(contexts[fake_context()].stamps[name % MAX_STAMPS]);
    else
        ((PFNGLGETQUERYOBJECTUIVPROC)fake_real("glGetQueryObjectuiv"))(name, question, answer);
}

const struct fake_function fake_intel_timer_functions[] = {
    {"glQueryCounter", stamp},
    {"glGetQueryObjectuiv", ask_about_query},
    {NULL},
};
