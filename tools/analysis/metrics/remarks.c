/* The sentences under a report's table of traffic: how to read it, and what it shows. */
#include <inttypes.h>
#include <math.h>

#include "tools/analysis/metrics/summary.h"
#include "tools/util/text.h"

/* Real work stops short of the ceiling, which is that of a plain copy. */
#define LIMITING_SHARE 0.7
#define NOTABLE_STALL 0.2
#define LOW_CORE_USE 0.5

/* NAN if it is unknown, or too low because a counter overflowed. */
static double trusted(const struct gf_summary *summary, const char *metric)
{
    return summary->overflow ? NAN : gf_metrics_find(&summary->metrics, metric)->value;
}

static bool add_limited_passes(struct gf_phrase *text, const struct gf_groups *passes,
                               const struct gf_metric_options *options)
{
    size_t found = 0;
    for (size_t i = 0; i < passes->count && found < GF_LISTED_PASSES; i++) {
        struct gf_summary summary;
        gf_summarize_group(&summary, &passes->of[i], options);
        double share = trusted(&summary, "bandwidth_share");
        if (!gf_group_is_whole_pass(&passes->of[i]) || !(share >= LIMITING_SHARE))
            continue;
        gf_phrase_add(text, " ",
                      "Bandwidth probably limits pass %" PRId64 ", at %s of the ceiling.",
                      passes->of[i].pass->number, gf_text_percent(share).text);
        found++;
    }
    return found > 0;
}

static void add_spare_bandwidth(struct gf_phrase *text, const struct gf_summary *frame)
{
    gf_phrase_add(text, "", "Bandwidth is not the frame's limit: traffic is %s of the ceiling.",
                  gf_text_percent(trusted(frame, "bandwidth_share")).text);
    double waiting = fmax(trusted(frame, "shader_stall"), trusted(frame, "texture_stall"));
    if (waiting >= NOTABLE_STALL && trusted(frame, "bus_stall") < NOTABLE_STALL)
        gf_phrase_add(text, " ", "The stalls are probably latency, so aim for fewer cache misses.");
}

/* Idle time can hide a limit, and isolated draws can both hide and feign one. */
static struct gf_phrase bandwidth_verdict(const struct gf_summary *frame,
                                          const struct gf_groups *passes,
                                          const struct gf_metric_options *options)
{
    struct gf_phrase text = {0};
    double share = trusted(frame, "bandwidth_share");
    if (!(options->bandwidth_gib_s > 0)) {
        gf_phrase_add(&text, "",
                      "Is bandwidth the limit? Give --bandwidth the figure from "
                      "'gpuframe doctor --bandwidth'.");
    } else if (share >= LIMITING_SHARE && frame->basis != GF_FRAMES_OF_ISOLATED_DRAWS) {
        gf_phrase_add(&text, "", "Bandwidth is probably the limit: traffic is %s of the ceiling.",
                      gf_text_percent(share).text);
    } else if (!add_limited_passes(&text, passes, options) && !isnan(share)) {
        if (frame->basis == GF_WHOLE_FRAMES)
            add_spare_bandwidth(&text, frame);
        else
            gf_phrase_add(&text, "", "Is bandwidth the limit? Record with GPUFRAME_DETAIL=pass.");
    }
    return text;
}

/* Isolation idles the cores between draws, so it would feign this too. */
static struct gf_phrase idle_cores(const struct gf_summary *frame)
{
    struct gf_phrase text = {0};
    double use = trusted(frame, "core_use");
    if (!(use < LOW_CORE_USE) || frame->basis == GF_FRAMES_OF_ISOLATED_DRAWS)
        return text;
    gf_phrase_add(&text, "",
                  "The shader cores have threads only %s of the time, stalled ones included. The "
                  "rest goes on work outside shaders, such as tiling, writing tiles and starting "
                  "jobs.",
                  gf_text_percent(use).text);
    double fragment = trusted(frame, "fragment_queue_use");
    double vertex = trusted(frame, "vertex_queue_use");
    if (fragment + vertex > 0)
        gf_phrase_add(&text, " ",
                      "Fragment jobs run %s of the time, and vertex or compute jobs %s.",
                      gf_text_percent(fragment).text, gf_text_percent(vertex).text);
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
    if (section->context->line->tiler && section->row_count)
        print_remark(out, tiler_caveat(frame, passes).text);
    print_remark(out, bandwidth_verdict(frame, passes, options).text);
    print_remark(out, idle_cores(frame).text);
}
