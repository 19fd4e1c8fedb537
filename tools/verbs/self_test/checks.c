#include "tools/verbs/self_test/checks.h"

#include "tools/analysis/metrics/metrics.h"
#include "util/median.h"

#define MOST_MISPLACED 0.10
#define MOST_STALL_ERROR 0.20
#define MOST_CLEAR_STALL 0.15
#define MOST_BYTES_ERROR 0.25
/* A draw with less of a stall than this is no test of finding one. */
#define LEAST_TRUE_STALL 0.25

#define READ_METRIC "external_read_bytes"
#define WRITE_METRIC "external_write_bytes"

static void judge(struct gf_check *check, bool passes, struct gf_phrase measured)
{
    check->verdict = passes ? GF_CHECK_PASS : GF_CHECK_FAIL;
    check->measured = measured;
}

static void skip(struct gf_check *check, const char *reason)
{
    check->verdict = GF_CHECK_SKIPPED;
    check->measured = gf_phrase("%s", reason);
}

static const struct gf_row *row_of(const struct gf_section *section, size_t subject)
{
    for (size_t i = 0; section && i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        const char *name = row->label ? strchr(row->label, '/') : NULL;
        if (row->kind == GF_ROW_DRAW && name && strcmp(name + 1, gf_subjects[subject].name) == 0)
            return row;
    }
    return NULL;
}

static double true_share(const struct gf_scene_plan *plan, size_t subject)
{
    double total_ns = 0;
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++)
        total_ns += plan->together_ns[i];
    return plan->together_ns[subject] / total_ns;
}

static void check_pixels(struct gf_check *check, const struct gf_evidence *evidence, size_t unused)
{
    int64_t changed = 0, frames = 0;
    (void)unused;
    for (size_t scene = 0; scene < GF_SCENE_COPY; scene++) {
        changed += evidence->plan->played[scene].changed_frames;
        frames += evidence->plan->played[scene].frames;
    }
    check->expected = gf_phrase("no frame changed");
    judge(check, frames > 0 && changed == 0,
          gf_phrase("%lld of %lld changed", (long long)changed, (long long)frames));
}

/* Half the summed differences in share, among the draws. */
static void check_shares(struct gf_check *check, const struct gf_evidence *evidence, size_t unused)
{
    double found_ns[GF_SUBJECT_COUNT], total_ns = 0, misplaced = 0;
    (void)unused;
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        const struct gf_row *row = row_of(evidence->sections[GF_SCENE_TOGETHER], i);
        found_ns[i] = row ? fmax(row->frame_ns, 0) : 0;
        total_ns += found_ns[i];
    }
    check->expected = gf_phrase("at most %s misplaced", gf_text_percent(MOST_MISPLACED).text);
    if (total_ns <= 0) {
        judge(check, false, gf_phrase("no draw has a time"));
        return;
    }
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++)
        misplaced += fabs(found_ns[i] / total_ns - true_share(evidence->plan, i)) / 2;
    judge(check, misplaced <= MOST_MISPLACED, gf_phrase("%.1f%% misplaced", 100 * misplaced));
}

static bool can_draw(struct gf_check *check, const struct gf_scene_plan *plan, size_t subject)
{
    if (!plan->can_draw[subject])
        skip(check, "the driver cannot draw it");
    return plan->can_draw[subject];
}

/* Returns NULL, and fails the check, if the draw has no figure. */
static const struct gf_stall_mean *stall_of(struct gf_check *check, const struct gf_row *row)
{
    const struct gf_stall_mean *stall = row ? gf_row_memory_stall(row) : NULL;
    const char *reason = row ? row->tally.stalls.skipped : "the draw is not in the log";
    if (!stall)
        judge(check, false, gf_phrase("no figure%s%s", reason ? ": " : "", reason ? reason : ""));
    return stall;
}

static struct gf_phrase describe(const struct gf_stall_mean *stall)
{
    return gf_phrase("%s %s, by %s", gf_text_percent(stall->ratio).text, stall->kind,
                     stall->source);
}

static bool is_detailed(const struct gf_track *track, int64_t frame)
{
    for (size_t i = 0; track && i < track->count; i++) {
        if (track->frames[i].frame == frame)
            return track->frames[i].detail != GF_DETAIL_NONE;
    }
    return false;
}

/* Stalls change with clocks and other load, so it is from the recorded frames that had no detail.
 */
static double true_stall(const struct gf_evidence *evidence, size_t scene)
{
    const struct gf_played *played = &evidence->plan->played[scene];
    const struct gf_section *section = evidence->sections[scene];
    double ratios[GF_MOST_SCENE_FRAMES];
    size_t count = 0;
    for (int64_t i = 0; i < played->frames; i++) {
        if (!is_detailed(section ? section->track : NULL, played->first_frame + i))
            ratios[count++] = played->stall_ratios[1 + i];
    }
    return gf_median(ratios, count);
}

/* Hardware has kinds of its own, so only a trial has to name the right one. */
static void check_stall(struct gf_check *check, const struct gf_evidence *evidence, size_t subject)
{
    const struct gf_scene_plan *plan = evidence->plan;
    if (!can_draw(check, plan, subject))
        return;
    double truth = true_stall(evidence, gf_scene_of(subject, false));
    check->expected = gf_phrase("%s, within %.0f points", gf_text_percent(fmax(truth, 0)).text,
                                100 * MOST_STALL_ERROR);
    if (truth < LEAST_TRUE_STALL) {
        skip(check, "the draw hardly stalls here");
        return;
    }
    const struct gf_stall_mean *stall =
        stall_of(check, row_of(evidence->sections[gf_scene_of(subject, false)], subject));
    if (!stall)
        return;
    bool has_kind = !gf_backend_is(stall->source, GF_BACKEND_REPEATS) ||
                    strcmp(stall->kind, gf_stall_kinds[gf_subjects[subject].kind].name) == 0;
    judge(check, has_kind && fabs(stall->ratio - truth) <= MOST_STALL_ERROR, describe(stall));
}

static void check_twin(struct gf_check *check, const struct gf_evidence *evidence, size_t subject)
{
    if (!can_draw(check, evidence->plan, subject))
        return;
    check->expected = gf_phrase("at most %s", gf_text_percent(MOST_CLEAR_STALL).text);
    const struct gf_stall_mean *stall =
        stall_of(check, row_of(evidence->sections[gf_scene_of(subject, true)], subject));
    if (stall)
        judge(check, stall->ratio <= MOST_CLEAR_STALL, describe(stall));
}

static double metric_of(const struct gf_counted *counted, const char *name)
{
    struct gf_metrics metrics;
    gf_metrics_derive(&metrics, counted, &(struct gf_metric_options){0});
    return gf_metrics_find(&metrics, name)->value;
}

bool gf_checks_can_count_bytes(const struct gf_sources *sources)
{
    double ones[GF_MAX_COUNTERS];
    for (size_t i = 0; i < GF_MAX_COUNTERS; i++)
        ones[i] = 1;
    struct gf_counted counted = {&sources->gpu, sources->counters, ones, sources->counter_count, 1};
    return !isnan(metric_of(&counted, READ_METRIC));
}

static double frame_metric(const struct gf_section *section, const char *name)
{
    if (!section)
        return NAN;
    const struct gf_context *context = section->context;
    double *values = gf_new(context->counter_count + 1, sizeof(*values));
    for (size_t i = 0; i < context->counter_count; i++)
        values[i] = gf_section_frame_counter(section, i);
    double value = metric_of(&(struct gf_counted){&context->line->gpu, context->counters, values,
                                                  context->counter_count, NAN},
                             name);
    free(values);
    return value;
}

static void check_bytes(struct gf_check *check, const struct gf_evidence *evidence, size_t writes)
{
    double truth = evidence->plan->copied_bytes;
    if (!evidence->plan->counts_bytes) {
        skip(check, "no counter of bytes is on");
        return;
    }
    double bytes =
        frame_metric(evidence->sections[GF_SCENE_COPY], writes ? WRITE_METRIC : READ_METRIC);
    check->expected = gf_phrase("%s, within %s", gf_text_bytes(truth).text,
                                gf_text_percent(MOST_BYTES_ERROR).text);
    judge(check, fabs(bytes / truth - 1) <= MOST_BYTES_ERROR,
          gf_phrase("%s", isnan(bytes) ? "no figure" : gf_text_bytes(bytes).text));
}

static void add(struct gf_checks *checks, const struct gf_evidence *evidence, struct gf_brief name,
                void (*make)(struct gf_check *, const struct gf_evidence *, size_t), size_t which)
{
    struct gf_check *check = GF_APPEND(checks->of, checks->count);
    *check = (struct gf_check){name, gf_phrase("-")};
    if (evidence->mishap)
        skip(check, "the scenes did not run");
    else
        make(check, evidence, which);
}

struct gf_checks gf_checks_make(const struct gf_evidence *evidence)
{
    struct gf_checks checks = {0};
    struct gf_check *first = GF_APPEND(checks.of, checks.count);
    *first = (struct gf_check){gf_brief("scenes"), gf_phrase("drawn to the end")};
    judge(first, !evidence->mishap,
          evidence->mishap ? gf_phrase("%s", evidence->mishap) : first->expected);

    add(&checks, evidence, gf_brief("pixels"), check_pixels, 0);
    add(&checks, evidence, gf_brief("draw times"), check_shares, 0);
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        if (gf_subjects[i].kind == GF_STALL_NONE) {
            add(&checks, evidence, gf_brief("arithmetic"), check_twin, i);
            continue;
        }
        const char *kind = gf_stall_kinds[gf_subjects[i].kind].name;
        add(&checks, evidence, gf_brief("%s stall", kind), check_stall, i);
        add(&checks, evidence, gf_brief("%s twin", kind), check_twin, i);
    }
    add(&checks, evidence, gf_brief("bytes read"), check_bytes, false);
    add(&checks, evidence, gf_brief("bytes written"), check_bytes, true);
    return checks;
}
