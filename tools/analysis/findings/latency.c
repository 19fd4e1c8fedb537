/* The cores wait for memory although it has bandwidth to spare. */
#include "tools/analysis/findings/finding.h"

#define NOTABLE_STALL 0.2

static void find(const struct gf_inquiry *inquiry)
{
    double waiting = NAN, refused = NAN;
    for (const struct gf_stall_kind *kind = gf_stall_kinds; kind->name; kind++) {
        double *worst = kind->is_cores_time ? &waiting : &refused;
        *worst = fmax(*worst, gf_summary_trusted(inquiry->frame, kind->ratio_name));
    }
    struct gf_finding finding = {
        .evidence = gf_remark_spare_bandwidth(inquiry->frame),
        .fix = gf_phrase("The stalls are probably latency, so aim for fewer cache misses."),
    };
    if (waiting >= NOTABLE_STALL && refused < NOTABLE_STALL && *finding.evidence.text &&
        !gf_findings_have(inquiry->findings, inquiry->section, "bandwidth"))
        gf_findings_add(inquiry, finding);
}

const struct gf_finding_rule gf_latency_rule = {"latency", find, .reads_counters = true};
