/* A track as the page reads it. Frames go in columns, which takes a quarter of the bytes. */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"

/* Times are in milliseconds to four digits, one more than the page shows. */
static const struct {
    const char *key;
    double unit;
    int digits;
} columns[GF_FRAME_VALUE_COUNT] = {
    [GF_FRAME_TIME_NS] = {"time_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_GPU_NS] = {"gpu_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_CPU_NS] = {"cpu_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_SWAP_NS] = {"swap_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_SYNC_NS] = {"sync_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_UPLOAD_NS] = {"upload_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_COMPILE_NS] = {"compile_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_IDLE_NS] = {"idle_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_FREEZE_NS] = {"freeze_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_OVERHEAD_NS] = {"overhead_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_DRAWS] = {"draws", 1, 7},
};

/* A column ends at its last measured value, so one that was never measured is empty. */
static void print_column(FILE *out, const struct gf_track *track, enum gf_frame_value value)
{
    size_t count = track->count;
    while (count && isnan(track->frames[count - 1].values[value]))
        count--;
    fprintf(out, ",\n\"%s\":[", columns[value].key);
    for (size_t i = 0; i < count; i++) {
        double number = track->frames[i].values[value] / columns[value].unit;
        fputs(i ? "," : "", out);
        if (isnan(number))
            fputs("null", out);
        else
            fprintf(out, "%.*g", columns[value].digits, number);
    }
    fputc(']', out);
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
    gf_json_add_integer(object, "index", work->index);
    gf_json_add_integer(object, "draws", work->count > 1 ? work->count : GF_ABSENT);
    gf_json_add_integer(object, "stands_for", work->stands_for > 1 ? work->stands_for : GF_ABSENT);
    gf_json_add_flag(object, "shared", work->shared > 1);
    gf_json_add_flag(object, "first_use", work->first_use);
    gf_json_add_flag(object, "trial", gf_work_has_trial(work));
    gf_json_add_hex(object, "id", work->count > 1 ? 0 : work->id, 8);
    gf_json_add_text(object, "call", work->call);
    gf_strays_mark(strays, work, object);
}

static struct json_object *span_json(const struct gf_bar *span, struct gf_strays *strays)
{
    bool is_pass = span->type == GF_LINE_PASS;
    const struct gf_measures *measures = is_pass ? &span->pass.measures : &span->work.measures;
    const struct gf_stall *stall = &measures->memory_stall;
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "kind", gf_line_layouts[span->type].type);
    if (is_pass)
        add_pass(object, &span->pass);
    else
        add_work(object, &span->work, strays);
    gf_json_add_integer(object, "gpu_ns", measures->gpu_ns);
    gf_json_add_number(object, "stall", stall->kind ? round(stall->ratio * 1e3) / 1e3 : NAN);
    gf_json_add_text(object, "stall_kind", stall->kind);
    gf_json_add_flag(object, "lower_bound", stall->untested_count);
    return object;
}

static void print_timelines(FILE *out, const struct gf_track *track, struct gf_strays *strays)
{
    fputs("\"timelines\":[", out);
    for (size_t place = 0, printed = 0; place < track->count; place++) {
        const struct gf_timeline *timeline = track->frames[place].timeline;
        if (!timeline)
            continue;
        fprintf(out, "%s{\"place\":%zu,\"left_out\":%" PRId64 ",\"spans\":[",
                printed++ ? ",\n" : "", place, timeline->left_out);
        for (size_t i = 0; i < timeline->count; i++)
            gf_data_print_item(out, i, span_json(&timeline->spans[i], strays));
        fputs("]}", out);
    }
    fputc(']', out);
}

void gf_track_print(FILE *out, const struct gf_track *track, struct gf_strays *strays)
{
    fprintf(out, "\"frame_stride\":%" PRId64 ",\"timeline_stride\":%" PRId64 ",\n",
            track->frame_stride, track->timeline_stride);
    print_frames(out, track);
    fputs(",\n", out);
    print_timelines(out, track, strays);
}
