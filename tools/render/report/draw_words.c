/* Words for draws and groups of them. */
#include <inttypes.h>
#include <math.h>

#include "tools/render/report/words.h"

#define BRIEF_NAMELESS_CALLS 3

/* A module is named once for calls that follow each other in it. */
static struct gf_phrase place_of(const struct json_object *call, const struct json_object *inner)
{
    const char *file = gf_json_text(call, "file"), *module = gf_json_text(call, "module");
    const char *inner_module = gf_json_text(inner, "file") ? NULL : gf_json_text(inner, "module");
    if (file && gf_json_integer(call, "line") > 0)
        return gf_phrase("%s:%" PRId64, basename(file), gf_json_integer(call, "line"));
    struct gf_phrase place = {0};
    if (!module || !inner_module || strcmp(module, inner_module) != 0)
        gf_phrase_add(&place, "", "%s", module ? basename(module) : "?");
    gf_phrase_add(&place, "", "+0x%" PRIx64, GF_MAX(gf_json_integer(call, "offset"), 0));
    return place;
}

struct gf_phrase gf_words_site(const struct gf_report *report, const struct gf_section *section,
                               uint32_t site, enum gf_site_words words)
{
    struct gf_phrase phrase = {0};
    struct json_object *calls =
        gf_sites_resolve(report->sites, gf_run_site(section->context->run, site));
    const struct json_object *inner = NULL;
    size_t nameless = 0, count = gf_json_length(calls);
    for (size_t i = 0; i < count; i++) {
        const struct json_object *call = json_object_array_get_idx(calls, i);
        const char *function = gf_json_text(call, "function");
        bool is_brief = words != GF_SITE_IN_FULL;
        if (function && is_brief && inner && !gf_json_text(call, "file"))
            gf_phrase_add(&phrase, " < ", "%s", function);
        else if (function)
            gf_phrase_add(&phrase, " < ", "%s (%s)", function, place_of(call, inner).text);
        else if (++nameless <= BRIEF_NAMELESS_CALLS || !is_brief)
            gf_phrase_add(&phrase, " < ", "%s", place_of(call, inner).text);
        else
            count = i + 1;
        inner = call;
    }
    json_object_put(calls);
    return words == GF_SITE_IF_NAMED && nameless == count ? (struct gf_phrase){0} : phrase;
}

static void add_program(struct gf_phrase *phrase, const struct gf_profile *profile,
                        uint64_t program, bool is_brief)
{
    const char *label = gf_profile_program_label(profile, program);
    if (!is_brief)
        gf_phrase_add(phrase, ", ", "%016" PRIx64 "%s%s", program, label ? " " : "",
                      label ? label : "");
    else if (label)
        gf_phrase_add(phrase, ", ", "prog %s", label);
    else
        gf_phrase_add(phrase, ", ", "prog %08" PRIx64, program >> 32);
}

struct gf_phrase gf_words_call(const struct gf_row *row)
{
    struct gf_phrase phrase = {0};
    if (row->kind == GF_ROW_DRAW && row->index.value >= 0)
        gf_phrase_add(&phrase, "", "#%" PRId64, row->index.value);
    if (row->label)
        gf_phrase_add(&phrase, " ", "%s:", row->label);
    gf_phrase_add(&phrase, " ", "%s", row->call ? row->call : "draw");
    return phrase;
}

struct gf_phrase gf_words_draw(const struct gf_profile *profile, const struct gf_row *row)
{
    struct gf_phrase phrase = gf_words_call(row);
    if (row->vertices >= 0)
        gf_phrase_add(&phrase, ", ", "%s verts", gf_text_count((double)row->vertices).text);
    if (row->instances > 1)
        gf_phrase_add(&phrase, " ", "x %" PRId64, row->instances);
    if (row->program)
        add_program(&phrase, profile, row->program, true);
    else if (row->kind == GF_ROW_OP && row->pass.value >= 0)
        gf_phrase_add(&phrase, " ", "in pass %" PRId64, row->pass.value);
    return phrase;
}

struct gf_phrase gf_words_pass(int64_t number, const struct gf_target_info *target)
{
    struct gf_phrase phrase = gf_phrase("pass %" PRId64, number);
    if (target->framebuffer == 0)
        gf_phrase_add(&phrase, ": ", "window");
    else if (target->framebuffer > 0)
        gf_phrase_add(&phrase, ": ", "framebuffer %" PRId64, target->framebuffer);
    if (target->width > 0 && target->height > 0)
        gf_phrase_add(&phrase, ", ", "%" PRId64 "x%" PRId64, target->width, target->height);
    if (target->format)
        gf_phrase_add(&phrase, " ", "%s", target->format);
    if (target->samples > 1)
        gf_phrase_add(&phrase, ", ", "%" PRId64 " samples", target->samples);
    return phrase;
}

struct gf_phrase gf_words_name(const struct gf_report *report, const struct gf_group *group)
{
    struct gf_phrase phrase = {0};
    enum gf_grouping by = report->options->by;
    if (group->pass)
        return gf_words_pass(group->pass->number, &group->pass->target);
    const struct gf_row *row = group->rows[0];
    if (row->kind == GF_ROW_UNMEASURED)
        gf_phrase_add(&phrase, "", "draws not yet measured alone");
    else if (row->kind == GF_ROW_POOLED)
        gf_phrase_add(&phrase, "", "draws past the number that can be told apart");
    else if (by == GF_BY_PASS && row->pass.value >= 0)
        gf_phrase_add(&phrase, "", "pass %" PRId64, row->pass.value);
    else if (by == GF_BY_DRAW)
        phrase = gf_words_draw(report->profile, row);
    else if (by == GF_BY_PROGRAM && row->kind == GF_ROW_OP && row->call)
        gf_phrase_add(&phrase, "", "%s", row->call);
    else if (by == GF_BY_PROGRAM && row->program)
        add_program(&phrase, report->profile, row->program, false);
    else if (by == GF_BY_LABEL && row->label)
        gf_phrase_add(&phrase, "", "%s", row->label);
    else if (by == GF_BY_SITE)
        phrase = gf_words_site(report, row->section, row->site, GF_SITE_IN_FULL);
    return phrase.text[0] ? phrase : gf_phrase("(no %s)", gf_grouping_names[by]);
}

static const char *without_prefix(const char *name)
{
    return strncmp(name, "GL_", 3) == 0 ? name + 3 : name;
}

static void add_textures(struct gf_phrase *phrase, const struct gf_row *row)
{
    const struct gf_texture_info *largest = row->textures;
    for (size_t i = 1; i < row->texture_count; i++)
        largest = row->textures[i].bytes > largest->bytes ? &row->textures[i] : largest;
    if (row->texture_count > 1)
        gf_phrase_add(phrase, ": ", "largest of %zu is %dx%d", row->texture_count, largest->width,
                      largest->height);
    else
        gf_phrase_add(phrase, ": ", "%dx%d", largest->width, largest->height);
    if (largest->depth > 1)
        gf_phrase_add(phrase, "", "x%d", largest->depth);
    if (largest->format)
        gf_phrase_add(phrase, " ", "%s", without_prefix(largest->format));
    if (largest->bytes >= 0)
        gf_phrase_add(phrase, ", ", "%s", gf_text_bytes((double)largest->bytes).text);
    if (largest->min_filter)
        gf_phrase_add(phrase, ", ", "%s", without_prefix(largest->min_filter));
    if (largest->levels == 1)
        gf_phrase_add(phrase, ", ", "no mipmaps");
}

static void add_memory_evidence(struct gf_phrase *phrase, const struct gf_row *row)
{
    const struct gf_stall_mean *stall = row->tally.stalls.of;
    const struct gf_stall_kind *kind = gf_stall_kind_named(stall->kind);
    gf_phrase_add(phrase, "", "%s", gf_text_percent(stall->ratio).text);
    if (stall->error >= 0.005)
        gf_phrase_add(phrase, " ", "(+-%.0f)", 100 * stall->error);
    if (kind)
        gf_phrase_add(phrase, " ", "%s", kind->evidence);
    else
        gf_phrase_add(phrase, " ", "is %s stalls", stall->kind);
    if (row->texture_count)
        add_textures(phrase, row);
}

/* "; 1.2 M fragments at 5.5 ns each", if they were counted. */
static void add_unit_cost(struct gf_phrase *phrase, const struct gf_row *row, const char *counter,
                          double ratio)
{
    double count = gf_counters_mean(&row->tally.counters, row->section->context, counter);
    double unit_ns = ratio * row->frame_ns / row->presence / count;
    if (!isfinite(unit_ns))
        return;
    gf_phrase_add(phrase, ": ", "%s %s", gf_text_count(count).text, counter);
    if (unit_ns < 10)
        gf_phrase_add(phrase, " ", "at %.1f ns each", unit_ns);
    else
        gf_phrase_add(phrase, " ", "at %s each", gf_text_ns(unit_ns).text);
}

/* What is known of a draw that has no bound. */
static void add_open_question(struct gf_phrase *phrase, const struct gf_row *row)
{
    static const char *const counters[] = {"fragments", "primitives"};
    const struct gf_stalls *stalls = &row->tally.stalls;
    if (stalls->skipped && !gf_row_memory_stall(row)) {
        gf_phrase_add(phrase, "", "stalls not measured: %s", stalls->skipped);
        return;
    }
    if (row->kind != GF_ROW_DRAW || row->in_floor)
        return;
    gf_phrase_add(phrase, "", "bound unknown (%s)",
                  row->trials ? "its trials do not settle it" : "no trial");
    const char *joint = ": ";
    for (size_t i = 0; i < GF_COUNT(counters); i++) {
        double count = gf_counters_mean(&row->tally.counters, row->section->context, counters[i]);
        if (isnan(count))
            continue;
        gf_phrase_add(phrase, joint, "%s %s", gf_text_count(round(count)).text, counters[i]);
        joint = ", ";
    }
}

struct gf_phrase gf_words_evidence(const struct gf_row *row)
{
    struct gf_phrase phrase = {0};
    const struct gf_stalls *stalls = &row->tally.stalls;
    if (!row->bound) {
        add_open_question(&phrase, row);
    } else if (strcmp(row->bound, "memory") == 0) {
        add_memory_evidence(&phrase, row);
    } else if (strcmp(row->bound, "geometry") == 0) {
        gf_phrase_add(&phrase, "", "%s stays with no fragments",
                      gf_text_percent(row->geometry_ratio).text);
        add_unit_cost(&phrase, row, "primitives", row->geometry_ratio);
    } else {
        double ratio = 1 - row->geometry_ratio - stalls->of->ratio;
        gf_phrase_add(&phrase, "", "%s is fragment work", gf_text_percent(ratio).text);
        add_unit_cost(&phrase, row, "fragments", ratio);
    }
    for (size_t i = gf_row_memory_stall(row) ? 1 : 0; i < stalls->count; i++)
        gf_phrase_add(&phrase, "; ", "%s stalls %s (%s)", stalls->of[i].kind,
                      gf_text_percent(stalls->of[i].ratio).text, stalls->of[i].source);
    if (row->trust == GF_TRUST_COLD)
        gf_phrase_add(&phrase, "; ", "timed only on first use, so a compile may be in it");
    else if (row->tally.gpu_ns.count == 1 && row->presence < 0.5 && row->section->draw_frames > 2)
        gf_phrase_add(&phrase, "; ", "seen once, maybe in a hitch");
    return phrase;
}
