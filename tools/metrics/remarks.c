/* The sentences under a report's table of traffic: how to read it, and what it shows. */
#include <inttypes.h>
#include <math.h>

#include "tools/metrics/summary.h"
#include "tools/text.h"

/* Real work stops short of the ceiling, which is that of a plain copy. */
#define LIMITING_SHARE 0.7

static double bandwidth_share(const struct gf_summary *summary)
{
    return summary->overflow ? NAN : gf_metrics_find(&summary->metrics, "bandwidth_share")->value;
}

static bool add_limited_passes(struct gf_phrase *text, const struct gf_groups *passes,
                               const struct gf_metric_options *options)
{
    size_t found = 0;
    for (size_t i = 0; i < passes->count && found < GF_LISTED_PASSES; i++) {
        struct gf_summary summary;
        gf_summarize_group(&summary, &passes->of[i], options);
        if (!gf_group_is_whole_pass(&passes->of[i]) ||
            !(bandwidth_share(&summary) >= LIMITING_SHARE))
            continue;
        gf_phrase_add(text, " ",
                      "Bandwidth probably limits pass %" PRId64 ", at %s of the ceiling.",
                      passes->of[i].pass->number, gf_text_percent(bandwidth_share(&summary)).text);
        found++;
    }
    return found > 0;
}

/* Idle time can hide a limit, and isolated draws can both hide and feign one. */
static struct gf_phrase verdict(const struct gf_summary *frame, const struct gf_groups *passes,
                                const struct gf_metric_options *options)
{
    struct gf_phrase text = {0};
    double share = frame->basis == GF_FRAMES_OF_ISOLATED_DRAWS ? NAN : bandwidth_share(frame);
    if (!(options->bandwidth_gib_s > 0))
        gf_phrase_add(&text, "",
                      "To see whether bandwidth is the limit, give --bandwidth the "
                      "figure from 'gpuframe doctor --bandwidth'.");
    else if (share >= LIMITING_SHARE)
        gf_phrase_add(&text, "", "Bandwidth is probably the limit: traffic is %s of the ceiling.",
                      gf_text_percent(share).text);
    else if (!add_limited_passes(&text, passes, options) && share >= 0 &&
             frame->basis == GF_WHOLE_FRAMES)
        gf_phrase_add(&text, "",
                      "Bandwidth is not the frame's limit: traffic is %s of the ceiling.",
                      gf_text_percent(share).text);
    return text;
}

static struct gf_phrase tiler_caveat(const struct gf_summary *frame, const struct gf_groups *passes)
{
    struct gf_phrase text = {0};
    gf_phrase_add(&text, "", "Isolating a draw adds a reload of the tiles to its traffic%s.",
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

static void print_remark(FILE *out, const char *text)
{
    if (*text)
        gf_text_print_wrapped(out, "  ", text);
}

void gf_metrics_print_remarks(FILE *out, const struct gf_section *section,
                              const struct gf_summary *frame, const struct gf_groups *passes,
                              const struct gf_metric_options *options)
{
    print_remark(out,
                 "Traffic is the GPU's total. Use and stalls are averages over its busy time.");
    if (frame->basis == GF_STRETCHES_OF_TIME)
        print_remark(out, "The frame's GiB/s is over its whole time, idle GPU included.");
    if (gf_json_is_true(section->context->json, "tiler") && section->row_count)
        print_remark(out, tiler_caveat(frame, passes).text);
    print_remark(out, verdict(frame, passes, options).text);
}
