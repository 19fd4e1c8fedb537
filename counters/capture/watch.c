#include "counters/capture/watch.h"

#include <stdatomic.h>
#include <sys/resource.h>

#include "counters/capture/sites.h"
#include "counters/gl/objects.h"

/* Each has its stack unwound, which takes some microseconds. */
#define MAX_CALLS_PER_FRAME 512
/* A quicker call has only asked about a compile, or has drawn without one. */
#define LEAST_COMPILE_NS (20 * GF_NS_PER_US)

static atomic_uint shared_writes;

void gf_watch_init(struct gf_watch *watch, const struct gf_device *device)
{
    watch->device = device;
    gf_contents_init(&watch->contents);
}

void gf_watch_finish(struct gf_watch *watch)
{
    gf_contents_forget(&watch->contents);
}

void gf_watch_begin_frame(struct gf_watch *watch, bool is_on)
{
    if (watch->is_on && !is_on)
        gf_contents_forget(&watch->contents);
    watch->is_on = is_on;
    watch->calls = 0;
    watch->count = watch->fence_count = 0;
}

static long voluntary_switches(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static bool sees_calls(const struct gf_watch *watch)
{
    return watch->is_on && watch->calls < MAX_CALLS_PER_FRAME;
}

void gf_watch_begin_call(struct gf_watch *watch)
{
    if (!sees_calls(watch))
        return;
    watch->switches = voluntary_switches();
    watch->cpu_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

/* A thread that was only preempted has waited for nothing. */
struct gf_call_time gf_watch_end_call(const struct gf_watch *watch, int64_t call_ns)
{
    if (!sees_calls(watch))
        return (struct gf_call_time){call_ns, GF_ABSENT};
    int64_t cpu_ns = gf_clock_ns(CLOCK_THREAD_CPUTIME_ID) - watch->cpu_ns;
    bool has_slept = voluntary_switches() != watch->switches;
    return (struct gf_call_time){call_ns, has_slept ? GF_MAX(call_ns - cpu_ns, 0) : 0};
}

static bool writes(enum gf_event_kind kind)
{
    return kind == GF_EVENT_UPLOAD || kind == GF_EVENT_MAP || kind == GF_EVENT_COPY;
}

bool gf_watch_wants(struct gf_watch *watch, enum gf_event_kind kind)
{
    if (writes(kind) && gf_objects_are_shared(watch->device->host->objects)) {
        shared_writes++;
        watch->own_writes++;
    }
    if (watch->is_on && !sees_calls(watch) && writes(kind))
        gf_contents_forget(&watch->contents);
    return sees_calls(watch) || (kind == GF_EVENT_COMPILE && watch->calls < MAX_CALLS_PER_FRAME);
}

static void heed_other_contexts(struct gf_watch *watch)
{
    unsigned foreign_writes = shared_writes - watch->own_writes;
    if (foreign_writes != watch->foreign_writes &&
        gf_objects_are_shared(watch->device->host->objects))
        gf_contents_forget(&watch->contents);
    watch->foreign_writes = foreign_writes;
}

/* Of a call that failed, GL has read no bytes, and they may not be there. */
static void inspect(struct gf_watch *watch, struct gf_occurrence *occurrence,
                    struct gf_event *event)
{
    struct gf_gl *gl = watch->device->gl;
    struct gf_write *write = &occurrence->write;
    heed_other_contexts(watch);
    bool can_ask = event->kind != GF_EVENT_READBACK || gl->has[GF_GL_PIXEL_BUFFERS];
    if (!write->kind || !can_ask || watch->device->host->gl_forbidden ||
        gf_gl_host_has_failed(gl)) {
        if (writes(event->kind))
            gf_contents_forget(&watch->contents);
        return;
    }
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    event->object = write->name = gf_write_object(gl, write);
    if (event->kind == GF_EVENT_MIPMAPS && gf_write_is_to_own_image(watch->device, write))
        event->content = gf_contents_note_mipmaps(&watch->contents, write->name);
    else if (event->kind == GF_EVENT_COPY)
        gf_contents_note_upload(&watch->contents, gl, write, 1);
    else if (writes(event->kind))
        event->content = gf_contents_note_upload(&watch->contents, gl, write, event->bytes);
    gf_gl_guard_end(gl, guard);
}

static bool are_alike(const struct gf_event *a, const struct gf_event *b)
{
    return a->site == b->site && a->call == b->call && a->kind == b->kind &&
           a->content == b->content && a->message == b->message &&
           (a->kind != GF_EVENT_READBACK || a->object == b->object);
}

static void merge(struct gf_watch *watch, const struct gf_event *next)
{
    for (struct gf_event *event = watch->events; event < watch->events + watch->count; event++) {
        if (!are_alike(event, next))
            continue;
        event->count++;
        event->object = event->object == next->object ? event->object : 0;
        event->bytes += next->bytes;
        event->ns += event->ns == GF_ABSENT ? 0 : next->ns;
        event->blocked_ns += event->blocked_ns == GF_ABSENT ? 0 : GF_MAX(next->blocked_ns, 0);
        return;
    }
    if (watch->count < GF_MAX_EVENTS)
        watch->events[watch->count++] = *next;
}

void gf_watch_add(struct gf_watch *watch, struct gf_occurrence occurrence, struct gf_call_time time,
                  int64_t index)
{
    if (occurrence.kind == GF_EVENT_COMPILE && time.ns < LEAST_COMPILE_NS)
        return;
    struct gf_event event = {
        .kind = occurrence.kind,
        .call = watch->device->host->call,
        .site = watch->device->host->call ? gf_site_capture() : 0,
        .count = 1,
        .index = index,
        .ns = time.ns,
        .blocked_ns = occurrence.kind == GF_EVENT_COMPILE ? GF_ABSENT : time.blocked_ns,
        .bytes = occurrence.bytes,
        .message = occurrence.message,
    };
    if (watch->is_on)
        inspect(watch, &occurrence, &event);
    watch->calls++;
    merge(watch, &event);
}

void gf_watch_add_fence(struct gf_watch *watch, uintptr_t fence)
{
    watch->fences[watch->fence_count++ % GF_COUNT(watch->fences)] = fence;
}

bool gf_watch_has_fence(const struct gf_watch *watch, uintptr_t fence)
{
    for (size_t i = 0; i < GF_MIN(watch->fence_count, GF_COUNT(watch->fences)); i++) {
        if (watch->fences[i] == fence)
            return true;
    }
    return false;
}

struct gf_event *gf_watch_copy_events(const struct gf_watch *watch)
{
    size_t bytes = watch->count * sizeof(*watch->events);
    struct gf_event *copy = bytes ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, watch->events, bytes) : NULL;
}
