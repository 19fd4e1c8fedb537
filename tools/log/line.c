#include "tools/log/line.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* Leaves room to add a few values without overflow. As a time it is 36 years. */
#define MAX_INTEGER (INT64_C(1) << 60)

/* An object being decoded. A bad value reads as absent, and its key is left in `*bad_key`. */
struct source {
    const struct json_object *json;
    const char **bad_key;
};

static struct json_object *typed(struct source from, const char *key, enum json_type type)
{
    struct json_object *value = json_object_object_get(from.json, key);
    if (!value || json_object_is_type(value, type))
        return value;
    *from.bad_key = key;
    return NULL;
}

static struct source inner(struct source from, const char *key)
{
    return (struct source){typed(from, key, json_type_object), from.bad_key};
}

static const char *text(struct source from, const char *key)
{
    return json_object_get_string(typed(from, key, json_type_string));
}

static bool flag(struct source from, const char *key, bool absent)
{
    const struct json_object *value = typed(from, key, json_type_boolean);
    return value ? json_object_get_boolean(value) : absent;
}

/* Tools such as jq rewrite integers as 1e+17, so any number will do for one. */
static bool is_in_range(const struct json_object *value, double low, double high)
{
    if (!json_object_is_type(value, json_type_int) && !json_object_is_type(value, json_type_double))
        return false;
    double number = json_object_get_double(value);
    return number >= low && number <= high;
}

static const struct json_object *ranged(struct source from, const char *key, double low,
                                        double high)
{
    const struct json_object *value = json_object_object_get(from.json, key);
    if (!value || is_in_range(value, low, high))
        return value;
    *from.bad_key = key;
    return NULL;
}

static int64_t integer(struct source from, const char *key)
{
    const struct json_object *value = ranged(from, key, 0, (double)MAX_INTEGER);
    return value ? json_object_get_int64(value) : GF_ABSENT;
}

static int small_integer(struct source from, const char *key, int absent)
{
    const struct json_object *value = ranged(from, key, absent, INT_MAX);
    return value ? json_object_get_int(value) : absent;
}

static double ratio(struct source from, const char *key)
{
    const struct json_object *value = ranged(from, key, 0, 1e6);
    return value ? json_object_get_double(value) : -1;
}

static uint64_t parse_hex(struct source from, const char *key, const char *digits,
                          size_t max_digits)
{
    if (!digits)
        return 0;
    char *end;
    uint64_t value = strtoull(digits, &end, 16);
    if (*end || end == digits || (size_t)(end - digits) > max_digits)
        *from.bad_key = key;
    return value;
}

static uint64_t hex(struct source from, const char *key, size_t max_digits)
{
    return parse_hex(from, key, text(from, key), max_digits);
}

/* A word from a later version counts as the first of `names`. */
static int word(struct source from, const char *key, const char *const *names)
{
    const char *name = text(from, key);
    for (size_t i = 0; name && names[i]; i++) {
        if (strcmp(name, names[i]) == 0)
            return (int)i;
    }
    return 0;
}

static int64_t required(struct source from, const char *key)
{
    int64_t value = integer(from, key);
    if (value == GF_ABSENT)
        *from.bad_key = key;
    return value;
}

static size_t decode_counters(struct source from, struct gf_count *counters)
{
    size_t count = 0;
    if (!from.json)
        return 0;
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(from.json));
         entry && count < GF_LINE_MAX_COUNTERS; entry = lh_entry_next(entry)) {
        if (is_in_range(lh_entry_v(entry), 0, (double)INT64_MAX))
            counters[count++] =
                (struct gf_count){lh_entry_k(entry), json_object_get_int64(lh_entry_v(entry))};
        else if (lh_entry_v(entry))
            *from.bad_key = "counters";
    }
    return count;
}

static struct gf_stall decode_stall(struct source from)
{
    struct gf_stall stall = {
        .kind = text(from, "kind"),
        .source = text(from, "source"),
        .skipped = text(from, "skipped"),
        .ratio = ratio(from, "ratio"),
        .error = ratio(from, "error"),
        .ns = integer(from, "ns"),
    };
    if (stall.ratio < 0 || !stall.source)
        stall.kind = NULL;
    return stall;
}

static struct gf_measures decode_measures(struct source from, struct gf_line *line)
{
    return (struct gf_measures){
        .start_ns = integer(from, "start_ns"),
        .gpu_ns = integer(from, "gpu_ns"),
        .counters = line->counters,
        .counter_count = decode_counters(inner(from, "counters"), line->counters),
        .overflow = flag(from, "overflow", false),
        .unaligned = !flag(from, "aligned", true),
        .memory_stall = decode_stall(inner(from, "memory_stall")),
    };
}

static size_t decode_textures(struct source from, struct gf_texture_info *textures)
{
    const struct json_object *array = typed(from, "textures", json_type_array);
    size_t count = GF_MIN(gf_json_length(array), GF_LINE_MAX_TEXTURES);
    for (size_t i = 0; i < count; i++) {
        struct source texture = {json_object_array_get_idx(array, i), from.bad_key};
        textures[i] = (struct gf_texture_info){
            .target = text(texture, "target"),
            .format = text(texture, "format"),
            .min_filter = text(texture, "min_filter"),
            .mag_filter = text(texture, "mag_filter"),
            .width = small_integer(texture, "width", 0),
            .height = small_integer(texture, "height", 0),
            .depth = small_integer(texture, "depth", 0),
            .levels = small_integer(texture, "levels", 0),
            .bytes = integer(texture, "bytes"),
        };
    }
    return count;
}

static void decode_work(struct source from, struct gf_line *line)
{
    line->work = (struct gf_work_record){
        .is_op = line->type == GF_LINE_OP,
        .context = (uint32_t)required(from, "context"),
        .frame = required(from, "frame"),
        .index = integer(from, "index"),
        .id = (uint32_t)hex(from, "id", 8),
        .call = text(from, "call"),
        .vertices = integer(from, "vertices"),
        .instances = integer(from, "instances"),
        .program = hex(from, "program", 16),
        .pass = integer(from, "pass"),
        .label = text(from, "label"),
        .site = small_integer(from, "site", 0),
        .method = text(from, "method"),
        .count = small_integer(from, "count", 1),
        .shared = small_integer(from, "shared", 1),
        .stands_for = small_integer(from, "stands_for", 1),
        .first_use = flag(from, "first_use", false),
        .measures = decode_measures(from, line),
        .experiment = line->experiment,
        .experiment_count = decode_counters(inner(from, "experiment"), line->experiment),
        .textures = line->textures,
        .texture_count = decode_textures(from, line->textures),
    };
}

static void decode_pass(struct source from, struct gf_line *line)
{
    struct source target = inner(from, "target");
    line->pass = (struct gf_pass_record){
        .context = (uint32_t)required(from, "context"),
        .frame = required(from, "frame"),
        .pass = required(from, "pass"),
        .target = {integer(target, "framebuffer"), integer(target, "width"),
                   integer(target, "height"), integer(target, "samples"), text(target, "format")},
        .draws = integer(from, "draws"),
        .measures = decode_measures(from, line),
    };
}

static void decode_frame(struct source from, struct gf_line *line)
{
    line->frame = (struct gf_frame_record){
        .context = (uint32_t)required(from, "context"),
        .surface = small_integer(from, "surface", 0),
        .frame = required(from, "frame"),
        .end = word(from, "end", gf_frame_end_names),
        .detail = word(from, "detail", gf_detail_names),
        .draws = integer(from, "draws"),
        .wall_ns = integer(from, "wall_ns"),
        .idle_ns = integer(from, "idle_ns"),
        .cpu_ns = integer(from, "cpu_ns"),
        .swap_ns = integer(from, "swap_ns"),
        .sync_ns = integer(from, "sync_ns"),
        .upload_ns = integer(from, "upload_ns"),
        .upload_bytes = integer(from, "upload_bytes"),
        .compile_ns = integer(from, "compile_ns"),
        .overhead_ns = integer(from, "overhead_ns"),
        .gpu_hz = integer(from, "gpu_hz"),
        .measures = decode_measures(from, line),
    };
}

static size_t decode_parts(struct source from, uint64_t parts[GF_LINE_MAX_PARTS])
{
    const struct json_object *array = typed(from, "parts", json_type_array);
    size_t count = GF_MIN(gf_json_length(array), GF_LINE_MAX_PARTS);
    for (size_t i = 0; i < count; i++) {
        const char *digits = json_object_get_string(json_object_array_get_idx(array, i));
        parts[i] = parse_hex(from, "parts", digits, 16);
    }
    return count;
}

static void decode_program(struct source from, struct gf_line *line)
{
    line->program = (struct gf_program_record){
        .program = hex(from, "program", 16),
        .label = text(from, "label"),
        .context = small_integer(from, "context", 0),
        .frame = integer(from, "frame"),
        .compile_ns = integer(from, "compile_ns"),
        .link_ns = integer(from, "link_ns"),
        .parts = line->parts,
        .part_count = decode_parts(from, line->parts),
    };
}

static const struct {
    const char *name;
    void (*decode)(struct source from, struct gf_line *line);
    const char *required_key;
} types[] = {
    [GF_LINE_DRAW] = {"draw", decode_work},
    [GF_LINE_FRAME] = {"frame", decode_frame},
    [GF_LINE_OP] = {"op", decode_work},
    [GF_LINE_PASS] = {"pass", decode_pass},
    [GF_LINE_RUN] = {"run", NULL, "format"},
    [GF_LINE_CONTEXT] = {"context", NULL, "context"},
    [GF_LINE_PROGRAM] = {"program", decode_program},
    [GF_LINE_SHADER] = {"shader", decode_program},
    [GF_LINE_SITE] = {"site", NULL, "site"},
    [GF_LINE_END] = {"end", NULL, "frames"},
};

const char *gf_line_decode(struct gf_line *line)
{
    const char *name = gf_json_text(line->json, "type");
    if (!name)
        return "type";
    line->type = 0;
    while (line->type < GF_COUNT(types) && strcmp(name, types[line->type].name) != 0)
        line->type++;
    line->is_known = line->type < GF_COUNT(types);
    if (!line->is_known)
        return NULL;

    const char *bad_key = NULL;
    struct source from = {line->json, &bad_key};
    if (types[line->type].required_key)
        required(from, types[line->type].required_key);
    if (types[line->type].decode)
        types[line->type].decode(from, line);
    return bad_key;
}

bool gf_line_is_link(const struct gf_line *line)
{
    return line->type == GF_LINE_PROGRAM &&
           (line->program.link_ns != GF_ABSENT || line->program.compile_ns != GF_ABSENT);
}

int64_t gf_run_origin_ns(const struct json_object *run)
{
    const struct json_object *origin = gf_json_get(run, "origin", json_type_object);
    int64_t s = gf_json_integer(origin, "s"), ns = gf_json_integer(origin, "ns");
    bool is_sound = s >= 0 && s < MAX_INTEGER / GF_NS_PER_S && ns >= 0 && ns < GF_NS_PER_S;
    return is_sound ? s * GF_NS_PER_S + ns : GF_ABSENT;
}
