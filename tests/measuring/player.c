/*
 * usage: player FRAMES [FIRST[-LAST]@]ACTION[=ARGUMENT]...
 *
 * Takes the steps in order, FRAMES times over, in the context that $TEST_CONTEXT describes. A step
 * with an @ is taken only in those rounds. It fails if a step raises a GL error.
 */
#include "tests/measuring/player.h"

#include <stdlib.h>

#include "util/util.h"

struct test_context *context;

static const struct action *find_action(const char *name, size_t length)
{
    const struct action *tables[] = {frame_actions, object_actions};

    for (size_t i = 0; i < GF_COUNT(tables); i++) {
        for (const struct action *action = tables[i]; action->name; action++) {
            if (strlen(action->name) == length && strncmp(action->name, name, length) == 0)
                return action;
        }
    }
    test_fail("no such action: %s", name);
}

static struct step parse_step(char *text, long frames)
{
    struct step step = {.last_frame = frames};
    char *rest = NULL;
    long first = strtol(text, &rest, 10);

    if (rest != text) {
        step.first_frame = first;
        step.last_frame = *rest == '-' ? strtol(rest + 1, &rest, 10) : first;
        TEST_REQUIRE(*rest++ == '@');
    }
    size_t length = strcspn(rest, "=");

    step.action = find_action(rest, length);
    rest += length;
    step.text = *rest ? rest + 1 : rest;
    for (size_t i = 0; i < GF_COUNT(step.numbers) && (*rest == '=' || *rest == ','); i++)
        step.numbers[i] = strtol(rest + 1, &rest, 0);
    return step;
}

GLuint bind_new_buffer(GLenum target, size_t size, const void *data)
{
    GLuint buffer = 0;

    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static void bind_vertices(void)
{
    static GLfloat positions[VERTEX_COUNT][2] = {{-1, -1}, {1, -1}, {-1, 1}};

    for (int i = 3; i < VERTEX_COUNT; i++)
        positions[i][0] = positions[i][1] = 1;
    test_bind_quad();
    glBufferData(GL_ARRAY_BUFFER, sizeof(positions), positions, GL_STATIC_DRAW);
}

int main(int argc, char **argv)
{
    TEST_REQUIRE(argc > 2);
    long frames = strtol(argv[1], NULL, 10);
    int step_count = argc - 2;
    struct step *steps = calloc(step_count, sizeof(*steps));

    TEST_REQUIRE(steps);
    for (int i = 0; i < step_count; i++)
        steps[i] = parse_step(argv[i + 2], frames);
    context = test_context_create(test_config_from_environment());
    bind_vertices();
    test_program(NULL, "void main() { color = vec4(uv, 0.0, 1.0); }");

    for (long frame = 0; frame < frames; frame++) {
        for (struct step *step = steps; step < steps + step_count; step++) {
            if (frame < step->first_frame || frame > step->last_frame)
                continue;
            step->action->run(step);
            if (glGetError() != GL_NO_ERROR)
                test_fail("GL error from %s=%s", step->action->name, step->text);
        }
    }
    test_context_destroy(context);
    free(steps);
    return 0;
}
