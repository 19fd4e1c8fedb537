/* The GL driver: its strings, and the course of its work. */
#include <dlfcn.h>
#include <epoxy/egl.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/hardware/fake/fake.h"

#undef eglDestroyContext
#undef eglGetProcAddress
#undef eglMakeCurrent
#undef eglSwapBuffers
#undef glDrawArrays
#undef glFinish
#undef glFlush
#undef glGetString
#undef glGetStringi

/* Nothing else takes time on the virtual clock, so every isolated span is this long. */
#define FINISH_NS 100000
#define RENDER_NODE_FILE 0x3377
/* Not through eglGetProcAddress: like any EGL call, that would clear the EGL error. */
#define REAL(name) ((__typeof__(epoxy_##name))fake_real(#name))

FAKE_EXPORT EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context);
FAKE_EXPORT void *eglGetProcAddress(const char *name);
FAKE_EXPORT EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read,
                                      EGLContext context);
FAKE_EXPORT EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface);
FAKE_EXPORT void glDrawArrays(GLenum mode, GLint first, GLsizei count);
FAKE_EXPORT void glFinish(void);
FAKE_EXPORT void glFlush(void);
FAKE_EXPORT const GLubyte *glGetString(GLenum name);
FAKE_EXPORT const GLubyte *glGetStringi(GLenum name, GLuint index);

static struct context {
    EGLContext handle;
    struct fake_work issued;
    struct fake_work submitted;
    struct fake_work finished;
    bool drops_depth; /* nothing has been drawn since it was invalidated */
} contexts[FAKE_MAX_CONTEXTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t idle_since_ns; /* 0 while there is work */
static _Thread_local EGLContext current_handle;

static void *real_function(const char *name)
{
    return (void *)REAL(eglGetProcAddress)(name);
}

EGLBoolean eglMakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    current_handle = context;
    return REAL(eglMakeCurrent)(display, draw, read, context);
}

/* The caller holds the lock. */
static struct context *current(void)
{
    for (size_t i = 0; i < FAKE_MAX_CONTEXTS; i++) {
        if (!contexts[i].handle)
            contexts[i].handle = current_handle;
        if (contexts[i].handle == current_handle)
            return &contexts[i];
    }
    abort();
}

size_t fake_context(void)
{
    pthread_mutex_lock(&lock);
    size_t number = current() - contexts;
    pthread_mutex_unlock(&lock);
    return number;
}

EGLBoolean eglDestroyContext(EGLDisplay display, EGLContext context)
{
    for (size_t i = 0; i < FAKE_MAX_CONTEXTS; i++) {
        pthread_mutex_lock(&lock);
        bool is_destroyed = contexts[i].handle == context;
        pthread_mutex_unlock(&lock);
        if (is_destroyed)
            fake_intel_destroy_context(i);
    }
    return REAL(eglDestroyContext)(display, context);
}

int64_t fake_idle_ns(void)
{
    pthread_mutex_lock(&lock);
    int64_t idle_ns = idle_since_ns ? fake_clock_now_ns() - idle_since_ns : INT64_MAX;
    pthread_mutex_unlock(&lock);
    return idle_ns;
}

static void submit(bool wait)
{
    pthread_mutex_lock(&lock);
    struct context *context = current();
    if (memcmp(&context->issued, &context->submitted, sizeof(context->issued)) != 0) {
        context->issued.of[FAKE_BATCH]++;
        if (!context->drops_depth)
            fake_event("depth store");
    }
    if (memcmp(&context->issued, &context->finished, sizeof(context->issued)) != 0)
        idle_since_ns = wait ? fake_clock_now_ns() : 0;
    context->finished = wait ? context->issued : context->submitted;
    context->submitted = context->issued;
    pthread_mutex_unlock(&lock);
    fake_intel_note_progress();
}

void fake_flush(void)
{
    submit(false);
}

void fake_finish(void)
{
    fake_event("finish");
    submit(true);
}

struct fake_work fake_issued(void)
{
    pthread_mutex_lock(&lock);
    struct fake_work issued = current()->issued;
    pthread_mutex_unlock(&lock);
    return issued;
}

bool fake_has_finished(struct fake_work issued)
{
    pthread_mutex_lock(&lock);
    struct fake_work finished = current()->finished;
    pthread_mutex_unlock(&lock);
    return finished.of[FAKE_LIGHT_DRAW] >= issued.of[FAKE_LIGHT_DRAW] &&
           finished.of[FAKE_HEAVY_DRAW] >= issued.of[FAKE_HEAVY_DRAW];
}

struct fake_work fake_finished(void)
{
    struct fake_work all = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < FAKE_MAX_CONTEXTS; i++) {
        for (int kind = 0; kind < FAKE_WORK_KINDS; kind++)
            all.of[kind] += contexts[i].finished.of[kind];
    }
    pthread_mutex_unlock(&lock);
    return all;
}

/* Through llvmpipe, so that the error and its debug message take their usual course. */
void fake_raise_invalid_operation(void)
{
    fake_event("GL error");
    REAL(glEndQuery)(GL_ANY_SAMPLES_PASSED);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    pthread_mutex_lock(&lock);
    current()->issued.of[mode == GL_TRIANGLE_FAN ? FAKE_HEAVY_DRAW : FAKE_LIGHT_DRAW]++;
    current()->drops_depth = false;
    pthread_mutex_unlock(&lock);
    REAL(glDrawArrays)(mode, first, count);
}

void glFinish(void)
{
    REAL(glFinish)();
    fake_clock_sleep(FINISH_NS);
    fake_finish();
}

void glFlush(void)
{
    REAL(glFlush)();
    submit(false);
}

static void drop_depth(void)
{
    pthread_mutex_lock(&lock);
    current()->drops_depth = true;
    pthread_mutex_unlock(&lock);
}

static void invalidate(GLenum target, GLsizei count, const GLenum *buffers)
{
    if (count == 2 && buffers[0] == GL_DEPTH && buffers[1] == GL_STENCIL)
        drop_depth();
    REAL(glInvalidateFramebuffer)(target, count, buffers);
}

/* With `window`, the scene's pbuffer passes for one. */
static EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value)
{
    return (name == EGL_LARGEST_PBUFFER && fake_number("window")) ||
           REAL(eglQuerySurface)(display, surface, name, value);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    if (fake_number("window"))
        drop_depth();
    glFlush();
    return REAL(eglSwapBuffers)(display, surface);
}

const GLubyte *glGetString(GLenum name)
{
    static _Thread_local char extensions[16384], version[256];
    const char *text = (const char *)REAL(glGetString)(name);
    if (name == GL_VENDOR || name == GL_RENDERER) {
        text = fake_text(name == GL_VENDOR ? "vendor" : "renderer");
    } else if (name == GL_VERSION && text && fake_text("release")) {
        snprintf(version, sizeof(version), "%.*s%s", (int)(strstr(text, "Mesa") - text), text,
                 fake_text("release"));
        text = version;
    } else if (name == GL_EXTENSIONS && text) {
        size_t length = snprintf(extensions, sizeof(extensions), "%s", text);
        FAKE_FOR_EACH(fact, "extension")
        length +=
            snprintf(extensions + length, sizeof(extensions) - length, " %s", fact->fields[0]);
        text = extensions;
    }
    return (const GLubyte *)text;
}

/* The fake's extensions take the places of the first few, which nothing here needs. */
const GLubyte *glGetStringi(GLenum name, GLuint index)
{
    GLuint place = 0;
    FAKE_FOR_EACH(fact, "extension")
    {
        if (name == GL_EXTENSIONS && place++ == index)
            return (const GLubyte *)fact->fields[0];
    }
    return REAL(glGetStringi)(name, index);
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name)
{
    static char node[4096];
    if (name == EGL_EXTENSIONS && fake_text("egl_node"))
        return "EGL_EXT_device_drm EGL_EXT_device_drm_render_node";
    if (name != RENDER_NODE_FILE || !fake_text("egl_node"))
        return ((PFNEGLQUERYDEVICESTRINGEXTPROC)real_function("eglQueryDeviceStringEXT"))(device,
                                                                                          name);
    snprintf(node, sizeof(node), "%s", fake_path(fake_text("egl_node")));
    return node;
}

static void *find_function(const struct fake_function *functions, const char *name)
{
    while (functions->name && strcmp(functions->name, name) != 0)
        functions++;
    return functions->address;
}

void *eglGetProcAddress(const char *name)
{
    static const struct fake_function own[] = {
        {"eglQueryDeviceStringEXT", query_device_string},
        {"eglQuerySurface", query_surface},
        {"glInvalidateFramebuffer", invalidate},
        {"eglSwapBuffers", eglSwapBuffers},
        {"glDrawArrays", glDrawArrays},
        {"glFinish", glFinish},
        {"glFlush", glFlush},
        {"glGetString", glGetString},
        {"glGetStringi", glGetStringi},
        {NULL},
    };
    const struct fake_function *tables[] = {own, fake_perfmon_functions, fake_intel_functions,
                                            fake_text("query") ? fake_intel_timer_functions : own};
    for (size_t i = 0; i < FAKE_COUNT(tables); i++) {
        void *address = find_function(tables[i], name);
        if (address)
            return address;
    }
    return real_function(name);
}

__attribute__((constructor)) static void start_driver(void)
{
    FAKE_FOR_EACH(fact, "device")
    {
        if (open(fake_path(fact->fields[0]), O_RDWR | O_CLOEXEC) < 0)
            abort();
    }
    /* Epoxy asks the system's libraries by name, past the fake, unless it is handed the way in. */
    epoxy_eglDestroyContext = dlsym(RTLD_DEFAULT, "eglDestroyContext");
    epoxy_eglGetProcAddress = dlsym(RTLD_DEFAULT, "eglGetProcAddress");
    epoxy_eglMakeCurrent = dlsym(RTLD_DEFAULT, "eglMakeCurrent");
    epoxy_eglSwapBuffers = dlsym(RTLD_DEFAULT, "eglSwapBuffers");
    epoxy_glDrawArrays = dlsym(RTLD_DEFAULT, "glDrawArrays");
    epoxy_glFinish = dlsym(RTLD_DEFAULT, "glFinish");
}
