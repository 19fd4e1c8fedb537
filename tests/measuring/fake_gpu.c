/*
 * Poses as an immediate-mode GPU on top of the real driver, through eglGetProcAddress. Its clock
 * runs only in glDrawArrays, by NS_PER_VERTEX, so a test knows every time exactly.
 *
 *     FAKE_GPU_BITS=N          timestamps have N bits
 *     FAKE_GPU_ZERO_NS=N       they wrap to 0 when the clock has run this long
 *     FAKE_GPU_LAG=N           one is available N draws later, or after a glFinish
 *     FAKE_GPU_FAULT=back      the clock steps back in draw FAULT_DRAW
 *     FAKE_GPU_FAULT=disjoint  it jumps ahead there, and GL_GPU_DISJOINT_EXT is set until read
 *     FAKE_GPU_WINDOW_MS=N     the first clear after a swap waits this long for a buffer
 *
 * It offers GL_OVR_multiview, under which a timestamp is undefined and here is far off. It prints
 * a line when it is made to wait for a timestamp.
 */
#include <dlfcn.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/util.h"

#define NS_PER_VERTEX 10
#define FAULT_DRAW 10
#define FAULT_NS 1000000
#define MAX_NAMES 65536

#define REAL(name) ((__typeof__(epoxy_##name))real_function(#name))

typedef void (*function)(void);

__attribute__((visibility("default"))) function eglGetProcAddress(const char *name);

static struct timestamp {
    bool is_taken;
    uint64_t ns;
    long taken_at_draw;
} timestamps[MAX_NAMES];
static uint64_t clock_ns;
static long draws, finished_draws;
static bool is_disjoint, lacks_buffer;
static GLint multiview_framebuffer = -1;

static function real_function(const char *name)
{
    function (*get_proc_address)(const char *) = dlsym(RTLD_NEXT, "eglGetProcAddress");

    return get_proc_address(name);
}

static long setting(const char *name, long fallback)
{
    const char *text = getenv(name);

    return text ? strtol(text, NULL, 10) : fallback;
}

static bool has_fault(const char *fault)
{
    const char *text = getenv("FAKE_GPU_FAULT");

    return text && strcmp(text, fault) == 0;
}

static GLint bound_framebuffer(void)
{
    GLint name = 0;

    REAL(glGetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &name);
    return name;
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    clock_ns += (uint64_t)count * NS_PER_VERTEX;
    if (draws++ == FAULT_DRAW) {
        is_disjoint = has_fault("disjoint");
        clock_ns += is_disjoint ? FAULT_NS : has_fault("back") ? -FAULT_NS : 0;
    }
    REAL(glDrawArrays)(mode, first, count);
}

static unsigned swap_buffers(void *display, void *surface)
{
    lacks_buffer = true;
    return ((unsigned (*)(void *, void *))real_function("eglSwapBuffers"))(display, surface);
}

/* As in Mesa, whatever the mask. */
static void clear(GLbitfield mask)
{
    if (lacks_buffer)
        usleep(setting("FAKE_GPU_WINDOW_MS", 0) * 1000);
    lacks_buffer = false;
    REAL(glClear)(mask);
}

static void finish(void)
{
    finished_draws = draws;
    REAL(glFinish)();
}

static uint64_t read_clock(void)
{
    uint64_t ns = clock_ns - setting("FAKE_GPU_ZERO_NS", -GF_NS_PER_S);
    long bits = setting("FAKE_GPU_BITS", 64);

    return bits < 64 ? ns & ((UINT64_C(1) << bits) - 1) : ns;
}

static void query_counter(GLuint name, GLenum target)
{
    bool is_undefined = bound_framebuffer() == multiview_framebuffer;

    timestamps[name % MAX_NAMES] = (struct timestamp){
        .is_taken = true,
        .ns = read_clock() + (is_undefined ? draws * FAULT_NS : 0),
        .taken_at_draw = draws,
    };
    REAL(glQueryCounter)(name, target);
}

static bool is_available(const struct timestamp *timestamp)
{
    return timestamp->taken_at_draw <= finished_draws ||
           timestamp->taken_at_draw + setting("FAKE_GPU_LAG", 0) <= draws;
}

static void get_query_object_64(GLuint name, GLenum what, GLuint64 *value)
{
    const struct timestamp *timestamp = &timestamps[name % MAX_NAMES];

    if (!timestamp->is_taken) {
        REAL(glGetQueryObjectui64v)(name, what, value);
    } else if (what == GL_QUERY_RESULT_AVAILABLE) {
        *value = is_available(timestamp);
    } else {
        if (!is_available(timestamp)) {
            printf("waited after draw %ld\n", draws);
            finished_draws = timestamp->taken_at_draw;
        }
        *value = timestamp->ns;
    }
}

static void get_query_object(GLuint name, GLenum what, GLuint *value)
{
    GLuint64 wide = 0;

    get_query_object_64(name, what, &wide);
    *value = (GLuint)GF_MIN(wide, UINT32_MAX);
}

static void get_query(GLenum target, GLenum what, GLint *value)
{
    if (what == GL_QUERY_COUNTER_BITS && (target == GL_TIMESTAMP || target == GL_TIME_ELAPSED))
        *value = (GLint)setting("FAKE_GPU_BITS", 64);
    else
        REAL(glGetQueryiv)(target, what, value);
}

static void get_integer(GLenum what, GLint *value)
{
    REAL(glGetIntegerv)(what, value);
    if (what == GL_GPU_DISJOINT_EXT) {
        *value = is_disjoint;
        is_disjoint = false;
    }
}

static const GLubyte *get_string(GLenum what)
{
    static char extensions[16384];

    if (what == GL_RENDERER)
        return (const GLubyte *)"Fake Intel GPU";
    const GLubyte *text = REAL(glGetString)(what);

    if (what != GL_EXTENSIONS || !text)
        return text;
    snprintf(extensions, sizeof(extensions), "GL_OVR_multiview %s", text);
    return (const GLubyte *)extensions;
}

static void attach_views(GLenum target, GLenum attachment, GLuint texture, GLint level,
                         GLint first_view, GLsizei views)
{
    multiview_framebuffer = views > 1 ? bound_framebuffer() : -1;
    REAL(glFramebufferTextureLayer)(target, attachment, texture, level, first_view);
}

static void get_attachment(GLenum target, GLenum attachment, GLenum what, GLint *value)
{
    if (what == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
        *value = bound_framebuffer() == multiview_framebuffer ? 2 : 0;
    else
        REAL(glGetFramebufferAttachmentParameteriv)(target, attachment, what, value);
}

function eglGetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        function fake;
    } fakes[] = {
        {"eglSwapBuffers", (function)swap_buffers},
        {"glClear", (function)clear},
        {"glDrawArrays", (function)draw_arrays},
        {"glFinish", finish},
        {"glFramebufferTextureMultiviewOVR", (function)attach_views},
        {"glGetFramebufferAttachmentParameteriv", (function)get_attachment},
        {"glGetIntegerv", (function)get_integer},
        {"glGetQueryObjectui64v", (function)get_query_object_64},
        {"glGetQueryObjectuiv", (function)get_query_object},
        {"glGetQueryiv", (function)get_query},
        {"glGetString", (function)get_string},
        {"glQueryCounter", (function)query_counter},
    };

    for (size_t i = 0; i < GF_COUNT(fakes); i++) {
        size_t length = strlen(fakes[i].name);

        if (strncmp(name, fakes[i].name, length) == 0 &&
            (!name[length] || strcmp(name + length, "EXT") == 0))
            return fakes[i].fake;
    }
    return real_function(name);
}

/* Epoxy would ask libEGL by name, past the fake. */
__attribute__((constructor)) static void lead_epoxy_here(void)
{
    void **epoxy_entry = dlsym(RTLD_DEFAULT, "epoxy_eglGetProcAddress");

    if (!epoxy_entry)
        return;
    function (*get_proc_address)(const char *) = dlsym(RTLD_DEFAULT, "eglGetProcAddress");

    *epoxy_entry = get_proc_address;
    *(function *)dlsym(RTLD_DEFAULT, "epoxy_glGetIntegerv") = get_proc_address("glGetIntegerv");
    *(function *)dlsym(RTLD_DEFAULT, "epoxy_eglSwapBuffers") = get_proc_address("eglSwapBuffers");
}
