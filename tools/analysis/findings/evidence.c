#include "tools/analysis/findings/evidence.h"

/* Each takes a walk through all draws. */
#define MAX_EXAMINED_PASSES 256

void gf_finding_take_draw(struct gf_finding *finding, const struct gf_row *row)
{
    if (!finding->id_count)
        finding->site = row->site;
    if (finding->id_count < GF_FINDING_MAX_IDS)
        finding->ids[finding->id_count++] = row->id;
}

bool gf_findings_name_draw(const struct gf_inquiry *inquiry, const char *kind,
                           const struct gf_row *row)
{
    for (size_t i = 0; i < inquiry->findings->count; i++) {
        const struct gf_finding *finding = &inquiry->findings->of[i];
        bool is_kind = finding->section == row->section && strcmp(finding->rule->kind, kind) == 0;
        for (size_t id = 0; is_kind && id < finding->id_count; id++) {
            if (finding->ids[id] == row->id)
                return true;
        }
    }
    return false;
}

struct suspect {
    const struct gf_row *row; /* NULL once it is in a finding */
    double cost_ns;
};

static double cost_of(const void *suspect)
{
    return ((const struct suspect *)suspect)->cost_ns;
}

static bool share_a_place(const struct gf_row *a, const struct gf_row *b)
{
    return (a->site && a->site == b->site) || (a->program && a->program == b->program);
}

/* The first suspect, and the later ones that belong with it. */
static void add_group(const struct gf_inquiry *inquiry, const struct gf_draw_test *test,
                      struct suspect *suspects, size_t count)
{
    const struct gf_row *dearest = suspects->row;
    struct gf_finding finding = {0};
    size_t others = 0;
    for (struct suspect *each = suspects; each < suspects + count; each++) {
        if (!each->row ||
            !(each == suspects || test->is_one_cause || share_a_place(dearest, each->row)))
            continue;
        others += each != suspects;
        finding.cost_ns += each->cost_ns;
        gf_finding_take_draw(&finding, each->row);
        each->row = NULL;
    }
    test->describe(dearest, &finding);
    if (others)
        gf_phrase_add(&finding.evidence, "; ", "the same holds for %zu more draw%s", others,
                      gf_text_plural((double)others));
    gf_phrase_add(&finding.evidence, "", ".");
    gf_findings_add(inquiry, finding);
}

void gf_findings_add_draws(const struct gf_inquiry *inquiry, const struct gf_draw_test *test)
{
    struct suspect *suspects = NULL;
    size_t count = 0;
    if (inquiry->section->frames.count < GF_LEAST_SIGHTINGS)
        return;
    for (size_t i = 0; i < inquiry->section->row_count; i++) {
        const struct gf_row *row = inquiry->section->rows[i];
        double cost_ns = row->kind == GF_ROW_DRAW ? test->cost_ns(inquiry, row) : 0;
        if (cost_ns > 0)
            *GF_APPEND(suspects, count) = (struct suspect){row, cost_ns};
    }
    gf_rank(suspects, count, sizeof(*suspects), cost_of);
    for (size_t i = 0; i < count; i++) {
        if (suspects[i].row)
            add_group(inquiry, test, suspects + i, count - i);
    }
    free(suspects);
}

double gf_row_stall_part(const struct gf_row *row, enum gf_stall_id kind)
{
    const struct gf_stall_mean *stall = gf_row_memory_stall(row);
    if (!row->is_stalled || gf_stall_id_named(stall->kind) != kind)
        return 0;
    return stall->tested & 1U << kind ? stall->parts[kind] : stall->ratio;
}

double gf_row_count(const struct gf_row *row, const char *counter)
{
    return gf_counters_mean(&row->tally.counters, row->section->context, counter);
}

/* Some drivers count fragments before the depth test, and in whole blocks. */
double gf_row_shaded_pixels(const struct gf_row *row)
{
    double fragments = gf_row_count(row, "fragments");
    if (row->pixels > 0)
        return fmin((double)row->pixels, fragments);
    bool has_few_edges = row->vertices > 0 && fragments > 256.0 * (double)row->vertices;
    return row->state.primitive && !row->state.depth_test && has_few_edges ? fragments : NAN;
}

double gf_pass_pixels(const struct gf_pass *pass)
{
    bool is_known = pass && pass->target.width > 0 && pass->target.height > 0;
    return is_known ? (double)pass->target.width * (double)pass->target.height : NAN;
}

struct gf_phrase gf_pass_target_words(const struct gf_pass *pass)
{
    const struct gf_target_info *target = &pass->target;
    struct gf_brief size = gf_brief("%" PRId64 "x%" PRId64, target->width, target->height);
    return target->framebuffer
               ? gf_phrase("framebuffer %" PRId64 " (%s)", target->framebuffer, size.text)
               : gf_phrase("the %s window", size.text);
}

struct gf_phrase gf_habit_words(const struct gf_habit *habit, double per_frame)
{
    const struct gf_event *event = &habit->latest;
    struct gf_phrase words = gf_phrase("%s", event->call ? event->call : "A GL call");
    if (event->object && event->kind != GF_EVENT_READBACK)
        gf_phrase_add(&words, " ", "on %s %" PRIu32,
                      strstr(words.text, "Buffer") ? "buffer" : "texture", event->object);
    if (per_frame >= 1.5)
        gf_phrase_add(&words, ", ", "%.0f times a frame,", per_frame);
    return words;
}

void gf_for_each_habit(const struct gf_inquiry *inquiry,
                       void (*examine)(const struct gf_inquiry *, const struct gf_habit *))
{
    const struct gf_habit *habit;
    for (size_t cursor = 0; (habit = gf_map_next(&inquiry->section->habits.by_place, &cursor));)
        examine(inquiry, habit);
}

bool gf_pass_is_usual(const struct gf_section *section, const struct gf_pass *pass)
{
    return 2 * pass->draw_occurrences > section->draw_frames;
}

void gf_for_each_pass(const struct gf_inquiry *inquiry,
                      void (*examine)(const struct gf_inquiry *, const struct gf_pass *))
{
    const struct gf_pass *pass;
    for (int64_t number = 0;
         number < MAX_EXAMINED_PASSES && (pass = gf_section_pass(inquiry->section, number));
         number++) {
        if (gf_pass_is_usual(inquiry->section, pass))
            examine(inquiry, pass);
    }
}
