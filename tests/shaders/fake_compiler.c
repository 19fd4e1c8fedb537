/*
 * Poses as a GPU's compiler on top of llvmpipe, which reports nothing, through eglGetProcAddress.
 * Comments in a program's sources say what it reports, and when:
 *
 *     //link TEXT    when the program is linked
 *     //draw TEXT    at its first draw, whether or not anyone listens then
 *     //clear TEXT   at any clear while it is current, as for a shader of the driver's own
 *     //link_ms N    the link takes N milliseconds of the virtual clock
 *     //draw_ms N    the first draw does
 *
 * Like Mesa, it is silent if its cache, which is always warm, or its thread is left on.
 */
#include <dlfcn.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/measuring/fake_gpu/clock.h"
#include "util/util.h"

#define MAX_PROGRAMS 1024
#define DRAW_NS (100 * GF_NS_PER_US)
#define REAL(name) ((__typeof__(epoxy_##name))real_function(#name))

typedef void (*function)(void);

__attribute__((visibility("default"))) function eglGetProcAddress(const char *name);

static function real_function(const char *name)
{
    function (*get_proc_address)(const char *) = dlsym(RTLD_NEXT, "eglGetProcAddress");
    return get_proc_address(name);
}

static bool is_set(const char *variable, const char *value)
{
    const char *text = getenv(variable);
    return text && strcmp(text, value) == 0;
}

static void report(const char *text)
{
    void *callback = NULL, *data = NULL;
    REAL(glGetPointerv)(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    REAL(glGetPointerv)(GL_DEBUG_CALLBACK_USER_PARAM, &data);
    if (!callback || !REAL(glIsEnabled)(GL_DEBUG_OUTPUT) ||
        !REAL(glIsEnabled)(GL_DEBUG_OUTPUT_SYNCHRONOUS) ||
        !is_set("MESA_SHADER_CACHE_DISABLE", "true") || !is_set("GALLIUM_THREAD", "0"))
        return;
    ((GLDEBUGPROC)callback)(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER, 1,
                            GL_DEBUG_SEVERITY_NOTIFICATION, (GLsizei)strlen(text), text, data);
}

static void take_time(const char *milliseconds)
{
    fake_clock_work(strtol(milliseconds, NULL, 10) * GF_NS_PER_MS);
}

/* In TEXT, a dollar sign stands for a newline. */
static void obey(GLuint program, const char *comment, void (*act)(const char *text))
{
    GLuint shaders[8];
    GLsizei count = 0;
    if (program)
        REAL(glGetAttachedShaders)(program, GF_COUNT(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        static char source[65536];
        REAL(glGetShaderSource)(shaders[i], sizeof(source), NULL, source);
        for (char *rest = source, *line; (line = strsep(&rest, "\n"));) {
            for (char *mark; (mark = strchr(line, '$'));)
                *mark = '\n';
            const char *found = strstr(line, comment);
            if (found)
                act(found + strlen(comment));
        }
    }
}

static void link_program(GLuint program)
{
    REAL(glLinkProgram)(program);
    obey(program, "//link_ms ", take_time);
    obey(program, "//link ", report);
}

static GLint integer(GLenum name)
{
    GLint value = 0;
    REAL(glGetIntegerv)(name, &value);
    return value;
}

static void compile_for_draw(GLuint program)
{
    static bool has_drawn[MAX_PROGRAMS];
    if (has_drawn[program % MAX_PROGRAMS])
        return;
    has_drawn[program % MAX_PROGRAMS] = true;
    obey(program, "//draw_ms ", take_time);
    obey(program, "//draw ", report);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    static const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    GLint program = integer(GL_CURRENT_PROGRAM), pipeline = integer(GL_PROGRAM_PIPELINE_BINDING);
    for (size_t i = 0; i < GF_COUNT(stages); i++) {
        GLint part = program;
        if (!program && pipeline)
            REAL(glGetProgramPipelineiv)(pipeline, stages[i], &part);
        compile_for_draw(part);
    }
    fake_clock_work(DRAW_NS);
    REAL(glDrawArrays)(mode, first, count);
}

static void clear(GLbitfield mask)
{
    obey(integer(GL_CURRENT_PROGRAM), "//clear ", report);
    REAL(glClear)(mask);
}

function eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        function fake;
    } fakes[] = {
        {"glClear", (function)clear},
        {"glDrawArrays", (function)draw_arrays},
        {"glLinkProgram", (function)link_program},
    };
    for (size_t i = 0; i < GF_COUNT(fakes); i++) {
        if (strcmp(name, fakes[i].name) == 0)
            return fakes[i].fake;
    }
    return real_function(name);
}
