#include "tools/render/export/timeline.h"

#include "tools/render/report/format.h"
#include "tools/render/report/words.h"

/* With more contexts than this in a run, the earlier ones are taken to be gone. */
#define MAX_CONTEXTS 64
#define MAX_NAME_BYTES 200
/* For a log without its run line. No process has it: it is past the kernel's limit. */
#define UNKNOWN_PID 0x7fffffff
/* Later than any time in a log, and early enough to add one to. */
#define LATEST_NS (INT64_MAX / 2)

enum queue {
    QUEUE_PASSES,
    QUEUE_DRAWS,
    QUEUE_COUNT,
};

static const char *const queue_names[QUEUE_COUNT] = {"passes", "draws"};

/* The keys of a frame line that get counter tracks, beside its `counters`. */
static const struct {
    const char *key;
    const char *unit;
} frame_values[] = {
    {"wall_ns", "ns"}, {"gpu_ns", "ns"},          {"cpu_ns", "ns"},
    {"draws", NULL},   {"upload_bytes", "bytes"}, {"gpu_hz", "Hz"},
};

struct context {
    struct json_object *units;          /* Of its counters, by name */
    int64_t queue_ends_ns[QUEUE_COUNT]; /* In the frame that is being read */
};

/* A line on its way to the trace. */
struct item {
    struct gf_trace_timeline *timeline;
    const struct gf_line *line;
    struct context *context;
    int64_t start_ns;
};

static void forget_contexts(struct gf_trace_timeline *timeline)
{
    size_t cursor = 0;
    for (struct context *context; (context = gf_map_next(&timeline->contexts, &cursor));)
        json_object_put(context->units);
    gf_map_clear(&timeline->contexts);
}

static void open_run(struct gf_trace_timeline *timeline, uint32_t serial, struct gf_run_record run)
{
    forget_contexts(timeline);
    free(timeline->program);
    timeline->contexts = (struct gf_map)GF_MAP_OF(struct context);
    timeline->run = serial;
    timeline->origin_ns = gf_run_origin_ns(&run);
    timeline->pid = run.pid > 0 ? GF_MIN(run.pid, UNKNOWN_PID) : UNKNOWN_PID;
    timeline->program = gf_copy(run.argument_count ? basename(run.command[0]) : "unknown");
}

static struct context *context_for(struct gf_trace_timeline *timeline, uint32_t serial)
{
    if (timeline->contexts.count == MAX_CONTEXTS && !gf_map_find(&timeline->contexts, serial))
        forget_contexts(timeline);
    return gf_need(gf_map_insert(&timeline->contexts, serial));
}

/* How much of the host's text goes into a name. It ends with a whole character. */
static int shown_bytes(const char *text)
{
    return (int)gf_text_whole_bytes(text, strnlen(text, MAX_NAME_BYTES));
}

/* The track's name lives in `name`. Queues are not listed by process, so theirs have the pid. */
static struct gf_perfetto_track track_of(const struct item *item, struct gf_phrase *name,
                                         const char *what, bool is_queue)
{
    struct gf_perfetto_track track = {item->timeline->pid, item->timeline->program, name->text};
    name->text[0] = '\0';
    if (is_queue)
        gf_phrase_add(name, "", "%.*s %" PRId64, shown_bytes(track.process_name),
                      track.process_name, track.pid);
    if (item->line->run_serial > 1)
        gf_phrase_add(name, " ", "run %" PRIu32, item->line->run_serial);
    gf_phrase_add(name, " ", "context %" PRIu32 " %s", item->line->context_serial, what);
    return track;
}

/* Work that was not timed has a moment on the CPU, and no place on the GPU. */
static void add_work(const struct item *item, enum queue queue, const char *name, int64_t gpu_ns)
{
    struct gf_perfetto_slice slice = {name, item->start_ns, gpu_ns, item->line->json};
    struct gf_phrase track_name;
    if (gpu_ns == GF_ABSENT) {
        struct gf_perfetto_track track = track_of(item, &track_name, "untimed", false);
        gf_perfetto_add_slice(item->timeline->trace, &track, &slice);
        return;
    }
    /* The log says when work was issued. The GPU cannot have begun it before the last was done. */
    int64_t *end_ns = &item->context->queue_ends_ns[queue];
    slice.start_ns = GF_MAX(slice.start_ns, *end_ns);
    *end_ns = GF_MIN(slice.start_ns + gpu_ns, LATEST_NS);
    struct gf_perfetto_track track = track_of(item, &track_name, queue_names[queue], true);
    gf_perfetto_add_stage(item->timeline->trace, &track, &slice);
}

static void add_draw(const struct item *item)
{
    const struct gf_work_record *work = &item->line->work;
    struct gf_phrase name = {0};
    if (work->label)
        gf_phrase_add(&name, "", "%.*s:", shown_bytes(work->label), work->label);
    if (work->count > 1)
        gf_phrase_add(&name, " ", "%" PRIu32 " draws", work->count);
    else
        gf_phrase_add(&name, " ", "%s %08" PRIx32, work->call ? work->call : "draw", work->id);
    const struct gf_stall *stall = &work->measures.memory_stall;
    if (stall->kind && stall->untested_count)
        gf_json_add_text(gf_json_get(item->line->json, "memory_stall", json_type_object),
                         "lower_bound", gf_text_at_least(stall->ratio, true).text);
    add_work(item, QUEUE_DRAWS, name.text, work->measures.gpu_ns);
}

static void add_pass(const struct item *item)
{
    const struct gf_pass_record *pass = &item->line->pass;
    struct gf_phrase name = gf_words_pass(pass->pass, &pass->target);
    add_work(item, QUEUE_PASSES, name.text, pass->measures.gpu_ns);
}

static void add_sample(const struct item *item, const char *what, const char *unit, double value)
{
    if (value < 0)
        return;
    struct gf_phrase name;
    struct gf_perfetto_track track = track_of(item, &name, what, false);
    track.unit = unit;
    gf_perfetto_add_sample(item->timeline->trace, &track, item->start_ns, value);
}

static void add_samples(const struct item *item)
{
    const struct gf_measures *measures = &item->line->frame.record.measures;
    for (size_t i = 0; i < GF_COUNT(frame_values); i++)
        add_sample(item, frame_values[i].key, frame_values[i].unit,
                   (double)gf_json_integer(item->line->json, frame_values[i].key));
    for (size_t i = 0; i < measures->counter_count; i++) {
        const struct gf_count *count = &measures->counters[i];
        add_sample(item, count->name, gf_json_text(item->context->units, count->name),
                   (double)count->value);
    }
    if (measures->memory_stall.kind) {
        struct gf_phrase what = gf_phrase("%s_stall", measures->memory_stall.kind);
        add_sample(item, what.text, "%", 100 * measures->memory_stall.ratio);
    }
}

static void add_frame(const struct item *item)
{
    const struct gf_frame_record *frame = &item->line->frame.record;
    struct gf_phrase name = gf_phrase("frame %" PRId64, frame->frame), track_name;
    struct gf_perfetto_track track = track_of(item, &track_name, "frames", false);
    gf_perfetto_add_slice(
        item->timeline->trace, &track,
        &(struct gf_perfetto_slice){name.text, item->start_ns, frame->wall_ns, item->line->json});
    add_samples(item);
    /* Draws that overlap on the GPU would else push those of later frames ever further out. */
    memset(item->context->queue_ends_ns, 0, sizeof(item->context->queue_ends_ns));
}

static void keep_units(struct context *context, const struct gf_context_record *line)
{
    json_object_put(context->units);
    context->units = gf_json_object();
    for (size_t i = 0; i < line->counter_count; i++)
        gf_json_add_text(context->units, line->counters[i].name, line->counters[i].unit);
}

void gf_trace_timeline_add(const struct gf_line *line, void *data)
{
    static void (*const adders[])(const struct item *item) = {[GF_LINE_DRAW] = add_draw,
                                                              [GF_LINE_OP] = add_draw,
                                                              [GF_LINE_PASS] = add_pass,
                                                              [GF_LINE_FRAME] = add_frame};
    struct gf_trace_timeline *timeline = data;
    if (line->run_serial != timeline->run)
        open_run(timeline, line->run_serial,
                 line->type == GF_LINE_RUN ? line->run : (struct gf_run_record){0});
    if (line->type == GF_LINE_CONTEXT)
        keep_units(context_for(timeline, line->context_serial), &line->context);
    if (!line->measures || !gf_profile_wants(&timeline->filter, line))
        return;
    if (line->measures->start_ns == GF_ABSENT) {
        timeline->timeless_lines++;
        return;
    }
    timeline->lacks_origin |= timeline->origin_ns == GF_ABSENT;
    timeline->placed_lines++;
    adders[line->type](&(struct item){timeline, line, context_for(timeline, line->context_serial),
                                      GF_MAX(timeline->origin_ns, 0) + line->measures->start_ns});
}

void gf_trace_timeline_add_findings(struct gf_trace_timeline *timeline,
                                    const struct gf_profile *profile)
{
    struct gf_report report;
    struct gf_report_options options = {.sort = "time"};
    gf_report_init(&report, profile, &options);
    for (size_t i = 0; i < report.findings.count; i++) {
        const struct gf_finding *finding = &report.findings.of[i];
        const struct gf_section *section = finding->section;
        const struct gf_run *run = section->context->run;
        open_run(timeline, run->serial, *run->line);
        struct json_object *facts = gf_report_finding_json(&report, finding);
        json_object_object_del(facts, "stack");
        gf_json_add_words(facts, "at",
                          gf_words_site(&report, section, finding->site, GF_SITE_IN_FULL).text);
        gf_perfetto_add_slice(
            timeline->trace,
            &(struct gf_perfetto_track){timeline->pid, timeline->program, "findings"},
            &(struct gf_perfetto_slice){gf_words_finding_title(&report, finding).text,
                                        GF_MAX(timeline->origin_ns, 0), GF_ABSENT, facts});
        json_object_put(facts);
    }
    gf_report_finish(&report);
}
