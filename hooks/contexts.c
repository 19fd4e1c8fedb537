#include "hooks/contexts.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "counters/capture/collector.h"
#include "counters/capture/sites.h"
#include "counters/gl/quirks.h"
#include "hooks/debug/debug.h"
#include "hooks/surfaces.h"
#include "preload/settings.h"
#include "util/pages.h"

/* Never held across a call to GL or to the dynamic loader. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gf_context *contexts;
static atomic_bool has_seen_context;
static pthread_key_t thread_exit_key;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static struct gf_context *find(const void *handle)
{
    struct gf_context *context = contexts;
    while (context && (context->handle != handle || context->doomed))
        context = context->next;
    return context;
}

static struct gf_context *add(void *display, void *handle, const struct gf_context *share)
{
    struct gf_objects *objects = share ? gf_objects_ref(share->host.objects) : gf_objects_create();
    struct gf_context *context = objects ? gf_pages_alloc(sizeof(*context)) : NULL;
    if (!context) {
        gf_objects_unref(objects);
        return NULL;
    }
    *context = (struct gf_context){
        .next = contexts,
        .display = display,
        .handle = handle,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .host.objects = objects,
    };
    has_seen_context = true;
    return contexts = context;
}

static void free_the_doomed(void)
{
    for (struct gf_context **link = &contexts; *link;) {
        struct gf_context *context = *link;
        if (!context->doomed || context->thread) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        gf_recorder_destroy(context->recorder);
        gf_debug_stop(context);
        gf_collector_destroy(context->host.collector);
        gf_objects_unref(context->host.objects);
        free((char *)context->device.render_node);
        gf_pages_free(context, sizeof(*context));
    }
}

static void unbind(void)
{
    struct gf_context *context = gf_thread.context;
    if (context && context->recorder)
        gf_context_count_skipped_draws(context, &gf_thread);
    if (context)
        context->thread = NULL;
    gf_thread = (struct gf_thread){0};
    free_the_doomed();
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    unbind();
    pthread_mutex_unlock(&lock);
}

/* The child's copies may be in the middle of anything, so they are abandoned, not freed. */
static void on_fork_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    contexts = NULL;
    gf_thread = (struct gf_thread){0};
    gf_sites_forget();
}

static void watch_threads_and_forks(void)
{
    pthread_key_create(&thread_exit_key, on_thread_exit);
    pthread_atfork(NULL, NULL, on_fork_in_child);
}

/* False if this process is not to be recorded. */
static bool lock_registry(void)
{
    if (!gf_settings()->process_selected)
        return false;
    pthread_once(&once, watch_threads_and_forks);
    pthread_mutex_lock(&lock);
    return true;
}

void gf_contexts_created(void *display, void *handle, void *share, const int *attributes)
{
    if (!handle || !lock_registry())
        return;
    /* Handles are reused, and a context can die unseen, as when its X display closes. */
    struct gf_context *earlier = find(handle);
    if (earlier)
        earlier->doomed = true;
    struct gf_context *context = add(display, handle, share ? find(share) : NULL);
    if (context)
        context->asked_for_no_error = gf_winsys_asks_for_no_error(attributes);
    free_the_doomed();
    pthread_mutex_unlock(&lock);
}

static void release(bool for_good)
{
    struct gf_context *context = gf_context_enter();
    if (context) {
        gf_recorder_release(context->recorder, for_good);
        gf_context_leave(context);
    }
}

void gf_contexts_before_switch(void *handle)
{
    struct gf_context *context = gf_thread.context;
    if (gf_thread.switch_depth++ == 0 && context && context->handle != handle)
        release(context->doomed);
}

static void GLAPIENTRY do_nothing(void)
{
}

static void set_up(struct gf_context *context, const struct gf_winsys *winsys)
{
    context->winsys = winsys;
    if (!winsys->prepare() || !gf_gl_init(&context->gl, winsys->load))
        return;
    /* GLES before 3.2 cannot be asked. */
    context->gl.is_no_error |= context->asked_for_no_error;
    const char *render_node = winsys->render_node ? winsys->render_node(context->display) : NULL;
    context->device = (struct gf_device){
        .gl = &context->gl,
        .render_node = render_node ? strdup(render_node) : NULL,
        .quirks = gf_quirks_for(context->gl.renderer),
        .host = &context->host,
    };
    /* A finish would only make softpipe round the colours in its tile cache early. */
    if (context->device.quirks.synchronous)
        context->gl.Finish = do_nothing;
    context->recorder = gf_recorder_create(&context->device, winsys->name);
    if (context->recorder && gf_settings()->shaders && context->gl.has[GF_GL_SHADERS])
        context->host.collector = gf_collector_create(&context->device);
    gf_debug_start(context);
}

static struct gf_context *bind(void *display, void *handle)
{
    if (!lock_registry())
        return NULL;
    unbind();
    struct gf_context *context = handle ? find(handle) : NULL;
    if (handle && !context)
        context = add(display, handle, NULL);
    /* Some drivers let two threads have one context. The first keeps it. */
    if (context && !context->thread) {
        context->thread = &gf_thread;
        gf_thread.context = context;
        pthread_setspecific(thread_exit_key, context);
    }
    pthread_mutex_unlock(&lock);
    return gf_thread.context;
}

void gf_contexts_after_switch(const struct gf_winsys *winsys, bool succeeded, void *display,
                              void *handle, uintptr_t surface)
{
    struct gf_context *context = gf_thread.context;
    /* A driver or another tool that switches contexts within a hooked call switches back too. */
    if (--gf_thread.switch_depth > 0 || !succeeded || gf_thread.draws_to_skip == GF_IN_HOOK)
        return;
    /* Releasing through EGL leaves a GLX context current, and the other way round. */
    if (context && !handle && context->winsys != winsys)
        return;
    if (!context || context->handle != handle)
        context = bind(display, handle);
    if (context && !context->winsys)
        set_up(context, winsys);

    context = gf_context_enter();
    if (context) {
        gf_recorder_bind(context->recorder, gf_surface_serial(display, surface));
        gf_context_leave(context);
    }
}

void gf_contexts_before_egl_swap(struct gf_context *context, void *display, void *surface)
{
    if (gf_recorder_would_store_depth(context->recorder) &&
        gf_egl_is_current_window(display, surface))
        gf_recorder_drop_depth(context->recorder);
    gf_recorder_before_swap(context->recorder);
}

void gf_contexts_before_destroy(const void *display, const void *handle)
{
    struct gf_context *current = gf_thread.context;
    if (current && (current->handle == handle || current->display == display))
        release(true);
    if (!lock_registry())
        return;
    for (struct gf_context *context = contexts; context; context = context->next) {
        if (context->handle == handle || context->display == display)
            context->destroyer = &gf_thread;
    }
    pthread_mutex_unlock(&lock);
}

/* Not by handle: another thread may have been given the same one for a new context by now. */
void gf_contexts_after_destroy(bool succeeded)
{
    if (!lock_registry())
        return;
    for (struct gf_context *context = contexts; context; context = context->next) {
        if (context->destroyer == &gf_thread) {
            context->destroyer = NULL;
            context->doomed |= succeeded;
        }
    }
    free_the_doomed();
    pthread_mutex_unlock(&lock);
}

bool gf_contexts_finish(void)
{
    if (pthread_mutex_timedlock(&lock, &(struct timespec){.tv_sec = time(NULL) + 2}) == 0) {
        for (struct gf_context *context = contexts; context; context = context->next) {
            if (!context->recorder || pthread_mutex_trylock(&context->lock) != 0)
                continue;
            if (context->thread == &gf_thread)
                gf_context_count_skipped_draws(context, &gf_thread);
            else if (context->thread)
                gf_recorder_abandon_frame(context->recorder);
            gf_recorder_destroy(context->recorder);
            context->recorder = NULL;
            pthread_mutex_unlock(&context->lock);
        }
        pthread_mutex_unlock(&lock);
    }
    return has_seen_context;
}
