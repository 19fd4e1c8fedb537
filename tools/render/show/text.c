#include "tools/render/show/text.h"

#include "tools/analysis/report/culprits.h"
#include "tools/render/report/words.h"
#include "tools/render/show/marked.h"

#define INDENT 10
#define PICTURE_ROWS 10
#define LISTED_OBJECTS 6
#define LISTED_UNIFORMS 12

static void print_field(FILE *out, const char *name, struct gf_phrase words)
{
    gf_text_print_wrapped(out, gf_brief("%-*s", INDENT, name).text, words.text);
}

static struct gf_phrase time_of(const struct gf_row *row)
{
    struct gf_phrase phrase =
        gf_phrase("%s a frame, %s of the GPU's time, from %" PRId64 " sample%s",
                  gf_text_ns(row->frame_ns).text, gf_text_percent(row->share).text,
                  row->tally.gpu_ns.count, gf_text_plural((double)row->tally.gpu_ns.count));
    if (row->in_floor)
        gf_phrase_add(&phrase, "; ", "too cheap to rank");
    if (row->bound)
        gf_phrase_add(&phrase, "; ", "bound by %s", row->bound);
    return phrase;
}

static struct gf_phrase stall_of(const struct gf_group *group)
{
    const struct gf_stall_mean *stall = &group->stall;
    struct gf_phrase phrase = {0};
    if (!stall->kind)
        return phrase;
    gf_phrase_add(&phrase, "", "%s%s of its time", gf_stall_is_rough(stall) ? "roughly " : "",
                  gf_text_at_least(stall->ratio, stall->untested).text);
    for (enum gf_stall_id kind = 0; stall->is_split && kind < GF_STALL_KIND_COUNT; kind++) {
        if (stall->tested & 1U << kind)
            gf_phrase_add(&phrase, ", ", "%s %s", gf_stall_kinds[kind].name,
                          gf_text_percent(stall->parts[kind]).text);
    }
    gf_phrase_add(&phrase, " ", "(%s)", stall->source);
    return phrase;
}

static struct gf_phrase counters_of(const struct gf_row *row)
{
    const struct gf_context *context = row->section->context;
    struct gf_phrase phrase = {0};
    for (size_t i = 0, listed = 0; i < context->counter_count && listed < LISTED_OBJECTS; i++) {
        double mean = gf_counters_mean_at(&row->tally.counters, i);
        if (isnan(mean))
            continue;
        gf_phrase_add(&phrase, ", ", "%s %s", gf_text_count(mean).text, context->counters[i].name);
        listed++;
    }
    return phrase;
}

static struct gf_phrase state_of(const struct gf_draw_state *state)
{
    const struct {
        bool is_on;
        const char *words;
    } switches[] = {
        {state->blend, "blending"},
        {state->depth_test, "depth test"},
        {state->depth_write, "depth write"},
        {state->cull, "culling"},
        {state->masked, "a colour channel masked"},
    };
    struct gf_phrase phrase = gf_phrase("%s", state->primitive ? state->primitive : "");
    for (size_t i = 0; i < GF_COUNT(switches); i++) {
        if (switches[i].is_on)
            gf_phrase_add(&phrase, ", ", "%s", switches[i].words);
    }
    if (state->viewport_pixels > 0)
        gf_phrase_add(&phrase, ", ", "a viewport of %s pixels",
                      gf_text_count((double)state->viewport_pixels).text);
    return phrase;
}

static struct gf_phrase texture_words(const struct gf_texture_info *texture)
{
    struct gf_phrase phrase = {0};
    gf_phrase_add_texture(&phrase, "", texture);
    if (texture->levels > 1)
        gf_phrase_add(&phrase, ", ", "%d levels", texture->levels);
    if (texture->anisotropy)
        gf_phrase_add(&phrase, ", ", "%dx anisotropy", texture->anisotropy);
    if (texture->target)
        gf_phrase_add(&phrase, " ", "(%s)", texture->target);
    return phrase;
}

static void print_inputs(FILE *out, const struct gf_row *row)
{
    struct gf_phrase buffers = {0};
    for (size_t i = 0; i < GF_MIN(row->texture_count, LISTED_OBJECTS); i++)
        print_field(out, i ? "" : "Textures", texture_words(&row->textures[i]));
    if (row->texture_count > LISTED_OBJECTS)
        print_field(out, "", gf_phrase("and %zu more", row->texture_count - LISTED_OBJECTS));
    for (size_t i = 0; i < row->buffer_count; i++) {
        const struct gf_buffer_info *buffer = &row->buffers[i];
        gf_phrase_add(&buffers, "; ", "%s %s", buffer->use ? buffer->use : "buffer",
                      gf_text_bytes(gf_or_nan(buffer->bytes)).text);
        if (buffer->stride)
            gf_phrase_add(&buffers, ", ", "stride %d", buffer->stride);
    }
    print_field(out, "Buffers", buffers);
}

static struct gf_phrase shaders_of(const struct gf_report *report, uint64_t program)
{
    const struct gf_program_clues *clues = gf_clues_of_program(report->options->clues, program);
    const char *label = gf_profile_program_label(report->profile, program);
    struct gf_phrase phrase = {0};
    if (program)
        gf_phrase_add(&phrase, "", "%016" PRIx64, program);
    if (label || (clues && clues->title))
        gf_phrase_add(&phrase, " ", "%s", label ? label : clues->title);
    for (size_t i = 0; clues && i < GF_MIN(clues->name_count, LISTED_UNIFORMS); i++) {
        const char *opening = i == clues->sampler_count ? "; uniforms " : "; samplers ";
        gf_phrase_add(&phrase, i && i != clues->sampler_count ? ", " : opening, "%s",
                      clues->names[i]);
    }
    if (clues && clues->name_count > LISTED_UNIFORMS)
        gf_phrase_add(&phrase, " ", "and more");
    return phrase;
}

static bool concerns(const struct gf_finding *finding, const struct gf_row *row)
{
    for (size_t i = 0; finding->section == row->section && i < finding->id_count; i++) {
        if (finding->ids[i] == row->id)
            return true;
    }
    return false;
}

/* A finding's figures are those of its first draw, and its cost that of all. */
static void print_findings(FILE *out, const struct gf_report *report, const struct gf_row *row)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct gf_finding *finding = &report->findings.of[i];
        if (!concerns(finding, row))
            continue;
        struct gf_phrase site =
            gf_words_site(report, row->section, finding->site, GF_SITE_IN_BRIEF);
        print_field(out, "Finding",
                    gf_phrase("%s %s", gf_words_finding_title(report, finding).text,
                              finding->evidence.text));
        print_field(out, "Fix",
                    gf_phrase("%s%s%s", finding->fix.text, *site.text ? " At " : "", site.text));
    }
}

const char *gf_show_explain_no_place(const struct gf_places *places)
{
    return places->has_pictures ? "it was not among the heavy draws of a frame with pictures"
                                : "the log has no pictures; record with 'gpuframe run --pictures'";
}

static struct gf_phrase place_words(const struct gf_place *place)
{
    const struct gf_picture_record *footprint = &place->footprint;
    const int64_t *box = place->box;
    if (!footprint->box_count)
        return gf_phrase("no pixel passed its tests in frame %" PRId64, footprint->frame);
    struct gf_phrase phrase =
        gf_phrase("%.*f%% of %s in frame %" PRId64 ", within %" PRId64 "x%" PRId64 " at %" PRId64
                  ",%" PRId64 " from the lower left",
                  footprint->coverage < 0.1, 100 * footprint->coverage,
                  footprint->pass == GF_ABSENT ? "the screen" : "its target", footprint->frame,
                  box[2], box[3], box[0], box[1]);
    if (footprint->layers >= 1.05)
        gf_phrase_add(&phrase, "; ", "each pixel drawn %.1f times", footprint->layers);
    if (footprint->unoccluded)
        gf_phrase_add(&phrase, "; ", "this includes what earlier draws hid");
    return phrase;
}

static void print_place(FILE *out, const struct gf_places *places, const struct gf_row *row,
                        bool has_colour)
{
    const struct gf_place *place = gf_places_find(places, row->section->context);
    struct gf_marked marked = {0};
    const char *problem = place ? gf_marked_init(&marked, place) : gf_show_explain_no_place(places);
    bool has_figures = place && place->footprint.coverage >= 0;
    print_field(out, "Covers",
                has_figures
                    ? place_words(place)
                    : gf_phrase("not known: %s", problem ? problem : "the log does not say"));
    if (!problem && place->footprint.box_count)
        gf_marked_print(out, &marked, INDENT, PICTURE_ROWS, has_colour);
    gf_marked_finish(&marked);
}

void gf_show_print(FILE *out, const struct gf_report *report, const struct gf_group *group,
                   const struct gf_places *places, bool has_colour)
{
    const struct gf_row *row = group->rows[0];
    const struct gf_pass *pass = gf_section_pass(row->section, row->pass.value);
    struct gf_phrase where = gf_words_named_section(report, row->section);
    if (pass)
        gf_phrase_add(&where, ", ", "%s", gf_words_pass(pass->number, &pass->target).text);
    print_field(out, gf_brief("%08" PRIx32, row->id).text, gf_words_named_draw(report, row));
    print_field(out, "In", where);
    print_field(out, "Time", time_of(row));
    print_field(out, "Stall", stall_of(group));
    print_field(out, "Why", gf_words_evidence(row));
    print_findings(out, report, row);
    print_field(out, "Counters", counters_of(row));
    print_field(out, "State", state_of(&row->state));
    print_inputs(out, row);
    print_field(out, "Shaders", shaders_of(report, row->program));
    print_field(out, "Stack", gf_words_site(report, row->section, row->site, GF_SITE_IN_FULL));
    if (row->kind == GF_ROW_DRAW && !gf_row_is_dispatch(row))
        print_place(out, places, row, has_colour);
}
