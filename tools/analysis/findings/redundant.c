/* An upload or a mipmap build gives an object what it has already, frame after frame. */
#include "tools/analysis/findings/evidence.h"

/* The calls whose bytes were compared stand for the rest, if they are this part of all. */
#define LEAST_JUDGED 0.1

/* Returns how many of its calls in a frame change nothing, or 0 if that is no habit. */
static double idle_calls(const struct gf_inquiry *inquiry, const struct gf_habit *habit,
                         enum gf_event_kind kind)
{
    const double *calls = habit->calls_by_content;
    double same = calls[GF_CONTENT_SAME], judged = same + calls[GF_CONTENT_CHANGED];
    if (habit->latest.kind != kind || habit->frames < GF_LEAST_SIGHTINGS ||
        habit->same_ns.count < 2 || judged < LEAST_JUDGED * habit->calls)
        return 0;
    return habit->calls / (double)inquiry->section->habits.watched * same / judged;
}

static struct gf_finding finding_of(const struct gf_habit *habit, double calls)
{
    return (struct gf_finding){
        .site = habit->latest.site,
        .cost_ns = calls * gf_series_mean(&habit->same_ns),
        .per_frame = calls,
        .evidence = gf_habit_words(habit, calls),
        .what_if = "skip-redundant",
    };
}

static void examine_upload(const struct gf_inquiry *inquiry, const struct gf_habit *habit)
{
    double calls = idle_calls(inquiry, habit, GF_EVENT_UPLOAD);
    if (!calls)
        return;
    struct gf_finding finding = finding_of(habit, calls);
    finding.bytes = calls * habit->same_bytes / habit->calls_by_content[GF_CONTENT_SAME];
    gf_phrase_add(&finding.evidence, " ", "sends %s a frame of the same bytes as the last time.",
                  gf_text_bytes(finding.bytes).text);
    finding.fix =
        gf_phrase("Call %s only when the data has changed, and only for the part that has.",
                  habit->latest.call ? habit->latest.call : "it");
    gf_findings_add(inquiry, finding);
}

/* On a GPU the call returns at once, and the work shows in its op. */
static void examine_mipmaps(const struct gf_inquiry *inquiry, const struct gf_habit *habit)
{
    const struct gf_section *section = inquiry->section;
    double calls = idle_calls(inquiry, habit, GF_EVENT_MIPMAPS), gpu_ns = 0;
    if (!calls)
        return;
    struct gf_finding finding = finding_of(habit, calls);
    for (size_t i = 0; finding.site && i < section->row_count; i++) {
        if (section->rows[i]->site == finding.site) {
            gf_finding_take_draw(&finding, section->rows[i]);
            gpu_ns += section->rows[i]->frame_ns;
        }
    }
    if (gpu_ns > 0)
        finding.cost_ns = gpu_ns * calls / (habit->calls / (double)section->habits.watched);
    gf_phrase_add(
        &finding.evidence, " ",
        "rebuilds mipmaps although nothing has written to the texture since the last time.");
    finding.fix = gf_phrase("Call glGenerateMipmap only after the texture has changed.");
    gf_findings_add(inquiry, finding);
}

static void find_uploads(const struct gf_inquiry *inquiry)
{
    gf_for_each_habit(inquiry, examine_upload);
}

static void find_mipmaps(const struct gf_inquiry *inquiry)
{
    gf_for_each_habit(inquiry, examine_mipmaps);
}

const struct gf_finding_rule gf_redundant_upload_rule = {"redundant-upload", find_uploads};
const struct gf_finding_rule gf_redundant_mipmaps_rule = {"redundant-mipmaps", find_mipmaps};
