/* Hosts with queries, errors, debug output and object names of their own. */
#include <stdio.h>
#include <string.h>

#include "tests/host/scene.h"
#include "tests/host/snapshot.h"
#include "util/util.h"

enum {
    PICKED_NAMES = 64,
    BUFFER_BYTES = 256
};

static GLenum target;
static GLuint query;

static void begin_with_query(void)
{
    scene_begin();
    target = (GLenum)test_number(0, GL_SAMPLES_PASSED);
    glGenQueries(1, &query);
}

static void show_result(GLuint name)
{
    GLuint result = 0;

    glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
    printf("result %u\n", target == GL_TIME_ELAPSED ? result > 0 : result);
}

static void draw_in_query(void)
{
    glBeginQuery(target, query);
    scene_draw();
    scene_draw();
    glEndQuery(target);
    show_result(query);
}

static void query_around_draws(void)
{
    begin_with_query();
    scene_run(draw_in_query);
}

static void query_across_swaps(void)
{
    begin_with_query();
    glBeginQuery(target, query);
    for (int i = 0; i < SCENE_FRAMES; i++) {
        scene_draw();
        scene_end_frame();
    }
    glEndQuery(target);
    show_result(query);
    scene_run(scene_draw);
}

static void draw_in_indexed_query(void)
{
    glBeginQueryIndexed(target, 0, query);
    scene_draw();
    glEndQueryIndexed(target, 0);
    show_result(query);
}

static void indexed_query(void)
{
    begin_with_query();
    scene_run(draw_in_indexed_query);
}

/* The query on stream 0 stays active. */
static void draw_after_other_stream_ends(void)
{
    GLuint other = 0;

    glGenQueries(1, &other);
    glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 0, query);
    glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 1, other);
    glEndQueryIndexed(GL_PRIMITIVES_GENERATED, 1);
    scene_draw();
    glEndQueryIndexed(GL_PRIMITIVES_GENERATED, 0);
    show_result(query);
}

static void queries_on_two_streams(void)
{
    begin_with_query();
    scene_run(draw_after_other_stream_ends);
}

/* Calls that fail leave the query active, whatever they seem to ask for. */
static void draw_after_failed_query_calls(void)
{
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glBeginQuery(GL_SAMPLES_PASSED, 0);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glEndQueryIndexed(GL_SAMPLES_PASSED, 1);
    scene_draw();
    glEndQuery(GL_SAMPLES_PASSED);
    show_result(query);
}

static void failed_query_calls(void)
{
    begin_with_query();
    scene_run(draw_after_failed_query_calls);
}

static void draw_after_deleting_active_query(void)
{
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    glDeleteQueries(1, &query);
    scene_draw();
}

static void deleted_active_query(void)
{
    scene_begin();
    target = GL_SAMPLES_PASSED;
    scene_run(draw_after_deleting_active_query);
}

static void draw_in_listed_query(void)
{
    glCallList(1);
    scene_draw();
    glCallList(2);
    show_result(query);
}

static void query_in_lists(void)
{
    begin_with_query();
    glNewList(1, GL_COMPILE);
    glBeginQuery(target, query);
    glEndList();
    glNewList(2, GL_COMPILE);
    glEndQuery(target);
    glEndList();
    scene_run(draw_in_listed_query);
}

static void draw_and_show_query_buffer(void)
{
    scene_draw();
    scene_show_buffer(GL_QUERY_BUFFER, BUFFER_BYTES);
}

static void query_buffer(void)
{
    scene_begin();
    scene_buffer(GL_QUERY_BUFFER, BUFFER_BYTES);
    scene_run(draw_and_show_query_buffer);
}

static void draw_on_failed_condition(void)
{
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
    scene_draw();
    glEndConditionalRender();
}

static void conditional_render(void)
{
    begin_with_query();
    scene_run(draw_on_failed_condition);
}

static void count_in_picked_queries(void)
{
    for (GLuint name = 1; name <= PICKED_NAMES; name++) {
        glBeginQuery(GL_SAMPLES_PASSED, name);
        glClear(GL_DEPTH_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 3 + name % 2);
        glEndQuery(GL_SAMPLES_PASSED);
    }
    for (GLuint name = 1; name <= PICKED_NAMES; name++)
        show_result(name);
}

static void after_one_frame(void (*frame)(void))
{
    scene_begin();
    scene_draw();
    scene_end_frame();
    scene_run(frame);
}

static void picked_query_names(void)
{
    after_one_frame(count_in_picked_queries);
}

static void stamp_picked_queries(void)
{
    GLuint64 stamps[PICKED_NAMES + 1] = {0};
    GLuint64 again = 0;

    for (GLuint name = 1; name <= PICKED_NAMES; name++) {
        glQueryCounter(name, GL_TIMESTAMP);
        glGetQueryObjectui64v(name, GL_QUERY_RESULT, &stamps[name]);
    }
    scene_draw();
    for (GLuint name = 1; name <= PICKED_NAMES; name++) {
        glGetQueryObjectui64v(name, GL_QUERY_RESULT, &again);
        if (again != stamps[name])
            printf("timestamp %u was overwritten\n", name);
    }
}

static void picked_timestamp_names(void)
{
    after_one_frame(stamp_picked_queries);
}

/* Each name is a cube map, so binding one that the library had used as 2D would fail. */
static void bind_picked_objects(void)
{
    for (GLuint name = scene.texture + 1; name <= PICKED_NAMES; name++) {
        GLint attached = 0;
        GLint width = 0;

        printf("known %d %d %d\n", glIsTexture(name), glIsFramebuffer(name),
               glIsRenderbuffer(name));
        glBindTexture(GL_TEXTURE_CUBE_MAP, name);
        glBindRenderbuffer(GL_RENDERBUFFER, name);
        glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &width);
        glBindFramebuffer(GL_FRAMEBUFFER, name);
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
        printf("holds %d %d\n", width, attached);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    scene_draw();
}

static void picked_object_names(void)
{
    after_one_frame(bind_picked_objects);
}

/* Deleting a name that is not in use is legal, so some programs clean up by range. */
static void delete_unused_queries(void)
{
    for (GLuint name = 1; name <= PICKED_NAMES; name++) {
        if (glIsQuery(name))
            printf("%u is a query\n", name);
        glDeleteQueries(1, &name);
    }
    scene_draw();
}

static void deleted_unused_names(void)
{
    after_one_frame(delete_unused_queries);
}

static void pending_error(void)
{
    scene_begin();
    glLineWidth(-1);
    for (int i = 0; i < SCENE_FRAMES; i++) {
        scene_draw();
        test_swap(scene.context);
    }
    /* Only the first error is kept. */
    glEnable(GL_TEXTURE0);
    scene_run(scene_draw);
}

static void draw_wrongly(void)
{
    WATCH(glDrawArrays(GL_TEXTURE0, 0, 4));
    scene_show_errors();
    WATCH(glDrawArrays(GL_TRIANGLES, 0, -1));
    scene_show_errors();
    WATCH(glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, NULL));
    scene_show_errors();
    WATCH(glMultiDrawArrays(GL_TRIANGLES, NULL, NULL, -1));
    scene_show_errors();
    WATCH(glClear(~0U));
    scene_show_errors();
    glUseProgram(12345);
    glBindFramebuffer(GL_TEXTURE0, 1);
    glActiveTexture(0);
    scene_draw();
}

static void failed_draws(void)
{
    scene_begin();
    scene_run(draw_wrongly);
}

static void draw_and_show_log(void)
{
    char text[1024];

    scene_draw();
    glDrawArrays(GL_TEXTURE0, 0, 4);
    while (glGetDebugMessageLog(1, sizeof(text), NULL, NULL, NULL, NULL, NULL, text))
        printf("logged %s\n", text);
}

static void debug_log(void)
{
    scene_begin();
    glDebugMessageCallback(NULL, NULL);
    scene_run(draw_and_show_log);
}

static void draw_in_odd_groups(void)
{
    static const char *const labels[] = {"\xff\xfe not UTF-8", "\"\\\n\x01", "", "\xe2\x82"};
    static const char unterminated[4] = {'a', 'b', 'c', 'd'};
    enum {
        PAST_THE_STACK = 100
    };

    glObjectLabel(GL_PROGRAM, scene.program, -1, labels[0]);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, sizeof(unterminated), unterminated);
    for (size_t i = 0; i < PAST_THE_STACK; i++)
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, labels[i % GF_COUNT(labels)]);
    scene_draw();
    for (int i = 0; i <= PAST_THE_STACK; i++)
        glPopDebugGroup();
}

static void odd_labels(void)
{
    scene_begin();
    scene_run(draw_in_odd_groups);
}

TEST_MAIN(TEST_SCENARIO(query_around_draws), TEST_SCENARIO(query_across_swaps),
          TEST_SCENARIO(indexed_query), TEST_SCENARIO(queries_on_two_streams),
          TEST_SCENARIO(failed_query_calls), TEST_SCENARIO(deleted_active_query),
          TEST_SCENARIO(query_in_lists), TEST_SCENARIO(query_buffer),
          TEST_SCENARIO(conditional_render), TEST_SCENARIO(picked_query_names),
          TEST_SCENARIO(picked_timestamp_names), TEST_SCENARIO(picked_object_names),
          TEST_SCENARIO(deleted_unused_names), TEST_SCENARIO(pending_error),
          TEST_SCENARIO(failed_draws), TEST_SCENARIO(debug_log), TEST_SCENARIO(odd_labels))
