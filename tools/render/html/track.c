/*
 * A track as the page reads it. A browser's time goes with the bytes, so frames go in columns, and
 * what spans have in common is written once.
 */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"

/*
 * Times are in milliseconds to four digits, one more than the page shows. A column that is not
 * charted is a string, of which the page reads one value at a time.
 */
static const struct {
    const char *key;
    double unit;
    int digits;
    bool is_charted;
} columns[GF_FRAME_VALUE_COUNT] = {
    [GF_FRAME_TIME_NS] = {"time_ms", GF_NS_PER_MS, 4, true},
    [GF_FRAME_GPU_NS] = {"gpu_ms", GF_NS_PER_MS, 4, true},
    [GF_FRAME_CPU_NS] = {"cpu_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_SWAP_NS] = {"swap_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_SYNC_NS] = {"sync_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_UPLOAD_NS] = {"upload_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_COMPILE_NS] = {"compile_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_IDLE_NS] = {"idle_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_FREEZE_NS] = {"freeze_ms", GF_NS_PER_MS, 4, true},
    [GF_FRAME_OVERHEAD_NS] = {"overhead_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_DRAWS] = {"draws", 1, 7},
};

/* A column ends at its last measured value, so one that was never measured is empty. */
static void print_column(FILE *out, const struct gf_track *track, enum gf_frame_value value)
{
    size_t count = track->count;
    while (count && isnan(track->frames[count - 1].values[value]))
        count--;
    bool is_charted = columns[value].is_charted;
    fprintf(out, ",\n\"%s\":%c", columns[value].key, is_charted ? '[' : '"');
    for (size_t i = 0; i < count; i++) {
        double number = track->frames[i].values[value] / columns[value].unit;
        fputs(i ? "," : "", out);
        if (isnan(number))
            fputs(is_charted ? "null" : "", out);
        else
            fprintf(out, "%.*g", columns[value].digits, number);
    }
    fputc(is_charted ? ']' : '"', out);
}

static void print_frames(FILE *out, const struct gf_track *track)
{
    fputs("\"frames\":{\"number\":[", out);
    for (size_t i = 0; i < track->count; i++)
        fprintf(out, "%s%" PRId64, i ? "," : "", track->frames[i].frame);
    fputs("],\n\"detail\":\"", out);
    for (size_t i = 0; i < track->count; i++)
        fputc(track->frames[i].is_spared ? 's' : gf_detail_names[track->frames[i].detail][0], out);
    fputc('"', out);
    for (size_t value = 0; value < GF_FRAME_VALUE_COUNT; value++)
        print_column(out, track, value);
    fputc('}', out);
}

static void add_pass(struct json_object *object, const struct gf_pass_record *pass)
{
    gf_json_add_integer(object, "pass", pass->pass);
    gf_json_add_integer(object, "draws", pass->draws);
    gf_json_add_integer(object, "framebuffer", pass->target.framebuffer);
    gf_json_add_integer(object, "width", pass->target.width);
    gf_json_add_integer(object, "height", pass->target.height);
    gf_json_add_text(object, "format", pass->target.format);
}

static void add_work(struct json_object *object, const struct gf_work_record *work,
                     struct gf_strays *strays)
{
    gf_json_add_integer(object, "pass", work->pass);
    gf_json_add_integer(object, "draws", work->count > 1 ? work->count : GF_ABSENT);
    gf_json_add_integer(object, "stands_for", work->stands_for > 1 ? work->stands_for : GF_ABSENT);
    gf_json_add_flag(object, "shared", work->shared > 1);
    gf_json_add_flag(object, "first_use", work->first_use);
    gf_json_add_flag(object, "trial", gf_work_has_trial(work));
    gf_json_add_hex(object, "id", work->count > 1 ? 0 : work->id, 8);
    gf_json_add_text(object, "call", work->call);
    gf_strays_mark(strays, work, object);
}

static const struct gf_measures *measures_of(const struct gf_bar *span)
{
    return span->type == GF_LINE_PASS ? &span->pass.measures : &span->work.measures;
}

/* A span without its time and its stall's ratio. */
static struct json_object *shape_json(const struct gf_bar *span, struct gf_strays *strays)
{
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "kind", gf_line_layouts[span->type].type);
    if (span->type == GF_LINE_PASS)
        add_pass(object, &span->pass);
    else
        add_work(object, &span->work, strays);
    gf_json_add_text(object, "stall_kind", measures_of(span)->memory_stall.kind);
    gf_json_add_flag(object, "lower_bound", measures_of(span)->memory_stall.untested_count);
    return object;
}

/* Writes the different shapes. Returns the index of each span's, in an array to free. */
static size_t *print_shapes(FILE *out, const struct gf_track *track, struct gf_strays *strays)
{
    struct gf_map numbers = GF_MAP_OF(size_t);
    size_t *indices = NULL, count = 0;
    fputs("\"shapes\":[", out);
    for (size_t place = 0; place < track->count; place++) {
        const struct gf_timeline *timeline = track->frames[place].timeline;
        for (size_t i = 0; timeline && i < timeline->count; i++) {
            struct json_object *shape = shape_json(&timeline->spans[i], strays);
            uint64_t key = gf_hash_text(GF_HASH_SEED, json_object_to_json_string(shape));
            size_t *number = gf_need(gf_map_insert(&numbers, key));
            if (!*number) {
                *number = numbers.count;
                gf_data_print_item(out, *number - 1, json_object_get(shape));
            }
            json_object_put(shape);
            *GF_APPEND(indices, count) = *number - 1;
        }
    }
    fputc(']', out);
    gf_map_clear(&numbers);
    return indices;
}

/* Three values: its shape, its time and its stall. */
static void print_span(FILE *out, const struct gf_bar *span, size_t shape)
{
    const struct gf_measures *measures = measures_of(span);
    fprintf(out, "%zu,", shape);
    if (measures->gpu_ns >= 0)
        fprintf(out, "%" PRId64 ",", measures->gpu_ns);
    else
        fputs("null,", out);
    if (measures->memory_stall.kind && isfinite(measures->memory_stall.ratio))
        fprintf(out, "%.3g", measures->memory_stall.ratio);
    else
        fputs("null", out);
}

static void print_timelines(FILE *out, const struct gf_track *track, struct gf_strays *strays)
{
    size_t *shapes = print_shapes(out, track, strays), span_count = 0;
    fputs(",\n\"timelines\":[", out);
    for (size_t place = 0, printed = 0; place < track->count; place++) {
        const struct gf_timeline *timeline = track->frames[place].timeline;
        if (!timeline)
            continue;
        fprintf(out, "%s{\"place\":%zu,\"left_out\":%" PRId64 ",\"values\":[",
                printed++ ? ",\n" : "", place, timeline->left_out);
        for (size_t i = 0; i < timeline->count; i++) {
            fputs(i ? "," : "", out);
            print_span(out, &timeline->spans[i], shapes[span_count++]);
        }
        fputs("]}", out);
    }
    fputc(']', out);
    free(shapes);
}

void gf_track_print(FILE *out, const struct gf_track *track, struct gf_strays *strays)
{
    fprintf(out, "\"frame_stride\":%" PRId64 ",\"timeline_stride\":%" PRId64 ",\n",
            track->frame_stride, track->timeline_stride);
    print_frames(out, track);
    fputs(",\n", out);
    print_timelines(out, track, strays);
}
