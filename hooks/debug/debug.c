#include "hooks/debug/debug.h"

#include <stdatomic.h>

#include "counters/capture/collector.h"
#include "hooks/debug/filter.h"

#define MAX_WARNINGS 64
#define MAX_WARNING_BYTES 240

/*
 * Output is synchronous, so only the context's own thread is ever in here. A driver may still call
 * back while it destroys the context, so these are reused and never freed.
 */
struct gf_debug {
    struct gf_debug *next;
    atomic_bool is_taken;
    struct gf_host *host; /* NULL once its context has gone */

    /* The host's state. */
    bool is_on;
    bool is_synchronous;
    GLDEBUGPROC callback;
    const void *callback_data;
    struct gf_debug_filter filter;
    struct gf_debug_messages messages;
};

static struct gf_debug *take_or_make(void)
{
    static struct gf_debug *_Atomic all;
    for (struct gf_debug *debug = all; debug; debug = debug->next) {
        if (!atomic_exchange(&debug->is_taken, true))
            return debug;
    }
    struct gf_debug *debug = calloc(1, sizeof(*debug));
    if (!debug)
        return NULL;
    debug->is_taken = true;
    while (!atomic_compare_exchange_weak(&all, &debug->next, debug))
        continue;
    return debug;
}

/* Later messages with one id differ only in their numbers, so the first stands for them. */
static const char *lasting_warning(GLuint id, const char *text)
{
    static struct {
        atomic_uint id;
        const char *_Atomic text;
    } known[MAX_WARNINGS];
    for (size_t i = 0; i < GF_COUNT(known); i++) {
        unsigned unused = 0;
        if (atomic_compare_exchange_strong(&known[i].id, &unused, id + 1))
            known[i].text = strndup(text, MAX_WARNING_BYTES);
        if (known[i].id == id + 1)
            return known[i].text;
    }
    return NULL;
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                  GLsizei length, const GLchar *text, const void *data)
{
    struct gf_debug *debug = (struct gf_debug *)data;
    int host_errno = errno;
    bool is_wanted = debug->is_on;
    if (gf_debug_is_statistics_class(source, type, severity)) {
        is_wanted &= gf_debug_filter_passes(&debug->filter, id);
        if (debug->host)
            gf_collector_hear(debug->host->collector, text);
    }
    bool is_drivers =
        source != GL_DEBUG_SOURCE_APPLICATION && source != GL_DEBUG_SOURCE_THIRD_PARTY;
    if (type == GL_DEBUG_TYPE_PERFORMANCE && is_drivers && debug->host)
        debug->host->warning = lasting_warning(id, text);
    if (is_wanted && !debug->callback) {
        GLsizei size = (length < 0 ? (GLsizei)strlen(text) : length) + 1;
        gf_debug_messages_add(
            &debug->messages,
            (struct gf_debug_message){source, type, id, severity, size, (char *)text});
    }
    errno = host_errno;
    if (is_wanted && debug->callback)
        debug->callback(source, type, id, severity, length, text, debug->callback_data);
}

static void ask_for_statistics(const struct gf_gl *gl)
{
    gl->DebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER,
                            GL_DEBUG_SEVERITY_NOTIFICATION, 0, NULL, GL_TRUE);
}

void gf_debug_start(struct gf_context *context)
{
    const struct gf_gl *gl = &context->gl;
    if (!context->host.collector || !gl->has[GF_GL_DEBUG])
        return;
    struct gf_debug *debug = context->debug = take_or_make();
    if (!debug)
        return;
    void *callback = NULL, *callback_data = NULL;
    gl->GetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
    gl->GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &callback_data);
    debug->host = &context->host;
    debug->is_on = gl->IsEnabled(GL_DEBUG_OUTPUT);
    debug->is_synchronous = gl->IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    debug->messages.capacity = gf_gl_integer(gl, GL_MAX_DEBUG_LOGGED_MESSAGES);
    gf_debug_after_callback(context, (GLDEBUGPROC)callback, callback_data);
    gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    gl->Enable(GL_DEBUG_OUTPUT);
}

void gf_debug_stop(struct gf_context *context)
{
    struct gf_debug *debug = context->debug;
    if (!debug)
        return;
    debug->host = NULL;
    gf_debug_filter_finish(&debug->filter);
    gf_debug_messages_finish(&debug->messages);
    debug->is_taken = false;
}

void gf_debug_after_switch(struct gf_context *context, GLenum name, bool enabled)
{
    struct gf_debug *debug = context->debug;
    if (!debug || context->list_mode == GL_COMPILE)
        return;
    *(name == GL_DEBUG_OUTPUT ? &debug->is_on : &debug->is_synchronous) = enabled;
    if (!enabled)
        context->gl.Enable(name);
}

void gf_debug_after_callback(struct gf_context *context, GLDEBUGPROC callback, const void *data)
{
    struct gf_debug *debug = context->debug;
    if (!debug)
        return;
    debug->callback = callback;
    debug->callback_data = data;
    context->gl.DebugMessageCallback(on_message, debug);
}

static GLint group_depth(const struct gf_context *context)
{
    return gf_gl_integer(&context->gl, GL_DEBUG_GROUP_STACK_DEPTH);
}

void gf_debug_after_control(struct gf_context *context, GLenum source, GLenum type, GLenum severity,
                            GLsizei count, const GLuint *ids, bool enabled)
{
    if (!context->debug)
        return;
    gf_debug_filter_control(&context->debug->filter, group_depth(context), source, type, severity,
                            count, ids, enabled);
    ask_for_statistics(&context->gl);
}

void gf_debug_after_pop(struct gf_context *context)
{
    if (context->debug && context->debug->filter.count > 0)
        gf_debug_filter_return_to(&context->debug->filter, group_depth(context));
}

void gf_debug_after_get_pointer(const struct gf_context *context, GLenum name, void **pointer)
{
    const struct gf_debug *debug = context->debug;
    if (debug && pointer)
        *pointer = name == GL_DEBUG_CALLBACK_FUNCTION ? (void *)debug->callback
                                                      : (void *)debug->callback_data;
}

GLint gf_debug_state(const struct gf_context *context, GLenum name)
{
    const struct gf_debug *debug = context->debug;
    switch (name) {
    case GL_DEBUG_OUTPUT:
        return debug->is_on;
    case GL_DEBUG_OUTPUT_SYNCHRONOUS:
        return debug->is_synchronous;
    case GL_DEBUG_LOGGED_MESSAGES:
        return debug->messages.count;
    default:
        return debug->messages.count > 0 ? debug->messages.items[0].size : 0;
    }
}

GLuint gf_debug_take_messages(struct gf_context *context, struct gf_debug_request request)
{
    return gf_debug_messages_take(&context->debug->messages, request);
}
