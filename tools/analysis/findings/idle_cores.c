/* Most of the GPU's time goes on something else than shaders. */
#include "tools/analysis/findings/finding.h"

#define LOW_CORE_USE 0.5

/* Isolation idles the cores between draws, so it would feign this. */
static void find(const struct gf_inquiry *inquiry)
{
    const struct gf_summary *frame = inquiry->frame;
    double use = gf_summary_trusted(frame, "core_use");
    if (!(use < LOW_CORE_USE) || frame->basis == GF_FRAMES_OF_ISOLATED_DRAWS)
        return;
    struct gf_phrase evidence =
        gf_phrase("The shader cores have threads only %s of the time, stalled ones included. The "
                  "rest goes on work outside shaders, such as tiling, writing tiles and starting "
                  "jobs.",
                  gf_text_percent(use).text);
    double fragment = gf_summary_trusted(frame, "fragment_queue_use");
    double vertex = gf_summary_trusted(frame, "vertex_queue_use");
    if (fragment + vertex > 0)
        gf_phrase_add(&evidence, " ",
                      "Fragment jobs run %s of the time, and vertex or compute jobs %s.",
                      gf_text_percent(fragment).text, gf_text_percent(vertex).text);
    gf_findings_add(inquiry, (struct gf_finding){.evidence = evidence});
}

const struct gf_finding_rule gf_idle_cores_rule = {"idle-cores", find, .reads_counters = true};
