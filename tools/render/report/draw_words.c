/* Words for draws and groups of them. */
#include "tools/analysis/report/culprits.h"
#include "tools/render/report/words.h"

#define BRIEF_NAMELESS_CALLS 3
/* A part of a stall is worth words from this size on. */
#define SIZEABLE_RATIO 0.1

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
        gf_phrase_add(phrase, ", ", "shaders %s", label);
    else
        gf_phrase_add(phrase, ", ", "shaders %08" PRIx64, program >> 32);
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

static struct gf_phrase with_size_and_program(struct gf_phrase phrase,
                                              const struct gf_profile *profile,
                                              const struct gf_row *row)
{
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

struct gf_phrase gf_words_draw(const struct gf_profile *profile, const struct gf_row *row)
{
    return with_size_and_program(gf_words_call(row), profile, row);
}

struct gf_phrase gf_words_named_draw(const struct gf_report *report, const struct gf_row *row)
{
    struct gf_phrase phrase = gf_name_of_draw(report->naming, row);
    if (!*phrase.text || row->label || gf_profile_program_label(report->profile, row->program))
        return gf_words_draw(report->profile, row);
    if (row->kind == GF_ROW_DRAW && row->index.value >= 0)
        gf_phrase_add(&phrase, " ", "#%" PRId64, row->index.value);
    gf_phrase_add(&phrase, ": ", "%s", row->call ? row->call : "draw");
    return with_size_and_program(phrase, report->profile, row);
}

static struct gf_phrase named_program(const struct gf_report *report, uint64_t program)
{
    struct gf_phrase phrase = {0};
    if (!gf_profile_program_label(report->profile, program))
        phrase = gf_clues_name_program(report->options->clues, program);
    add_program(&phrase, report->profile, program, false);
    return phrase;
}

struct gf_phrase gf_words_pass(int64_t number, const struct gf_target_info *target)
{
    struct gf_phrase phrase = gf_phrase("pass %" PRId64, number);
    if (target->framebuffer == 0)
        gf_phrase_add(&phrase, ": ", "window");
    else if (target->framebuffer > 0)
        gf_phrase_add(&phrase, ": ", "framebuffer %" PRId64, target->framebuffer);
    gf_phrase_add_target(&phrase, ", ", target);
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
        gf_phrase_add(&phrase, "", "other draws, so far timed only in batches");
    else if (row->kind == GF_ROW_POOLED)
        gf_phrase_add(&phrase, "", "draws past the number that can be told apart");
    else if (by == GF_BY_PASS && row->pass.value >= 0)
        gf_phrase_add(&phrase, "", "pass %" PRId64, row->pass.value);
    else if (by == GF_BY_DRAW)
        phrase = gf_words_named_draw(report, row);
    else if (by == GF_BY_PROGRAM && row->kind == GF_ROW_OP && row->call)
        gf_phrase_add(&phrase, "", "%s", row->call);
    else if (by == GF_BY_PROGRAM && row->program)
        phrase = named_program(report, row->program);
    else if (by == GF_BY_LABEL && row->label)
        gf_phrase_add(&phrase, "", "%s", row->label);
    else if (by == GF_BY_SITE)
        phrase = gf_words_site(report, row->section, row->site, GF_SITE_IN_FULL);
    return phrase.text[0] ? phrase : gf_phrase("(no %s)", gf_grouping_names[by]);
}

static void add_wait(struct gf_phrase *phrase, const struct gf_row *row,
                     const struct gf_stall_mean *wait)
{
    gf_phrase_add(phrase, "; ", "%s", gf_text_at_least(wait->ratio, wait->untested).text);
    if (wait->error >= 0.005)
        gf_phrase_add(phrase, " ", "(+-%.0f)", 100 * wait->error);
    gf_phrase_add_culprit(phrase, row, wait->kind);
}

/* Its two largest parts, and then what was not tested. */
static void add_parts(struct gf_phrase *phrase, const struct gf_row *row,
                      const struct gf_stall_mean *stall)
{
    enum gf_stall_id first = gf_stall_largest_part(stall, 0);
    enum gf_stall_id kinds[] = {first, gf_stall_largest_part(stall, 1U << first)};
    for (size_t i = 0; i < GF_COUNT(kinds); i++) {
        enum gf_stall_id kind = kinds[i];
        if (kind == GF_STALL_NONE || (i ? stall->parts[kind] : stall->ratio) < SIZEABLE_RATIO)
            break;
        struct gf_stall_mean part = {gf_stall_kinds[kind].name, .ratio = stall->parts[kind],
                                     .error = i ? NAN : stall->error,
                                     .untested = stall->untested & 1U << kind};
        add_wait(phrase, row, &part);
    }
    struct gf_phrase untested = {0};
    for (enum gf_stall_id kind = 0; kind < GF_STALL_KIND_COUNT; kind++) {
        if (stall->untested & 1U << kind)
            gf_phrase_add(&untested, " and ", "%s", gf_stall_kinds[kind].name);
    }
    if (untested.text[0])
        gf_phrase_add(phrase, "; ", "%s stalls not %stested", untested.text,
                      stall->untested & stall->tested ? "fully " : "");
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

/* The log calls a stall test a trial. */
static struct gf_phrase skip_reason(const char *logged)
{
    const char *word = strstr(logged, " trial");
    return word ? gf_phrase("%.*s stall test%s", (int)(word - logged), logged,
                            word + strlen(" trial"))
                : gf_phrase("%s", logged);
}

/* What is known of a draw that has no bound. */
static void add_open_question(struct gf_phrase *phrase, const struct gf_row *row)
{
    static const char *const counters[] = {"fragments", "primitives"};
    const struct gf_stalls *stalls = &row->tally.stalls;
    if (stalls->skipped && !gf_row_memory_stall(row)) {
        gf_phrase_add(phrase, "", "stalls not measured: %s", skip_reason(stalls->skipped).text);
        return;
    }
    if (row->kind != GF_ROW_DRAW || row->in_floor)
        return;
    const char *why =
        row->trials ? "its stall tests are inconclusive" : "not yet tested for stalls";
    if (stalls->count && stalls->of->is_split && stalls->of->samples == 1)
        why = "only one stall test so far";
    gf_phrase_add(phrase, "", "bottleneck unknown (%s)", why);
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
    const struct gf_stall_mean *stall = gf_row_memory_stall(row);
    bool has_parts = stall && (stall->untested || (stall->is_split && stall->tested));
    if (!row->bound) {
        add_open_question(&phrase, row);
    } else if (strcmp(row->bound, "memory") == 0) {
        if (!has_parts)
            add_wait(&phrase, row, stalls->of);
    } else if (strcmp(row->bound, "geometry") == 0) {
        gf_phrase_add(&phrase, "", "%s is vertex and triangle work",
                      gf_text_percent(row->geometry_ratio).text);
        add_unit_cost(&phrase, row, "primitives", row->geometry_ratio);
    } else {
        gf_phrase_add(&phrase, "", "%s is %s work", gf_text_percent(row->shading_ratio).text,
                      gf_row_is_dispatch(row) ? "shader" : "fragment");
        add_unit_cost(&phrase, row, "fragments", row->shading_ratio);
    }
    if (has_parts)
        add_parts(&phrase, row, stall);
    if (row->bound && !stall && stalls->skipped && row->section->context->splits_stalls)
        gf_phrase_add(&phrase, "; ", "stalls not measured: %s", skip_reason(stalls->skipped).text);
    for (size_t i = stall ? 1 : 0; i < stalls->count; i++)
        gf_phrase_add(&phrase, "; ", "%s stalls %s (%s)", stalls->of[i].kind,
                      gf_text_at_least(stalls->of[i].ratio, stalls->of[i].untested).text,
                      stalls->of[i].source);
    if (row->presence == 0)
        phrase =
            gf_phrase("seen once, in frame %" PRId64 ", where it took %s; no part of a usual frame",
                      row->last_frame, gf_text_ns(gf_series_mean(&row->tally.gpu_ns)).text);
    else if (row->trust == GF_TRUST_COLD)
        gf_phrase_add(&phrase, "; ", "timed only on first use, so a compile may be in it");
    else if (row->tally.gpu_ns.count == 1 && row->presence < 0.5 && row->section->draw_frames > 2)
        gf_phrase_add(&phrase, "; ", "seen once, maybe in a hitch");
    return phrase;
}
