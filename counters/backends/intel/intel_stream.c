#include "counters/backends/intel/intel_stream.h"

#include <fcntl.h>
#include <i915_drm.h>
#include <unistd.h>
#include <xf86drm.h>

#include "counters/gl/queries.h"
#include "preload/descriptor.h"
#include "preload/host_state.h"

/* The kernel publishes reports this often, and Mesa spins until it has a finished query's. */
#define REPORT_PERIOD_NS (5 * GF_NS_PER_MS)

/* i915 looks for another stream before it misses the report format, so this opens nothing. */
static bool is_taken_on_i915(const struct gf_drm_node *node)
{
    struct gf_descriptor file;
    if (strcmp(node->driver, "i915") != 0 || !gf_descriptor_open(&file, node->path, O_RDWR))
        return false;
    uint64_t property[] = {DRM_I915_PERF_PROP_SAMPLE_OA, true};
    struct drm_i915_perf_open_param request = {
        .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_DISABLED,
        .num_properties = 1,
        .properties_ptr = (uintptr_t)property,
    };
    bool is_taken = drmIoctl(file.fd, DRM_IOCTL_I915_PERF_OPEN, &request) < 0 && errno == EBUSY;
    gf_descriptor_close(&file);
    return is_taken;
}

/* When i915 refuses it the stream, Mesa takes descriptor 0 for one, and later closes that. */
static void close_refused(struct gf_intel_stream *stream)
{
    int flags = fcntl(STDIN_FILENO, F_GETFD);
    struct gf_descriptor input;
    bool has_input = gf_descriptor_duplicate(&input, STDIN_FILENO);
    gf_intel_stream_close(stream);
    if (has_input && fcntl(STDIN_FILENO, F_GETFD) < 0)
        dup3(input.fd, STDIN_FILENO, flags & FD_CLOEXEC ? O_CLOEXEC : 0);
    gf_descriptor_close(&input);
}

/* A query that was begun and never read would keep every later report, so the anchor is another. */
static bool try_to_open(struct gf_intel_stream *stream)
{
    const struct gf_gl *gl = stream->device->gl;
    GLuint opener = 0;
    gl->CreatePerfQueryINTEL(stream->query_type, &stream->anchor);
    gl->CreatePerfQueryINTEL(stream->query_type, &opener);
    gl->BeginPerfQueryINTEL(opener);
    bool is_open = !gf_gl_failed(gl);
    if (is_open)
        gl->EndPerfQueryINTEL(opener);
    gl->DeletePerfQueryINTEL(opener);
    if (!is_open)
        close_refused(stream);
    return is_open;
}

bool gf_intel_stream_open(struct gf_intel_stream *stream)
{
    if (stream->anchor)
        return true;
    struct gf_host_state host = gf_host_state_save();
    bool is_open = !is_taken_on_i915(&stream->node) && try_to_open(stream);
    gf_host_state_restore(host);
    return is_open;
}

static void delete_handle(const struct gf_intel_stream *stream, GLuint *handle)
{
    if (*handle)
        stream->device->gl->DeletePerfQueryINTEL(*handle);
    *handle = 0;
}

void gf_intel_stream_close(struct gf_intel_stream *stream)
{
    gf_intel_stream_end(stream);
    for (size_t slot = 0; slot < GF_MAX_PENDING_SPANS; slot++) {
        delete_handle(stream, &stream->queries[slot].handle);
        stream->queries[slot].is_pending = false;
    }
    delete_handle(stream, &stream->anchor);
}

void gf_intel_stream_begin(struct gf_intel_stream *stream, size_t slot)
{
    const struct gf_gl *gl = stream->device->gl;
    struct gf_intel_query *query = &stream->queries[slot];
    if (!query->handle)
        gl->CreatePerfQueryINTEL(stream->query_type, &query->handle);
    gl->BeginPerfQueryINTEL(query->handle);
    query->is_pending = !gf_gl_failed(gl);
    query->finished_ns = GF_ABSENT;
    stream->counting = query->is_pending ? query : NULL;
}

void gf_intel_stream_end(struct gf_intel_stream *stream)
{
    struct gf_gl *gl = stream->device->gl;
    struct gf_intel_query *query = stream->counting;
    if (!query)
        return;
    stream->counting = NULL;
    gl->EndPerfQueryINTEL(query->handle);
    query->is_stamped = gl->has[GF_GL_TIMER] && gf_device_trusts_timestamps(stream->device);
    if (!query->is_stamped)
        return;
    if (!query->stamp)
        query->stamp = gf_query_create(gl);
    gl->QueryCounter(query->stamp, GL_TIMESTAMP);
}

static bool has_finished(const struct gf_intel_stream *stream, const struct gf_intel_query *query)
{
    return !query->is_stamped ||
           gf_query_read(stream->device, query->stamp, false, &(uint64_t){0}) ||
           !gf_query_may_arrive(stream->device, false);
}

/* Later queries are looked at too, or each would begin its period only when its turn came. */
bool gf_intel_stream_is_ready(struct gf_intel_stream *stream, size_t slot)
{
    int64_t now_ns = gf_now_ns();
    int64_t finished_ns = stream->queries[slot].finished_ns;
    if (finished_ns != GF_ABSENT && now_ns - finished_ns >= REPORT_PERIOD_NS)
        return true;
    for (size_t i = 0; i < GF_MAX_PENDING_SPANS; i++) {
        struct gf_intel_query *query = &stream->queries[(slot + i) % GF_MAX_PENDING_SPANS];
        if (!query->is_pending || query->finished_ns != GF_ABSENT)
            continue;
        if (query == stream->counting || !has_finished(stream, query))
            break;
        query->finished_ns = gf_now_ns();
    }
    return false;
}

bool gf_intel_stream_is_idle(const struct gf_intel_stream *stream)
{
    for (size_t slot = 0; slot < GF_MAX_PENDING_SPANS; slot++) {
        if (stream->queries[slot].is_pending)
            return false;
    }
    return true;
}

void gf_intel_stream_give_up_name(struct gf_intel_stream *stream, GLuint name)
{
    for (size_t slot = 0; slot < GF_MAX_PENDING_SPANS; slot++) {
        if (gf_query_give_up(stream->device->gl, &stream->queries[slot].stamp, name))
            stream->queries[slot].is_stamped = false;
    }
}
