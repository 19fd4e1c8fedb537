/* A track as the page reads it. Frames go in columns, which takes a quarter of the bytes. */
#include <inttypes.h>
#include <math.h>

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
    [GF_FRAME_OVERHEAD_NS] = {"overhead_ms", GF_NS_PER_MS, 4},
    [GF_FRAME_DRAWS] = {"draws", 1, 7},
};

static const char *const span_kinds[] = {
    [GF_BAR_DRAW] = "draw",
    [GF_BAR_OP] = "op",
    [GF_BAR_PASS] = "pass",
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
        fputc(gf_detail_names[track->frames[i].detail][0], out);
    fputc('"', out);
    for (size_t value = 0; value < GF_FRAME_VALUE_COUNT; value++)
        print_column(out, track, value);
    fputc('}', out);
}

static struct json_object *span_json(const struct gf_bar *span)
{
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "kind", span_kinds[span->kind]);
    gf_json_add_integer(object, "pass", span->pass);
    gf_json_add_integer(object, "index", span->index);
    gf_json_add_integer(object, "draws", span->draws);
    gf_json_add_ns(object, "gpu_ns", span->gpu_ns);
    gf_json_add_number(object, "stall", round(span->stall * 1e3) / 1e3);
    gf_json_add_text(object, "stall_kind", span->stall_kind);
    gf_json_add_flag(object, "shared", span->is_shared);
    gf_json_add_flag(object, "first_use", span->is_first_use);
    gf_json_add_flag(object, "trial", span->has_trial);
    if (span->kind == GF_BAR_PASS) {
        gf_json_add_integer(object, "framebuffer", span->framebuffer);
        gf_json_add_integer(object, "width", span->width);
        gf_json_add_integer(object, "height", span->height);
        gf_json_add_text(object, "format", span->name);
    } else {
        gf_json_add_hex(object, "id", span->draws > 1 ? 0 : span->id, 8);
        gf_json_add_text(object, "call", span->name);
    }
    return object;
}

static void print_timelines(FILE *out, const struct gf_track *track)
{
    fputs("\"timelines\":[", out);
    for (size_t place = 0, printed = 0; place < track->count; place++) {
        const struct gf_timeline *timeline = track->frames[place].timeline;
        if (!timeline)
            continue;
        fprintf(out, "%s{\"place\":%zu,\"left_out\":%" PRId64 ",\"spans\":[",
                printed++ ? ",\n" : "", place, timeline->left_out);
        for (size_t i = 0; i < timeline->count; i++)
            gf_data_print_item(out, i, span_json(&timeline->spans[i]));
        fputs("]}", out);
    }
    fputc(']', out);
}

void gf_track_print(FILE *out, const struct gf_track *track)
{
    fprintf(out, "\"frame_stride\":%" PRId64 ",\"timeline_stride\":%" PRId64 ",\n",
            track->frame_stride, track->timeline_stride);
    print_frames(out, track);
    fputs(",\n", out);
    print_timelines(out, track);
}
