/* The frame, or else a pass, is near the board's memory ceiling. */
#include "tools/analysis/findings/finding.h"

/* Real work stops short of the ceiling, which is that of a plain copy. */
#define LIMITING_SHARE 0.7

static struct gf_phrase limited_passes(const struct gf_inquiry *inquiry)
{
    struct gf_phrase text = {0};
    for (size_t i = 0, found = 0; i < inquiry->passes->count && found < GF_LISTED_PASSES; i++) {
        const struct gf_group *pass = &inquiry->passes->of[i];
        struct gf_summary summary;
        gf_summarize_group(&summary, pass, inquiry->options);
        double share = gf_summary_trusted(&summary, "bandwidth_share");
        if (!gf_group_is_whole_pass(pass) || !(share >= LIMITING_SHARE))
            continue;
        gf_phrase_add(&text, " ",
                      "Bandwidth probably limits pass %" PRId64 ", at %s of the ceiling.",
                      pass->pass->number, gf_text_percent(share).text);
        found++;
    }
    return text;
}

/* Isolated draws can both hide and feign a limit. */
static void find(const struct gf_inquiry *inquiry)
{
    if (!(inquiry->options->bandwidth_gib_s > 0))
        return;
    double share = gf_summary_trusted(inquiry->frame, "bandwidth_share");
    struct gf_finding finding = {0};
    if (share >= LIMITING_SHARE && inquiry->frame->basis != GF_FRAMES_OF_ISOLATED_DRAWS)
        finding.evidence =
            gf_phrase("Bandwidth is probably the limit: traffic is %s of the ceiling.",
                      gf_text_percent(share).text);
    else
        finding.evidence = limited_passes(inquiry);
    if (*finding.evidence.text)
        gf_findings_add(inquiry, finding);
}

const struct gf_finding_rule gf_bandwidth_rule = {"bandwidth", find, .reads_counters = true};
