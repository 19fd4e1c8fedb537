/* The backends that read GL queries, over a driver whose results are late or out of reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "counters/backends/backend.h"
#include "counters/gl/objects.h"

#define NS_BETWEEN_NAMES 100
#define QUERY_BUFFER 7

static struct {
    GLuint last_query;
    GLuint query_buffer;
    bool query_buffer_is_deleted;
    bool results_are_ready;
} driver;

static void get_integer(GLenum name, GLint *value)
{
    *value = name == GL_QUERY_BUFFER_BINDING ? (GLint)driver.query_buffer : 0;
}

static void get_query(GLenum target, GLenum name, GLint *value)
{
    (void)target;
    *value = name == GL_QUERY_COUNTER_BITS ? 64 : 0;
}

static void get_availability(GLuint query, GLenum name, GLuint *value)
{
    (void)query, (void)name;
    assert_int_equal(driver.query_buffer, 0);
    *value = driver.results_are_ready;
}

static void get_result(GLuint query, GLenum name, GLuint64 *value)
{
    (void)name;
    assert_int_equal(driver.query_buffer, 0);
    *value = (GLuint64)query * NS_BETWEEN_NAMES;
}

static void generate(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        names[i] = ++driver.last_query;
}

static GLboolean is_buffer(GLuint name)
{
    return name == QUERY_BUFFER && !driver.query_buffer_is_deleted;
}

static void bind_buffer(GLenum target, GLuint name)
{
    (void)target;
    driver.query_buffer = is_buffer(name) ? name : 0;
}

static void ignore_names(GLsizei count, const GLuint *names)
{
    (void)count, (void)names;
}

static void ignore_one(GLenum target)
{
    (void)target;
}

static void ignore_two(GLuint first, GLuint second)
{
    (void)first, (void)second;
}

static struct gf_gl gl = {
    .vendor = "Test",
    .has = {[GF_GL_SHADERS] = true,
            [GF_GL_TIMER] = true,
            [GF_GL_QUERY_BUFFER] = true,
            [GF_GL_PRIMITIVES_QUERY] = true},
    .BeginQuery = ignore_two,
    .BindBuffer = bind_buffer,
    .DeleteQueries = ignore_names,
    .EndQuery = ignore_one,
    .GenQueries = generate,
    .GetIntegerv = get_integer,
    .GetQueryiv = get_query,
    .GetQueryObjectui64v = get_result,
    .GetQueryObjectuiv = get_availability,
    .IsBuffer = is_buffer,
    .QueryCounter = ignore_two,
};

struct outcome {
    bool is_collected;
    int64_t figure;
};

/* Measures one call while the host has a query buffer bound. */
static struct outcome collect_once(const struct gf_backend *backend, bool wait)
{
    static struct gf_setup setup;
    struct gf_host host = {.objects = gf_objects_create()};
    struct gf_device device = {.gl = &gl, .host = &host};
    int64_t count = GF_ABSENT;
    struct gf_span span = {.kind = GF_SPAN_CALL, .sample = {.gpu_ns = GF_ABSENT, .counts = &count}};

    setup.counter_count = 0;
    driver.last_query = 0;
    driver.query_buffer = QUERY_BUFFER;
    struct gf_source *source = test_calloc(1, backend->size);
    assert_true(backend->init(source, &device, &setup));
    backend->begin(source, &span);
    backend->end(source, &span);
    bool is_collected = backend->collect(source, &span, wait);
    assert_int_equal(driver.query_buffer, QUERY_BUFFER);

    test_free(source);
    gf_objects_unref(host.objects);
    return (struct outcome){is_collected, setup.counter_count ? count : span.sample.gpu_ns};
}

static void expect_of_both(bool wait, struct outcome expected)
{
    const struct gf_backend *backends[] = {&gf_timer_backend, &gf_pipeline_backend};
    for (size_t i = 0; i < GF_COUNT(backends); i++) {
        struct outcome found = collect_once(backends[i], wait);
        assert_int_equal(found.is_collected, expected.is_collected);
        assert_int_equal(found.figure, expected.figure);
    }
}

static void a_late_result_is_asked_for_again_or_waited_for(void **state)
{
    (void)state;
    driver.query_buffer_is_deleted = driver.results_are_ready = false;
    expect_of_both(false, (struct outcome){false, GF_ABSENT});
    expect_of_both(true, (struct outcome){true, NS_BETWEEN_NAMES});
}

static void a_result_that_cannot_be_read_is_left_out_and_holds_nothing_up(void **state)
{
    (void)state;
    driver.query_buffer_is_deleted = driver.results_are_ready = true;
    expect_of_both(false, (struct outcome){true, GF_ABSENT});
    expect_of_both(true, (struct outcome){true, GF_ABSENT});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_result_is_asked_for_again_or_waited_for),
        cmocka_unit_test(a_result_that_cannot_be_read_is_left_out_and_holds_nothing_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
