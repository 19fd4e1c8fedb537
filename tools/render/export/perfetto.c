#include "tools/render/export/perfetto.h"

/* Past this many, what was described is forgotten, and described again when it is next used. */
#define MAX_KNOWN 4096
#define MAX_KEY_BYTES 256
/* Far from the small numbers of a system trace, which this one may be joined to. */
#define SEQUENCE_ID 0x67660000

/* Field numbers of protos/perfetto/trace, each after the name of its message. */
enum {
    TRACE_PACKET = 1,

    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE_ID = 10,
    PACKET_TRACK_EVENT = 11,
    PACKET_INTERNED_DATA = 12,
    PACKET_SEQUENCE_FLAGS = 13,
    PACKET_RENDER_STAGE = 53,
    PACKET_CLOCK_ID = 58,
    PACKET_TRACK_DESCRIPTOR = 60,

    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_PARENT_UUID = 5,
    TRACK_COUNTER = 8,
    PROCESS_PID = 1,
    PROCESS_NAME = 6,
    COUNTER_UNIT = 3,
    COUNTER_UNIT_NAME = 6,

    EVENT_ANNOTATION = 4,
    EVENT_TYPE = 9,
    EVENT_TRACK_UUID = 11,
    EVENT_CATEGORY = 22,
    EVENT_NAME = 23,
    EVENT_DOUBLE_VALUE = 44,
    ANNOTATION_INTEGER = 4,
    ANNOTATION_DOUBLE = 5,
    ANNOTATION_TEXT = 6,
    ANNOTATION_NAME = 10,

    INTERNED_CONTEXT = 23,
    INTERNED_SPECIFICATION = 24,
    INTERNED_IID = 1, /* In both of those */
    CONTEXT_PID = 2,
    CONTEXT_API = 3,
    SPECIFICATION_NAME = 2,

    STAGE_EVENT_ID = 1,
    STAGE_DURATION = 2,
    STAGE_CONTEXT = 5,
    STAGE_EXTRA_DATA = 6,
    STAGE_QUEUE_IID = 13,
    STAGE_IID = 14,
    EXTRA_NAME = 1,
    EXTRA_VALUE = 2,
};

/* Values of their enums. */
enum {
    CLOCK_ID_BOOTTIME = 6,
    STATE_CLEARED = 1,
    STATE_NEEDED = 2,
    API_OPEN_GL = 1,
    UNIT_NS = 1,
    UNIT_BYTES = 3,
    TYPE_BEGIN = 1,
    TYPE_END = 2,
    TYPE_INSTANT = 3,
    TYPE_COUNTER = 4,
};

enum kind {
    KIND_PROCESS,
    KIND_SLICE_TRACK,
    KIND_COUNTER_TRACK,
    KIND_CONTEXT,
    KIND_SPECIFICATION,
};

typedef void argument_writer(struct gf_protobuf *packet, const char *name,
                             struct json_object *value);

/* Returns where the packet's one message starts. `time_ns` may be GF_ABSENT. */
static size_t open_packet(struct gf_perfetto *trace, int field, int64_t time_ns)
{
    struct gf_protobuf *packet = &trace->packet;
    packet->size = 0;
    trace->packet_start = gf_protobuf_open(packet, TRACE_PACKET);
    gf_protobuf_integer(packet, PACKET_SEQUENCE_ID, SEQUENCE_ID);
    gf_protobuf_integer(packet, PACKET_SEQUENCE_FLAGS, trace->out ? STATE_NEEDED : STATE_CLEARED);
    if (time_ns != GF_ABSENT) {
        gf_protobuf_integer(packet, PACKET_TIMESTAMP, time_ns);
        gf_protobuf_integer(packet, PACKET_CLOCK_ID, CLOCK_ID_BOOTTIME);
    }
    return gf_protobuf_open(packet, field);
}

static void send_packet(struct gf_perfetto *trace, size_t message_start)
{
    gf_protobuf_close(&trace->packet, message_start);
    gf_protobuf_close(&trace->packet, trace->packet_start);
    if (!trace->out)
        trace->out = gf_output_open(trace->path);
    fwrite(trace->packet.bytes, 1, trace->packet.size, trace->out);
}

static uint64_t key_of(enum kind kind, int64_t pid, const char *name)
{
    return gf_hash_text(gf_hash_number(gf_hash_number(GF_HASH_SEED, kind), (uint64_t)pid), name);
}

/* Returns true if the caller has to describe it. */
static bool is_new(struct gf_perfetto *trace, uint64_t key, int64_t *serial)
{
    trace->known.value_size = sizeof(int64_t);
    if (trace->known.count == MAX_KNOWN)
        gf_map_clear(&trace->known);
    int64_t *known = gf_need(gf_map_insert(&trace->known, key));
    bool is_first = !*known;
    if (is_first)
        *known = ++trace->last_serial;
    if (serial)
        *serial = *known;
    return is_first;
}

/* These two return the track's uuid. */
static int64_t describe_process(struct gf_perfetto *trace, const struct gf_perfetto_track *track)
{
    struct gf_protobuf *packet = &trace->packet;
    uint64_t uuid = key_of(KIND_PROCESS, track->pid, "gpuframe");
    if (is_new(trace, uuid, NULL)) {
        size_t descriptor = open_packet(trace, PACKET_TRACK_DESCRIPTOR, GF_ABSENT);
        gf_protobuf_integer(packet, TRACK_UUID, (int64_t)uuid);
        size_t process = gf_protobuf_open(packet, TRACK_PROCESS);
        gf_protobuf_integer(packet, PROCESS_PID, track->pid);
        gf_protobuf_text(packet, PROCESS_NAME, track->process_name);
        gf_protobuf_close(packet, process);
        send_packet(trace, descriptor);
    }
    return (int64_t)uuid;
}

static void add_counter_descriptor(struct gf_protobuf *packet, const char *unit)
{
    size_t counter = gf_protobuf_open(packet, TRACK_COUNTER);
    if (unit && strcmp(unit, "ns") == 0)
        gf_protobuf_integer(packet, COUNTER_UNIT, UNIT_NS);
    else if (unit && strcmp(unit, "bytes") == 0)
        gf_protobuf_integer(packet, COUNTER_UNIT, UNIT_BYTES);
    else
        gf_protobuf_text(packet, COUNTER_UNIT_NAME, unit);
    gf_protobuf_close(packet, counter);
}

static int64_t describe_track(struct gf_perfetto *trace, const struct gf_perfetto_track *track,
                              enum kind kind)
{
    struct gf_protobuf *packet = &trace->packet;
    uint64_t uuid = key_of(kind, track->pid, track->name);
    if (is_new(trace, uuid, NULL)) {
        int64_t parent = describe_process(trace, track);
        size_t descriptor = open_packet(trace, PACKET_TRACK_DESCRIPTOR, GF_ABSENT);
        gf_protobuf_integer(packet, TRACK_UUID, (int64_t)uuid);
        gf_protobuf_integer(packet, TRACK_PARENT_UUID, parent);
        gf_protobuf_text(packet, TRACK_NAME, track->name);
        if (kind == KIND_COUNTER_TRACK)
            add_counter_descriptor(packet, track->unit);
        send_packet(trace, descriptor);
    }
    return (int64_t)uuid;
}

/* Returns the iid of a process's GL context if `name` is NULL, and else of a queue or a stage. */
static int64_t intern(struct gf_perfetto *trace, int64_t pid, const char *name)
{
    struct gf_protobuf *packet = &trace->packet;
    uint64_t key = name ? key_of(KIND_SPECIFICATION, pid, name) : key_of(KIND_CONTEXT, pid, "");
    int64_t iid;
    if (!is_new(trace, key, &iid))
        return iid;
    size_t data = open_packet(trace, PACKET_INTERNED_DATA, GF_ABSENT);
    size_t entry = gf_protobuf_open(packet, name ? INTERNED_SPECIFICATION : INTERNED_CONTEXT);
    gf_protobuf_integer(packet, INTERNED_IID, iid);
    gf_protobuf_text(packet, SPECIFICATION_NAME, name);
    if (!name) {
        gf_protobuf_integer(packet, CONTEXT_PID, pid);
        gf_protobuf_integer(packet, CONTEXT_API, API_OPEN_GL);
    }
    gf_protobuf_close(packet, entry);
    send_packet(trace, data);
    return iid;
}

static void write_annotation(struct gf_protobuf *packet, const char *name,
                             struct json_object *value)
{
    size_t annotation = gf_protobuf_open(packet, EVENT_ANNOTATION);
    gf_protobuf_text(packet, ANNOTATION_NAME, name);
    if (json_object_is_type(value, json_type_int))
        gf_protobuf_integer(packet, ANNOTATION_INTEGER, json_object_get_int64(value));
    else if (json_object_is_type(value, json_type_double))
        gf_protobuf_double(packet, ANNOTATION_DOUBLE, json_object_get_double(value));
    else
        gf_protobuf_text(packet, ANNOTATION_TEXT, json_object_get_string(value));
    gf_protobuf_close(packet, annotation);
}

static void write_extra_data(struct gf_protobuf *packet, const char *name,
                             struct json_object *value)
{
    size_t extra = gf_protobuf_open(packet, STAGE_EXTRA_DATA);
    gf_protobuf_text(packet, EXTRA_NAME, name);
    gf_protobuf_text(packet, EXTRA_VALUE, json_object_get_string(value));
    gf_protobuf_close(packet, extra);
}

static void add_members(struct gf_protobuf *packet, const char *outer, struct json_object *object,
                        argument_writer *write)
{
    json_object_object_foreach(object, key, value)
    {
        char name[MAX_KEY_BYTES];
        snprintf(name, sizeof(name), "%s.%s", outer, key);
        if (value)
            write(packet, name, value);
    }
}

static void add_arguments(struct gf_protobuf *packet, struct json_object *arguments,
                          argument_writer *write)
{
    json_object_object_foreach(arguments, key, value)
    {
        if (json_object_is_type(value, json_type_object))
            add_members(packet, key, value, write);
        else if (value)
            write(packet, key, value);
    }
}

static size_t open_event(struct gf_perfetto *trace, int64_t uuid, int type, int64_t time_ns)
{
    size_t event = open_packet(trace, PACKET_TRACK_EVENT, time_ns);
    gf_protobuf_integer(&trace->packet, EVENT_TYPE, type);
    gf_protobuf_integer(&trace->packet, EVENT_TRACK_UUID, uuid);
    return event;
}

void gf_perfetto_add_slice(struct gf_perfetto *trace, const struct gf_perfetto_track *track,
                           const struct gf_perfetto_slice *slice)
{
    int64_t uuid = describe_track(trace, track, KIND_SLICE_TRACK);
    bool is_instant = slice->duration_ns == GF_ABSENT;
    size_t event = open_event(trace, uuid, is_instant ? TYPE_INSTANT : TYPE_BEGIN, slice->start_ns);
    gf_protobuf_text(&trace->packet, EVENT_CATEGORY, "gpuframe");
    gf_protobuf_text(&trace->packet, EVENT_NAME, slice->name);
    add_arguments(&trace->packet, slice->arguments, write_annotation);
    send_packet(trace, event);
    if (!is_instant)
        send_packet(trace, open_event(trace, uuid, TYPE_END, slice->start_ns + slice->duration_ns));
}

void gf_perfetto_add_stage(struct gf_perfetto *trace, const struct gf_perfetto_track *queue,
                           const struct gf_perfetto_slice *slice)
{
    struct gf_protobuf *packet = &trace->packet;
    int64_t context = intern(trace, queue->pid, NULL);
    int64_t queue_iid = intern(trace, queue->pid, queue->name);
    int64_t stage_iid = intern(trace, queue->pid, slice->name);
    size_t event = open_packet(trace, PACKET_RENDER_STAGE, slice->start_ns);
    /* Without an id the trace processor drops the event, and counts no error. */
    gf_protobuf_integer(packet, STAGE_EVENT_ID, ++trace->last_event_id);
    gf_protobuf_integer(packet, STAGE_DURATION, slice->duration_ns);
    gf_protobuf_integer(packet, STAGE_CONTEXT, context);
    gf_protobuf_integer(packet, STAGE_QUEUE_IID, queue_iid);
    gf_protobuf_integer(packet, STAGE_IID, stage_iid);
    add_arguments(packet, slice->arguments, write_extra_data);
    send_packet(trace, event);
}

void gf_perfetto_add_sample(struct gf_perfetto *trace, const struct gf_perfetto_track *track,
                            int64_t time_ns, double value)
{
    int64_t uuid = describe_track(trace, track, KIND_COUNTER_TRACK);
    size_t event = open_event(trace, uuid, TYPE_COUNTER, time_ns);
    gf_protobuf_double(&trace->packet, EVENT_DOUBLE_VALUE, value);
    send_packet(trace, event);
}
