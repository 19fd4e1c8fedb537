/* --format json. It is written a piece at a time, because a report may have 100,000 rows. */
#include "output/encode.h"
#include "tools/render/metrics/print.h"
#include "tools/render/report/format.h"
#include "tools/render/report/scenes.h"
#include "tools/render/report/words.h"
#include "tools/render/what_if/print.h"

static const char *const row_kinds[] = {
    [GF_ROW_DRAW] = "draw",
    [GF_ROW_OP] = "op",
    [GF_ROW_UNMEASURED] = "unmeasured",
    [GF_ROW_POOLED] = "pooled",
};

/* Takes over an object or array, and adds it only if something is in it. */
static void add_unless_empty(struct json_object *object, const char *key, struct json_object *value)
{
    bool is_object = json_object_is_type(value, json_type_object);
    if (is_object ? json_object_object_length(value) > 0 : gf_json_length(value) > 0)
        gf_json_add(object, key, value);
    else
        json_object_put(value);
}

static void copy_keys(struct json_object *object, const struct json_object *line,
                      const char *const *keys)
{
    for (; *keys; keys++) {
        struct json_object *value = json_object_object_get(line, *keys);
        if (value)
            gf_json_add(object, *keys, json_object_get(value));
    }
}

struct json_object *gf_report_placed_json(const struct gf_section *section)
{
    struct json_object *object = gf_json_object();
    gf_json_add_integer(object, "run", section->context->run->serial);
    gf_json_add_integer(object, "context", section->context->serial);
    gf_json_add_integer(object, "surface", section->surface ? section->surface : GF_ABSENT);
    return object;
}

void gf_report_add_stall_parts(struct json_object *object, const struct gf_stall_mean *stall)
{
    struct json_object *parts = gf_json_object(), *untested = gf_json_array();
    for (enum gf_stall_id kind = 0; stall->is_split && kind < GF_STALL_KIND_COUNT; kind++) {
        if (stall->tested & 1U << kind)
            gf_json_add_number(parts, gf_stall_kinds[kind].name, stall->parts[kind]);
        if (stall->untested & 1U << kind)
            json_object_array_add(untested, json_object_new_string(gf_stall_kinds[kind].name));
    }
    add_unless_empty(object, "parts", parts);
    add_unless_empty(object, "untested", untested);
    gf_json_add_flag(object, "lower_bound", stall->untested);
}

struct json_object *gf_report_stall_json(const struct gf_stall_mean *stall, double span_ns)
{
    struct json_object *object = gf_json_object();
    gf_json_add_number(object, "ratio", stall->ratio);
    gf_json_add_ns(object, "ns", stall->ratio * span_ns);
    gf_json_add_number(object, "error", stall->error);
    gf_json_add_text(object, "kind", stall->kind);
    gf_json_add_text(object, "source", stall->source);
    gf_report_add_stall_parts(object, stall);
    return object;
}

static void add_stalls(struct json_object *object, const struct gf_stalls *stalls, double span_ns)
{
    struct json_object *all = gf_json_array();
    for (size_t i = 0; i < stalls->count; i++) {
        struct json_object *stall = gf_report_stall_json(&stalls->of[i], span_ns);
        gf_json_add_integer(stall, "samples", stalls->of[i].samples);
        json_object_array_add(all, stall);
    }
    add_unless_empty(object, "stalls", all);
}

static void add_stack(struct json_object *object, const char *key, const struct gf_report *report,
                      const struct gf_section *section, uint32_t site)
{
    add_unless_empty(object, key,
                     gf_sites_resolve(report->sites, gf_run_site(section->context->run, site)));
}

static struct json_object *slow_frames_json(const struct gf_report *report,
                                            const struct gf_section *section)
{
    const struct gf_run *run = section->context->run;
    struct json_object *array = gf_json_array();
    for (size_t i = 0; i < section->frames.slowest_count; i++) {
        const struct gf_slow_frame *slow = &section->frames.slowest[i];
        struct json_object *object = gf_json_object();
        gf_json_add_integer(object, "frame", slow->frame);
        gf_json_add_ns(object, "time_ns", slow->time_ns);
        gf_json_add_ns(object, "start_ns", slow->start_ns);
        gf_json_add_words(object, "started", gf_words_utc(run, slow->start_ns, true).text);
        gf_json_add_words(object, "when", gf_words_frame_start(run, slow->start_ns).text);
        gf_json_add_ns(object, "freeze_ns", slow->freeze_ns > 0 ? slow->freeze_ns : NAN);
        gf_json_add_text(object, "cause", slow->cause);
        gf_json_add_ns(object, "cause_ns", slow->cause ? slow->cause_ns : NAN);
        gf_json_add_words(object, "evidence", gf_words_slow_frame(report, section, slow).text);
        add_stack(object, "stack_before", report, section, slow->gap.site_before);
        add_stack(object, "stack_after", report, section, slow->gap.site_after);
        json_object_array_add(array, object);
    }
    return array;
}

struct json_object *gf_report_section_json(const struct gf_report *report,
                                           const struct gf_section *section)
{
    const struct gf_context *context = section->context;
    const struct gf_frames *frames = &section->frames;
    struct json_object *object = gf_report_placed_json(section);
    gf_json_add_words(object, "name", gf_name_of_section(report->naming, section).text);
    copy_keys(
        object, context->json,
        (const char *const[]){"api", "winsys", "renderer", "gl_version", "gpu", "backends", NULL});
    gf_json_add_integer(object, "frames", frames->count);
    gf_json_add_integer(object, "draw_frames", frames->by_detail[GF_DETAIL_DRAW]);
    gf_json_add_integer(object, "pass_frames", frames->by_detail[GF_DETAIL_PASS]);
    gf_scenes_add_json(object, section);
    gf_json_add_integer(object, "own_hitches", frames->own_count ? frames->own_count : GF_ABSENT);
    gf_json_add_integer(object, "opening_frames",
                        section->opening_frames ? section->opening_frames : GF_ABSENT);
    gf_json_add_flag(object, "disturbed", frames->is_disturbed);
    gf_json_add_ns(object, "median_ns", frames->median_ns);
    gf_json_add_ns(object, "p95_ns", frames->p95_ns);
    gf_json_add_ns(object, "p99_ns", frames->p99_ns);
    gf_json_add_ns(object, "gpu_ns", section->gpu_ns);
    for (size_t part = 0; part < GF_PART_COUNT; part++)
        gf_json_add_number(object, gf_parts[part].key, round(gf_series_mean(&frames->parts[part])));
    gf_json_add_ns(object, "floor_ns", section->floor_ns > 0 ? section->floor_ns : NAN);
    gf_json_add_number(object, "overhead", frames->overhead_ns / frames->wall_ns);
    gf_json_add_text(object, "bound", frames->bound);
    gf_json_add_words(object, "evidence", gf_words_frame_bound(section).text);

    const struct gf_tally *tally = gf_section_frame_tally(section);
    struct json_object *counters = gf_json_object();
    for (size_t i = 0; i < context->counter_count; i++)
        gf_json_add_number(counters, context->counters[i].name,
                           gf_section_frame_counter(section, i));
    add_unless_empty(object, "counters", counters);
    gf_metrics_add_section_json(object, report, section);
    add_stalls(object, &tally->stalls, section->gpu_ns);
    gf_json_add_integer(object, "slow_frames", frames->slow_count);
    gf_json_add(object, "slowest", slow_frames_json(report, section));
    return object;
}

static struct json_object *list_json(const struct gf_layout *layout, const void *items,
                                     size_t count)
{
    struct json_object *array = gf_json_array();
    for (size_t i = 0; i < count; i++) {
        struct json_object *item = gf_encode_part(layout, (const char *)items + i * layout->size);
        json_object_array_add(array, item ? item : gf_json_object());
    }
    return array;
}

void gf_report_add_site(struct json_object *object, const struct gf_report *report,
                        const struct gf_section *section, uint32_t site)
{
    if (!site)
        return;
    gf_json_add_integer(object, "site", site);
    add_unless_empty(object, "stack",
                     gf_sites_resolve(report->sites, gf_run_site(section->context->run, site)));
}

/* What all the group's rows have in common. */
static void add_identity(struct json_object *object, const struct gf_report *report,
                         const struct gf_row *row)
{
    enum gf_grouping by = report->options->by;
    bool is_draw = by == GF_BY_DRAW;
    if (is_draw) {
        gf_json_add(object, "id", gf_json_id(row->id));
        gf_json_add_words(object, "title", gf_name_of_draw(report->naming, row).text);
        gf_json_add_integer(object, "index", row->index.value);
        gf_json_add_text(object, "call", row->call);
        gf_json_add_integer(object, "vertices", row->vertices);
        gf_json_add_integer(object, "instances", row->instances);
    }
    if (is_draw || (by == GF_BY_PROGRAM && row->kind == GF_ROW_DRAW)) {
        gf_json_add_hex(object, "program", row->program, 16);
        gf_json_add_text(object, "program_label",
                         gf_profile_program_label(report->profile, row->program));
    }
    if (is_draw || by == GF_BY_PASS)
        gf_json_add_integer(object, "pass", row->pass.value);
    if (is_draw || by == GF_BY_LABEL)
        gf_json_add_text(object, "label", row->label);
    if (is_draw || by == GF_BY_SITE)
        gf_report_add_site(object, report, row->section, row->site);
}

static void add_draw_figures(struct json_object *object, const struct gf_row *row)
{
    gf_json_add_integer(object, "samples", row->tally.gpu_ns.count);
    gf_json_add_ns(object, "measured_ns", gf_series_mean(&row->tally.gpu_ns));
    gf_json_add_flag(object, "in_floor", row->in_floor);
    gf_json_add_number(object, "geometry_ratio", row->geometry_ratio);
    gf_json_add_words(object, "evidence", gf_words_evidence(row).text);
    add_stalls(object, &row->tally.stalls, row->frame_ns);
    add_unless_empty(object, "textures",
                     list_json(gf_texture_layout, row->textures, row->texture_count));
    add_unless_empty(object, "buffers",
                     list_json(gf_buffer_layout, row->buffers, row->buffer_count));
    if (row->tally.stalls.skipped && !row->tally.stalls.count)
        gf_json_add_text(gf_json_add(object, "memory_stall", gf_json_object()), "skipped",
                         row->tally.stalls.skipped);
}

static void add_pass(struct json_object *object, const struct gf_pass *pass)
{
    gf_json_add_integer(object, "pass", pass->number);
    add_unless_empty(object, "target", gf_encode_part(gf_target_layout, &pass->target));
}

struct json_object *gf_report_group_json(const struct gf_report *report,
                                         const struct gf_group *group)
{
    enum gf_grouping by = report->options->by;
    const struct gf_row *row = group->row_count ? group->rows[0] : NULL;
    bool is_remainder = row && row->kind >= GF_ROW_UNMEASURED;
    bool is_draw = row && by == GF_BY_DRAW && !is_remainder;
    struct json_object *object = gf_report_placed_json(group->section);
    gf_json_add_text(object, "kind",
                     is_draw || is_remainder ? row_kinds[row->kind] : gf_grouping_names[by]);
    gf_json_add_words(object, "name", gf_words_name(report, group).text);
    gf_json_add_number(object, "share", group->share);
    gf_json_add_ns(object, "gpu_ns", group->frame_ns);
    gf_json_add_number(object, "per_frame", group->presence);
    gf_json_add_text(object, "bound", group->bound);
    if (group->stall.kind) {
        struct json_object *stall =
            gf_report_stall_json(&group->stall, gf_group_stall_span_ns(group));
        gf_json_add_number(stall, "coverage", is_draw ? NAN : group->stall_coverage);
        gf_json_add(object, "memory_stall", stall);
    }
    if (row && !is_remainder)
        add_identity(object, report, row);
    if (is_draw)
        add_draw_figures(object, row);
    if (group->pass)
        add_pass(object, group->pass);

    const struct gf_context *context = group->section->context;
    struct json_object *counters = gf_json_object();
    for (size_t i = 0; i < context->counter_count; i++)
        gf_json_add_number(counters, context->counters[i].name, gf_group_counter(group, i));
    add_unless_empty(object, "counters", counters);
    gf_metrics_add_group_json(object, report, group);
    return object;
}

struct json_object *gf_report_finding_json(const struct gf_report *report,
                                           const struct gf_finding *finding)
{
    struct json_object *object = gf_report_placed_json(finding->section), *ids = gf_json_array();
    gf_json_add_text(object, "kind", finding->rule->kind);
    gf_json_add_text(object, "title", gf_words_finding_title(report, finding).text);
    for (size_t i = 0; i < finding->id_count; i++)
        json_object_array_add(ids, gf_json_id(finding->ids[i]));
    add_unless_empty(object, "ids", ids);
    gf_report_add_site(object, report, finding->section, finding->site);
    if (finding->cost_ns > 0) {
        gf_json_add_ns(object, "cost_ns", finding->cost_ns);
        gf_json_add_text(object, "basis", finding->is_estimate ? "estimated" : "measured");
    }
    gf_json_add_number(object, "bytes", finding->bytes > 0 ? round(finding->bytes) : NAN);
    gf_json_add_number(object, "per_frame", finding->per_frame > 0 ? finding->per_frame : NAN);
    gf_json_add_words(object, "evidence", finding->evidence.text);
    gf_json_add_words(object, "fix", finding->fix.text);
    gf_json_add_flag(object, "minor", finding->is_minor);
    gf_json_add_text(object, "what_if", finding->what_if);
    gf_json_add_number(object, "gain", finding->is_tried ? finding->gain : NAN);
    return object;
}

void gf_report_print_findings(FILE *out, const struct gf_report *report,
                              size_t (*print_item)(FILE *, size_t, struct json_object *))
{
    fputs(",\n\"findings\":[", out);
    for (size_t i = 0; i < report->findings.count; i++)
        print_item(out, i, gf_report_finding_json(report, &report->findings.of[i]));
    fputc(']', out);
}

static struct json_object *run_json(const struct gf_run *run)
{
    struct json_object *object = gf_json_object();
    gf_json_add_integer(object, "run", run->serial);
    copy_keys(
        object, run->json,
        (const char *const[]){"version", "pid", "command", "started", "settings", "system", NULL});
    gf_json_add(object, "ended", json_object_new_boolean(run->has_ended));
    gf_json_add_integer(object, "dropped", run->dropped);
    return object;
}

static void print(FILE *out, const struct gf_report *report)
{
    const struct gf_profile *profile = report->profile;
    fprintf(out, "{\"by\":\"%s\",\"dropped\":%lld,\"damaged_lines\":%lld,\n",
            gf_grouping_names[report->options->by], (long long)profile->dropped,
            (long long)profile->damage.lines);
    gf_notes_print_json(out, &report->notes);
    gf_report_print_findings(out, report, gf_json_print_item);
    for (size_t i = 0; i < report->gains.count; i++) {
        fputs(i ? "" : ",\n\"gains\":[", out);
        gf_json_print_item(out, i, gf_gain_json(report, &report->gains.of[i]));
    }
    fputs(report->gains.count ? "],\n\"runs\":[" : ",\n\"runs\":[", out);
    for (const struct gf_run *run = profile->runs; run; run = run->next)
        gf_json_print_item(out, run->serial - 1, run_json(run));
    fputs("],\n\"contexts\":[", out);
    for (size_t i = 0; i < profile->section_count; i++)
        gf_json_print_item(out, i, gf_report_section_json(report, profile->sections[i]));
    fputs("],\n\"rows\":[", out);
    const struct gf_group **ranking = gf_report_ranking(report);
    for (size_t i = 0; ranking[i]; i++)
        gf_json_print_item(out, i, gf_report_group_json(report, ranking[i]));
    free(ranking);
    fputs("]}\n", out);
}

const struct gf_report_format gf_json_format = {"json", print};
