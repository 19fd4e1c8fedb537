/* The findings, with what the page needs to tell whether one holds in a range of frames. */
#include "tools/render/html/data.h"
#include "tools/render/html/sections.h"
#include "tools/render/report/words.h"

#define MAX_PLACES 4096
/* Past this the last stretch grows, so a finding may be shown too often, but is never hidden. */
#define MAX_STRETCHES 256
/* A context's compiles are one finding, wherever they are made. */
#define COMPILES UINT32_MAX

/* The frames in which a call site did something: stretches that no look without it breaks. */
struct place {
    struct stretch {
        int64_t first, last;
    } * stretches;
    size_t count;
    int64_t last_look;
};

/* How many of a context's frames could have shown an event, or a batch of small draws. */
struct looks {
    int64_t watched, drawn;
};

static uint64_t key_of(uint32_t run, uint32_t context, uint32_t site)
{
    return gf_hash_number(gf_hash_number(GF_HASH_SEED, (uint64_t)run << 32 | context), site);
}

void gf_sightings_init(struct gf_sightings *sightings)
{
    *sightings = (struct gf_sightings){GF_MAP_OF(struct place), GF_MAP_OF(struct looks)};
}

void gf_sightings_finish(struct gf_sightings *sightings)
{
    size_t cursor = 0;
    for (struct place *place; (place = gf_map_next(&sightings->places, &cursor));)
        free(place->stretches);
    gf_map_clear(&sightings->places);
    gf_map_clear(&sightings->looks);
}

static void sight(struct gf_sightings *sightings, const struct gf_line *line, uint32_t site,
                  int64_t look)
{
    uint64_t key = key_of(line->run_serial, line->context_serial, site);
    struct place *place = site ? gf_map_insert_within(&sightings->places, key, MAX_PLACES) : NULL;
    if (!place)
        return;
    if (!place->count || (look - 1 > place->last_look && place->count < MAX_STRETCHES))
        GF_APPEND(place->stretches, place->count)->first = line->frame_number;
    place->stretches[place->count - 1].last = line->frame_number;
    place->last_look = look;
}

void gf_sightings_add(struct gf_sightings *sightings, const struct gf_line *line)
{
    if (line->type != GF_LINE_FRAME && line->type != GF_LINE_PASS)
        return;
    uint64_t key = key_of(line->run_serial, line->context_serial, 0);
    struct looks *looks = gf_map_insert_within(&sightings->looks, key, MAX_PLACES);
    if (!looks)
        return;
    if (line->type == GF_LINE_PASS) {
        sight(sightings, line, line->pass.batch.site, looks->drawn);
        return;
    }
    const struct gf_frame_record *frame = &line->frame.record;
    for (size_t i = 0; i < frame->event_count; i++) {
        if (frame->events[i].kind == GF_EVENT_COMPILE)
            sight(sightings, line, COMPILES, GF_MAX(frame->frame, 0));
        else
            sight(sightings, line, frame->events[i].site, looks->watched);
    }
    looks->watched += frame->watched;
    looks->drawn += frame->detail == GF_DETAIL_DRAW;
}

static void add_stretches(struct json_object *object, const struct gf_sightings *sightings,
                          const struct gf_finding *finding)
{
    const struct gf_context *context = finding->section->context;
    uint32_t site = strcmp(finding->rule->kind, "compile") == 0 ? COMPILES : finding->site;
    const struct place *place =
        gf_map_find(&sightings->places, key_of(context->run->serial, context->serial, site));
    if (!place || finding->id_count)
        return;
    struct json_object *array = gf_json_add(object, "seen", gf_json_array());
    for (size_t i = 0; i < place->count; i++) {
        struct json_object *stretch = gf_json_object();
        gf_json_add_integer(stretch, "first", place->stretches[i].first);
        gf_json_add_integer(stretch, "last", place->stretches[i].last);
        json_object_array_add(array, stretch);
    }
}

static struct json_object *finding_json(const struct gf_report *report,
                                        const struct gf_sightings *sightings,
                                        const struct gf_finding *finding)
{
    struct json_object *object = gf_report_finding_json(report, finding);
    struct gf_finding costless = *finding;
    costless.cost_ns = 0;
    if (finding->id_count && finding->cost_ns > 0)
        gf_json_add_text(object, "costless_title", gf_words_finding_title(report, &costless).text);
    add_stretches(object, sightings, finding);
    return object;
}

/* What costs little over the whole run may be dear in a part of it. */
static void print_cheap_findings(FILE *out, const struct gf_report *report,
                                 const struct gf_sightings *sightings)
{
    struct gf_findings all = gf_findings_gather(report->profile, &report->options->metrics);
    /* A measured gain has put some of them in the report already. */
    struct gf_gains gains = gf_gains_of_blocks(report->profile);
    gf_gains_meet_findings(&gains, &all);
    free(gains.of);
    for (size_t i = 0, printed = 0; i < all.count; i++) {
        if (all.of[i].is_minor && all.of[i].cost_ns > 0 && all.of[i].id_count)
            gf_data_print_item(out, printed++, finding_json(report, sightings, &all.of[i]));
    }
    free(all.of);
}

void gf_findings_print_for_page(FILE *out, const struct gf_report *report,
                                const struct gf_sightings *sightings)
{
    fputs("\"findings\":[", out);
    for (size_t i = 0; i < report->findings.count; i++)
        gf_data_print_item(out, i, finding_json(report, sightings, &report->findings.of[i]));
    fputs("],\n\"cheap_findings\":[", out);
    if (!report->options->all_findings)
        print_cheap_findings(out, report, sightings);
    fputc(']', out);
}
