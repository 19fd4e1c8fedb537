/* Uses debug output at random, rightly and wrongly, and prints all that it can see of it. */
#include <stdio.h>
#include <string.h>

#include "tests/support/support.h"
#include "util/util.h"

#define PICK(...)                                                                                  \
    (((const GLenum[]){__VA_ARGS__})[below(GF_COUNT(((const GLenum[]){__VA_ARGS__})))])

static uint32_t seed;
static struct test_context *context;
/* Mesa numbers its messages as it first makes them, so an id is printed as its place here. */
static GLuint known_ids[64];
static size_t known_id_count;
static GLuint compiler_id;

static uint32_t below(size_t limit)
{
    return test_random(&seed) % limit;
}

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const char *text)
{
    bool is_own = source == GL_DEBUG_SOURCE_APPLICATION;
    size_t place = 0;
    while (place < known_id_count && known_ids[place] != id)
        place++;
    if (!is_own && place == known_id_count && place < GF_COUNT(known_ids))
        known_ids[known_id_count++] = id;
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER && type == GL_DEBUG_TYPE_OTHER)
        compiler_id = id;
    printf("%x %x %zu %x %d %.*s\n", source, type, is_own ? id : place, severity, length, length,
           text);
}

static void GLAPIENTRY callback(GLenum source, GLenum type, GLuint id, GLenum severity,
                                GLsizei length, const GLchar *text, const void *data)
{
    printf("callback %s: ", (const char *)data);
    print_message(source, type, id, severity, length, text);
}

static void set_callback(void)
{
    glDebugMessageCallback(below(2) ? callback : NULL, below(2) ? "one" : "two");
}

static void set_switch(void)
{
    (below(3) ? glEnable : glDisable)(PICK(GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT_SYNCHRONOUS));
}

static void set_filter(void)
{
    GLenum source = PICK(GL_DONT_CARE, GL_DEBUG_SOURCE_SHADER_COMPILER,
                         GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_SOURCE_API, GL_RED);
    GLenum type = PICK(GL_DONT_CARE, GL_DEBUG_TYPE_OTHER, GL_DEBUG_TYPE_OTHER, GL_DEBUG_TYPE_ERROR);
    GLenum severity =
        PICK(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, GL_DEBUG_SEVERITY_HIGH);
    GLsizei count = (GLsizei)PICK(0, 0, 0, 1, 2, -1);
    glDebugMessageControl(source, type, severity, count, (GLuint[]){1000, compiler_id}, below(2));
}

static void filter_statistics_by_id(void)
{
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1,
                          &compiler_id, below(2));
}

static void push_or_pop(void)
{
    if (below(2))
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 7, -1, "group");
    else
        glPopDebugGroup();
}

/* One text ends early, and one is as long as a byte can count. */
static void insert(void)
{
    char text[300] = "";
    memset(text, 'x', sizeof(text) - 1);
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, below(3),
                         PICK(GL_DEBUG_SEVERITY_LOW, GL_DEBUG_SEVERITY_HIGH), (GLsizei)PICK(3, 255),
                         text);
}

static void read_log(void)
{
    GLenum sources[4] = {0}, types[4] = {0}, severities[4] = {0};
    GLuint ids[4] = {0};
    GLsizei lengths[4] = {0};
    char texts[2048] = "";
    GLuint count = below(5);
    GLsizei room = (GLsizei)PICK(-1, 0, 60, sizeof(texts), sizeof(texts));
    if (below(4) == 0) {
        printf("discarded %u\n",
               glGetDebugMessageLog(count, room, NULL, NULL, NULL, NULL, NULL, NULL));
        return;
    }
    count = glGetDebugMessageLog(count, room, sources, types, ids, severities, lengths, texts);
    const char *text = texts;
    for (GLuint i = 0; i < count; text += lengths[i++]) {
        printf("log: ");
        print_message(sources[i], types[i], ids[i], severities[i], lengths[i], text);
    }
}

static void ask(void)
{
    GLenum name = PICK(GL_DEBUG_OUTPUT, GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_DEBUG_LOGGED_MESSAGES,
                       GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, GL_DEBUG_GROUP_STACK_DEPTH);
    GLboolean boolean = 9;
    GLint integer = 9;
    GLint64 wide = 9;
    GLfloat single = 9;
    GLdouble precise = 9;
    void *function = NULL, *data = NULL;
    glGetBooleanv(name, &boolean);
    glGetIntegerv(name, &integer);
    glGetInteger64v(name, &wide);
    glGetFloatv(name, &single);
    if (epoxy_is_desktop_gl())
        glGetDoublev(name, &precise);
    glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &function);
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &data);
    printf("state %x: %d %d %d %g %g; %d %d; %d %d %s\n", name, boolean, integer, (int)wide, single,
           precise, glIsEnabled(GL_DEBUG_OUTPUT), glIsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS),
           function == NULL, function == (void *)callback, data ? (const char *)data : "none");
}

static void link_program(void)
{
    static int serial;
    char source[128];
    snprintf(source, sizeof(source), "void main() { color = uv.xyxy * %d.5; }", serial++);
    glDeleteProgram(test_program(NULL, source));
    puts("linked");
}

static void draw_badly(void)
{
    glDrawArrays(GL_TRIANGLES, 0, -1);
}

static void end_frame(void)
{
    test_draw_quad();
    test_swap(context);
    printf("error %x\n", glGetError());
}

/* Arguments: a seed, and how many steps to take in each of two contexts, one after the other. */
static void random_steps(void)
{
    static void (*const steps[])(void) = {
        set_callback, set_switch,   set_filter, filter_statistics_by_id,
        push_or_pop,  insert,       read_log,   read_log,
        ask,          link_program, draw_badly, end_frame,
    };
    seed = test_number(0, 0);
    for (int round = 0; round < 2; round++) {
        struct test_config config = test_config_from_environment();
        config.width = config.height = 8;
        context = test_context_create(config);
        ask();
        link_program();
        for (long i = test_number(1, 0); i > 0; i--)
            steps[below(GF_COUNT(steps))]();
        test_context_destroy(context);
    }
}

TEST_MAIN(TEST_SCENARIO(random_steps))
