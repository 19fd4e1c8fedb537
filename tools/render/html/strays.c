/*
 * Draws of the timelines that no row of the ranking stands for, whatever their ids say: those of an
 * opening that was left out, and those that another place in the program makes.
 */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"
#include "tools/render/report/words.h"

#define MAX_STRAYS 2000

struct gf_stray {
    const struct gf_work_record *first;
    const struct gf_stall *stall; /* The latest that it had, or NULL */
    int64_t samples;
};

static bool is_in_opening(const struct gf_section *section, const struct gf_work_record *work)
{
    return section->opening_frames && work->frame <= section->opening_last;
}

static bool is_stray(const struct gf_section *section, const struct gf_work_record *work)
{
    struct gf_row *const *row =
        gf_map_find(&section->rows_by_id, (uint64_t)work->is_op << 32 | work->id);
    return is_in_opening(section, work) || (row && work->site && work->site != (*row)->site);
}

static void take_stall(struct gf_stray *stray, const struct gf_work_record *work)
{
    const struct gf_stall *stall = &work->measures.memory_stall;
    if (!stall->kind)
        return;
    bool is_pooled = gf_backend_is(stall->source, GF_BACKEND_REPEATS);
    stray->stall = stall;
    stray->samples = is_pooled ? stray->samples + gf_work_has_trial(work) : 1;
}

void gf_strays_mark(struct gf_strays *strays, const struct gf_work_record *work,
                    struct json_object *span)
{
    if (work->count > 1 || !is_stray(strays->section, work))
        return;
    uint64_t key = gf_hash_number(GF_HASH_SEED, (uint64_t)work->site << 32 | work->id);
    key = gf_hash_number(key, 2 * is_in_opening(strays->section, work) + work->is_op);
    size_t *number = gf_map_insert_within(&strays->numbers, key, MAX_STRAYS);
    if (number && !*number) {
        *GF_APPEND(strays->of, strays->count) = (struct gf_stray){work};
        *number = strays->count;
    }
    if (number)
        take_stall(&strays->of[*number - 1], work);
    gf_json_add_integer(span, "stray", number ? (int64_t)*number - 1 : MAX_STRAYS);
}

static void add_stall(struct json_object *object, const struct gf_stray *stray)
{
    const struct gf_stall *stall = stray->stall;
    struct json_object *json = gf_json_add(object, "memory_stall", gf_json_object());
    gf_json_add_number(json, "ratio", stall->ratio);
    gf_json_add_number(json, "error", stall->error >= 0 ? stall->error : NAN);
    gf_json_add_text(json, "kind", stall->kind);
    gf_json_add_text(json, "source", stall->source);
    gf_json_add_integer(json, "samples", stray->samples);
    gf_json_add_flag(json, "lower_bound", stall->untested_count);
}

static struct json_object *stray_json(const struct gf_report *report,
                                      const struct gf_section *section,
                                      const struct gf_stray *stray)
{
    const struct gf_work_record *work = stray->first;
    struct gf_row row = {
        .section = section,
        .kind = work->is_op ? GF_ROW_OP : GF_ROW_DRAW,
        .id = work->id,
        .site = work->site,
        .program = work->program,
        .call = work->call,
        .label = work->label,
        .index = {work->index},
        .pass = {work->pass},
        .vertices = work->vertices,
        .instances = work->instances,
    };
    struct json_object *object = gf_json_object();
    gf_json_add_text(object, "kind", work->is_op ? "op" : "draw");
    gf_json_add_words(object, "name", gf_words_named_draw(report, &row).text);
    gf_json_add_text(object, "stray", is_in_opening(section, work) ? "opening" : "site");
    gf_json_add_hex(object, "id", work->id, 8);
    gf_json_add_integer(object, "index", work->index);
    gf_json_add_integer(object, "pass", work->pass);
    gf_json_add_text(object, "call", work->call);
    gf_json_add_text(object, "label", work->label);
    gf_json_add_hex(object, "program", work->program, 16);
    if (work->site) {
        const struct gf_site_record *site = gf_run_site(section->context->run, work->site);
        gf_json_add_integer(object, "site", work->site);
        gf_json_add(object, "stack", gf_sites_resolve(report->sites, site));
    }
    if (stray->stall)
        add_stall(object, stray);
    return object;
}

void gf_strays_print(FILE *out, const struct gf_report *report, struct gf_strays *strays,
                     struct gf_map *printed_sites)
{
    fputs("\"strays\":[", out);
    for (size_t i = 0; i < strays->count; i++) {
        struct json_object *row = stray_json(report, strays->section, &strays->of[i]);
        gf_data_print_item(out, i, gf_row_json_spare_stack(row, printed_sites));
    }
    fputc(']', out);
    free(strays->of);
    gf_map_clear(&strays->numbers);
}
