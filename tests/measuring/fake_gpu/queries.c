/*
 * Queries, which are ready when the fake GPU gets to them, and timestamps with their faults.
 * The real driver hears every call too, so misuse has its usual effects.
 */
#include <stdio.h>

#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "tests/measuring/fake_gpu/timeline.h"
#include "util/util.h"

#define FAULT_DRAW 10
#define FAULT_NS 1000000
#define MAX_NAMES 65536
#define MAX_TARGETS 32

static struct query {
    bool is_ended;
    bool is_timestamp;
    struct timeline_mark mark;
    int64_t skew_ns;
    long draws_before;
} queries[MAX_NAMES];

static struct active_query {
    GLenum target;
    GLuint name;
} active_queries[MAX_TARGETS];

static struct query first_timestamp;
static long draws, finished_draws;
static int64_t skew_ns;
static bool is_disjoint;

void fake_queries_note_draw(void)
{
    if (draws++ != FAULT_DRAW)
        return;
    is_disjoint = fake_setting_is("FAKE_GPU_FAULT", "disjoint");
    skew_ns = is_disjoint ? FAULT_NS : fake_setting_is("FAKE_GPU_FAULT", "back") ? -FAULT_NS : 0;
}

void fake_queries_note_finish(void)
{
    finished_draws = draws;
}

static struct active_query *active_query(GLenum target)
{
    struct active_query *active = active_queries;

    while (active->target && active->target != target && active < &active_queries[MAX_TARGETS - 1])
        active++;
    active->target = target;
    return active;
}

static void begin_query(GLenum target, GLuint name)
{
    active_query(target)->name = name;
    queries[name % MAX_NAMES] = (struct query){0};
    REAL(glBeginQuery)(target, name);
}

static void end_query(GLenum target)
{
    queries[active_query(target)->name % MAX_NAMES] =
        (struct query){.is_ended = true, .mark = timeline_mark()};
    active_query(target)->name = 0;
    REAL(glEndQuery)(target);
}

static void delete_queries(GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        queries[names[i] % MAX_NAMES] = (struct query){0};
    REAL(glDeleteQueries)(count, names);
}

static void query_counter(GLuint name, GLenum target)
{
    struct query *query = &queries[name % MAX_NAMES];

    *query = (struct query){
        .is_ended = true,
        .is_timestamp = true,
        .mark = timeline_mark(),
        .skew_ns = skew_ns + (fake_target_has_views() ? draws * FAULT_NS : 0),
        .draws_before = draws,
    };
    if (!first_timestamp.is_ended)
        first_timestamp = *query;
    REAL(glQueryCounter)(name, target);
}

static uint64_t timestamp_ns(const struct query *query)
{
    struct timeline_mark mark = query->mark;
    long bits = fake_setting("FAKE_GPU_BITS", 64);

    if (fake_setting_is("FAKE_GPU", "tiler"))
        mark.offset_ns = 0;
    uint64_t ns = timeline_time_ns(mark) + query->skew_ns - timeline_time_ns(first_timestamp.mark) -
                  fake_setting("FAKE_GPU_ZERO_NS", -GF_NS_PER_S);

    return bits < 64 ? ns & ((UINT64_C(1) << bits) - 1) : ns;
}

static bool lags(const struct query *query)
{
    return query->draws_before > finished_draws &&
           query->draws_before + fake_setting("FAKE_GPU_LAG", 0) > draws;
}

static GLuint64 answer(const struct query *query, GLenum what, GLuint64 real_answer)
{
    if (what == GL_QUERY_RESULT_AVAILABLE)
        return timeline_has_reached(query->mark) && !lags(query);
    timeline_wait_for(query->mark);
    if (lags(query)) {
        printf("waited after draw %ld\n", draws);
        finished_draws = query->draws_before;
    }
    if (query->is_timestamp)
        return timestamp_ns(query);
    return fake_setting_is("FAKE_GPU_FAULT", "idle") ? 0 : real_answer;
}

static void get_query_object_64(GLuint name, GLenum what, GLuint64 *value)
{
    const struct query *query = &queries[name % MAX_NAMES];

    REAL(glGetQueryObjectui64v)(name, what, value);
    if (query->is_ended)
        *value = answer(query, what, *value);
}

static void get_query_object(GLuint name, GLenum what, GLuint *value)
{
    const struct query *query = &queries[name % MAX_NAMES];

    REAL(glGetQueryObjectuiv)(name, what, value);
    if (!query->is_ended)
        return;
    GLuint64 wide = answer(query, what, *value);

    *value = (GLuint)GF_MIN(wide, UINT32_MAX);
}

static void get_query(GLenum target, GLenum what, GLint *value)
{
    REAL(glGetQueryiv)(target, what, value);
    if (what == GL_QUERY_COUNTER_BITS && (target == GL_TIMESTAMP || target == GL_TIME_ELAPSED))
        *value = (GLint)fake_setting("FAKE_GPU_BITS", 64);
}

static void get_integer(GLenum what, GLint *value)
{
    REAL(glGetIntegerv)(what, value);
    if (what == GL_GPU_DISJOINT_EXT) {
        *value = is_disjoint;
        is_disjoint = false;
    }
}

const struct fake_entry fake_query_entries[] = {
    {"glBeginQuery", (fake_function)begin_query},
    {"glDeleteQueries", (fake_function)delete_queries},
    {"glEndQuery", (fake_function)end_query},
    {"glGetIntegerv", (fake_function)get_integer},
    {"glGetQueryObjectui64v", (fake_function)get_query_object_64},
    {"glGetQueryObjectuiv", (fake_function)get_query_object},
    {"glGetQueryiv", (fake_function)get_query},
    {"glQueryCounter", (fake_function)query_counter},
    {NULL},
};
