/* Between findings and changes: which to try, and what the outcome says of the finding. */
#include "tools/analysis/what_if/gains.h"

_Static_assert(GF_FINDING_MAX_IDS <= GF_MAX_TESTED_DRAWS, "a test holds a finding's draws");

bool gf_finding_suggests(const struct gf_finding *finding, struct gf_test *test)
{
    const char *name = finding->what_if;
    if (!name || !gf_test_parse(&name, test))
        return false;
    /* Anisotropy is one setting, which the draws that were not tried share. */
    if (gf_change_takes_draws[test->change] && test->change != GF_CHANGE_no_anisotropy) {
        test->id_count = finding->id_count;
        memcpy(test->ids, finding->ids, finding->id_count * sizeof(*test->ids));
    }
    return true;
}

bool gf_test_covers(const struct gf_test *test, const struct gf_test *wanted)
{
    return test->change == wanted->change &&
           (!test->id_count || (wanted->id_count && gf_test_has_draw(test, wanted->ids[0])));
}

static bool has_tested(const struct gf_gain *gain, const struct gf_finding *finding)
{
    const struct gf_contest *contest = gain->contest;
    struct gf_test wanted;
    if (finding->section->context != contest->context || !contest->effective_count ||
        !gf_finding_suggests(finding, &wanted))
        return false;
    wanted.id_count = GF_MIN(finding->id_count, 1);
    wanted.ids[0] = finding->ids[0];
    return gf_test_covers(&contest->test, &wanted);
}

/* A change that did not help may not be the whole fix, so the finding then keeps its cost. */
static void tell(struct gf_finding *finding, const struct gf_gain *gain, size_t others)
{
    const double *times_ns = gain->time.values;
    gf_phrase_add(&finding->evidence, " ", "Tried with %s%s: %s to %s%s, a gain of %s.",
                  gain->change, others ? ", here and elsewhere" : "",
                  gf_text_ns(times_ns[GF_BEFORE]).text, gf_text_ns(times_ns[GF_AFTER]).text,
                  gain->is_capped ? " busy" : " a frame", gf_gain_words(gain).text);
    finding->gain = gf_gain_interval(gain).estimate;
    finding->is_tried = true;
    if (gain->verdict != GF_HELPED)
        return;
    finding->is_minor = false;
    if (others)
        return;
    finding->cost_ns = times_ns[GF_BEFORE] - times_ns[GF_AFTER];
    finding->is_estimate = false;
}

static void meet(struct gf_gain *gain, struct gf_findings *findings)
{
    size_t notable = 0, told = 0;
    for (size_t i = 0; i < findings->count; i++)
        notable += !findings->of[i].is_minor && has_tested(gain, &findings->of[i]);
    for (size_t i = 0; i < findings->count; i++) {
        struct gf_finding *finding = &findings->of[i];
        if (finding->is_tried || !has_tested(gain, finding) ||
            (finding->is_minor && (notable || told)))
            continue;
        if (!told++) {
            gain->site = finding->site ? finding->site : gain->site;
            gain->fix = finding->fix;
        }
        tell(finding, gain, notable ? notable - 1 : 0);
    }
}

void gf_gains_meet_findings(struct gf_gains *gains, struct gf_findings *findings)
{
    for (size_t i = 0; i < gains->count; i++) {
        if (gains->of[i].pairs)
            meet(&gains->of[i], findings);
    }
    gf_findings_rank(findings);
}
