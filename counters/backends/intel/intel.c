/*
 * The `intel` backend: the basic render set of GL_INTEL_performance_query. It gives no memory
 * stall, because Intel's stall counters cover every cause.
 */
#include <fnmatch.h>

#include "counters/backends/hardware/claim.h"
#include "counters/backends/hardware/offer.h"
#include "counters/backends/intel/intel_stream.h"
#include "preload/message.h"
#include "util/intern.h"

#define MAX_NAME_BYTES 128
#define MAX_QUERY_TYPES 1024
#define BUSY "the GPU's counters are busy in another context or program"

/* Where a counter is in a query's result. */
struct field {
    GLuint offset;
    GLuint type; /* 0 if the set lacks the counter */
    bool is_percentage;
};

struct intel {
    struct gf_source source;
    struct gf_gl *gl;
    GLuint result_bytes;
    unsigned char *result;
    struct gf_offer offers[GF_MAX_COUNTERS];
    struct field fields[GF_MAX_COUNTERS];
    size_t count;
    struct field cycles;
    struct field frequency;
    struct gf_intel_stream stream;
    bool has_stopped;
};

/* Returns how many counters the set has, or 0 if the driver hides it. */
static GLuint find_basic_set(struct intel *intel)
{
    intel->gl->GetFirstPerfQueryIdINTEL(&intel->stream.query_type);
    for (int i = 0; intel->stream.query_type && i < MAX_QUERY_TYPES; i++) {
        char name[MAX_NAME_BYTES] = "";
        GLuint counter_count = 0;
        intel->gl->GetPerfQueryInfoINTEL(intel->stream.query_type, sizeof(name) - 1, name,
                                         &intel->result_bytes, &counter_count, &(GLuint){0},
                                         &(GLuint){0});
        if (fnmatch("Render Metrics Basic*", name, 0) == 0 || strcmp(name, "RenderBasic") == 0)
            return counter_count;
        intel->gl->GetNextPerfQueryIdINTEL(intel->stream.query_type, &intel->stream.query_type);
    }
    return 0;
}

static bool is_real(GLuint type)
{
    return type == GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL ||
           type == GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL;
}

/* Percentages are recorded as cycles, so that spans add up. Other real numbers cannot add up. */
static void add_offer(struct intel *intel, const char *name, struct field field, GLuint64 maximum)
{
    struct gf_offer offer = gf_offer_for("intel", name);
    field.is_percentage = is_real(field.type) && (maximum == 100 || offer.in_memory_set);
    if (field.is_percentage)
        offer.info.unit = "cycles";
    else
        offer.info.level = is_real(field.type);
    intel->offers[intel->count] = offer;
    intel->fields[intel->count++] = field;
}

static void add_counter(struct intel *intel, GLuint id)
{
    char text[MAX_NAME_BYTES] = "";
    struct field field = {0};
    GLuint bytes = 0;
    GLuint kind = 0;
    GLuint64 maximum = 0;
    intel->gl->GetPerfCounterInfoINTEL(intel->stream.query_type, id, sizeof(text) - 1, text, 1,
                                       (char[2]){0}, &field.offset, &bytes, &kind, &field.type,
                                       &maximum);
    const char *name = gf_intern(text);
    if (!name || !bytes || (uint64_t)field.offset + bytes > intel->result_bytes)
        return;
    if (strcmp(name, "GPU Core Clocks") == 0)
        intel->cycles = field;
    if (strcmp(name, "AVG GPU Core Frequency") == 0)
        intel->frequency = field;
    else if (kind != GL_PERFQUERY_COUNTER_TIMESTAMP_INTEL)
        add_offer(intel, name, field, maximum);
}

static void finish(struct gf_source *source)
{
    free(((struct intel *)source)->result);
}

static const char *unlocking_command(const struct gf_drm_node *node)
{
    return strcmp(node->driver, "xe") == 0 ? "sudo sysctl dev.xe.observation_paranoid=0"
                                           : "sudo sysctl dev.i915.perf_stream_paranoid=0";
}

static bool prepare(struct intel *intel, const struct gf_device *device, struct gf_setup *setup)
{
    GLuint counter_count = find_basic_set(intel);
    if (!counter_count)
        return gf_setup_refuse(setup, unlocking_command(&intel->stream.node),
                               "the kernel hides the GPU's metric sets from this user");
    for (GLuint id = 1; id <= GF_MIN(counter_count, GF_MAX_COUNTERS); id++)
        add_counter(intel, id);
    if (!gf_offers_declare(intel->offers, intel->count, device, setup))
        return gf_setup_refuse(setup, "take perf-symbol-names out of INTEL_DEBUG",
                               "the basic render set has none of the usual counters");
    /* The spare bytes let any field be read as the widest type. */
    intel->result = calloc(1, intel->result_bytes + sizeof(uint64_t));
    if (!intel->result)
        return gf_setup_refuse(setup, NULL, "out of memory");
    return gf_intel_stream_open(&intel->stream) ||
           gf_setup_refuse(setup, "stop any other profiler; only one context can be counted", BUSY);
}

static bool init(struct gf_source *source, const struct gf_device *device, struct gf_setup *setup)
{
    struct intel *intel = (struct intel *)source;
    if (!device->gl->has[GF_GL_INTEL_PERFORMANCE_QUERY])
        return gf_setup_refuse(setup, NULL, "the driver has no GL_INTEL_performance_query");
    if (gf_host_has_claimed_counters())
        return gf_setup_refuse(setup, NULL, "the program uses the counters itself");
    intel->gl = device->gl;
    intel->stream.device = device;
    gf_drm_find_node(device, &intel->stream.node);

    struct gf_gl_guard guard = gf_gl_guard_begin(intel->gl);
    bool is_ready = prepare(intel, device, setup);
    gf_gl_guard_end(intel->gl, guard);
    return is_ready;
}

/* The hardware runs one set at a time, so the host's choice stands. */
static void let_go_if_claimed(struct intel *intel)
{
    if (intel->has_stopped || !gf_host_has_claimed_counters())
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(intel->gl);
    gf_intel_stream_close(&intel->stream);
    gf_gl_guard_end(intel->gl, guard);
    intel->has_stopped = true;
    gf_claim_announce(gf_backend_names[GF_BACKEND_intel]);
}

static void begin(struct gf_source *source, struct gf_span *span)
{
    struct intel *intel = (struct intel *)source;
    let_go_if_claimed(intel);
    if (intel->has_stopped)
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(intel->gl);
    intel->has_stopped = !gf_intel_stream_open(&intel->stream);
    if (intel->has_stopped)
        gf_error("intel: no more counters in one context, as " BUSY);
    else
        gf_intel_stream_begin(&intel->stream, span->slot);
    gf_gl_guard_end(intel->gl, guard);
}

static void end(struct gf_source *source, struct gf_span *span)
{
    struct intel *intel = (struct intel *)source;
    (void)span;
    if (!intel->stream.counting)
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(intel->gl);
    gf_intel_stream_end(&intel->stream);
    gf_gl_guard_end(intel->gl, guard);
}

static double read_field(const struct intel *intel, struct field field)
{
    union {
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } value;
    memcpy(&value, intel->result + field.offset, sizeof(value));
    switch (field.type) {
    case GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL:
    case GL_PERFQUERY_COUNTER_DATA_BOOL32_INTEL:
        return value.u32;
    case GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL:
        return (double)value.u64;
    case GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL:
        return value.f32;
    case GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL:
        return value.f64;
    default:
        return NAN;
    }
}

static int64_t to_count(double value)
{
    return value >= 0 && value < 0x1p62 ? llround(value) : GF_ABSENT;
}

static void fill_sample(const struct intel *intel, struct gf_sample *sample)
{
    double cycles_per_percent = read_field(intel, intel->cycles) / 100;
    for (size_t i = 0; i < intel->count; i++) {
        double scale = intel->fields[i].is_percentage ? cycles_per_percent : 1;
        if (intel->offers[i].index >= 0)
            sample->counts[intel->offers[i].index] =
                to_count(read_field(intel, intel->fields[i]) * scale);
    }
    double hz = read_field(intel, intel->frequency);
    if (hz > 0)
        sample->gpu_hz = to_count(hz);
}

static void read_query(struct intel *intel, struct gf_span *span, bool wait)
{
    struct gf_intel_query *query = &intel->stream.queries[span->slot];
    GLuint bytes = 0;
    intel->gl->GetPerfQueryDataINTEL(
        query->handle, wait ? GL_PERFQUERY_WAIT_INTEL : GL_PERFQUERY_DONOT_FLUSH_INTEL,
        intel->result_bytes, intel->result, &bytes);
    bool failed = gf_gl_failed(intel->gl);
    if (bytes && !failed)
        fill_sample(intel, &span->sample);
    query->is_pending = !bytes && !failed && !wait;
}

static bool collect(struct gf_source *source, struct gf_span *span, bool wait)
{
    struct intel *intel = (struct intel *)source;
    const struct gf_intel_query *query = &intel->stream.queries[span->slot];
    if (!query->is_pending)
        return true;
    struct gf_gl_guard guard = gf_gl_guard_begin(intel->gl);
    if (wait || gf_intel_stream_is_ready(&intel->stream, span->slot))
        read_query(intel, span, wait);
    /* Only a context that may be done waits for its last result, so another can have the stream. */
    if (wait && gf_intel_stream_is_idle(&intel->stream))
        gf_intel_stream_close(&intel->stream);
    gf_gl_guard_end(intel->gl, guard);
    return !query->is_pending;
}

static void yield(struct gf_source *source, struct gf_claim claim)
{
    struct intel *intel = (struct intel *)source;
    if (claim.what == GF_CLAIM_PERFORMANCE_COUNTERS)
        let_go_if_claimed(intel);
    else
        gf_intel_stream_give_up_name(&intel->stream, claim.name);
}

const struct gf_backend gf_intel_backend = {
    .size = sizeof(struct intel),
    .init = init,
    .begin = begin,
    .end = end,
    .collect = collect,
    .yield = yield,
    .finish = finish,
};
