/* How to read a report's table of traffic, and what it leaves open. */
#include "tools/analysis/findings/finding.h"

/* Idle time can hide a limit, and so can isolated draws. */
struct gf_phrase gf_remark_spare_bandwidth(const struct gf_summary *frame)
{
    double share = gf_summary_trusted(frame, "bandwidth_share");
    if (isnan(share) || frame->basis != GF_WHOLE_FRAMES)
        return (struct gf_phrase){0};
    return gf_phrase("Bandwidth is not the frame's limit: traffic is %s of the ceiling.",
                     gf_text_percent(share).text);
}

static void add_bandwidth(struct gf_notes *remarks, const struct gf_inquiry *inquiry)
{
    struct gf_phrase spare = gf_remark_spare_bandwidth(inquiry->frame);
    if (!(inquiry->options->bandwidth_gib_s > 0))
        gf_notes_add(remarks, "Is bandwidth the limit? Give --bandwidth the figure from "
                              "'gpuframe doctor --bandwidth'.");
    else if (*spare.text)
        gf_notes_add_text(remarks, spare.text);
    else if (!isnan(gf_summary_trusted(inquiry->frame, "bandwidth_share")))
        gf_notes_add(remarks, "Is bandwidth the limit? Record with GPUFRAME_DETAIL=pass.");
}

static struct gf_phrase tiler_caveat(const struct gf_summary *frame, const struct gf_groups *passes)
{
    struct gf_phrase text =
        gf_phrase("Isolating a draw adds a reload of the tiles to its traffic%s.",
                  frame->basis == GF_FRAMES_OF_ISOLATED_DRAWS ? ", and so to this frame's" : "");
    if (!passes->count || !gf_group_is_whole_pass(&passes->of[0])) {
        gf_phrase_add(&text, " ", "GPUFRAME_DETAIL=pass measures whole passes, which are true.");
        return text;
    }
    gf_phrase_add(&text, " ", "Trust the whole passes.");
    for (size_t i = 0; i < GF_MIN(passes->count, GF_LISTED_PASSES); i++) {
        double departure = gf_pass_departure(&passes->of[i]);
        if (!isnan(departure))
            gf_phrase_add(&text, " ", "The draws of pass %" PRId64 " sum to %.0f%% %s.",
                          passes->of[i].pass->number, 100 * fabs(departure),
                          departure < 0 ? "less" : "more");
    }
    return text;
}

struct gf_notes gf_remarks_gather(const struct gf_inquiry *inquiry)
{
    const struct gf_section *section = inquiry->section;
    struct gf_notes remarks = {0};
    gf_notes_add(&remarks,
                 "Traffic is the GPU's total. Use and stalls are averages over its busy time.");
    if (inquiry->frame->basis == GF_STRETCHES_OF_TIME)
        gf_notes_add(&remarks, "The frame's GiB/s is over its whole time, idle GPU included.");
    if (section->context->line->tiler && section->row_count)
        gf_notes_add_text(&remarks, tiler_caveat(inquiry->frame, inquiry->passes).text);
    if (!gf_findings_have(inquiry->findings, section, "bandwidth") &&
        !gf_findings_have(inquiry->findings, section, "latency"))
        add_bandwidth(&remarks, inquiry);
    return remarks;
}
