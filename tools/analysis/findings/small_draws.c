/* Many small draws with the same state could be one. */
#include "tools/analysis/findings/evidence.h"

#define NOTABLE_DRAWS 100
/* A software driver shades the vertices in the call too, so about this part of it would go. */
#define SOFTWARE_OVERHEAD 0.5

static void examine(const struct gf_inquiry *inquiry, const struct gf_pass *pass)
{
    const struct gf_section *section = inquiry->section;
    double sightings = (double)pass->batch_ns.count;
    double draws = (double)pass->batches.draws / (double)section->draw_frames;
    double streaks = (double)pass->batches.streaks / (double)section->draw_frames;
    if (sightings < GF_LEAST_SIGHTINGS || !section->draw_frames || draws < NOTABLE_DRAWS)
        return;
    double call_ns = gf_series_mean(&pass->batch_ns) * sightings / (double)section->draw_frames;
    /* Timing each call makes it a little slower. */
    call_ns = fmin(call_ns, gf_series_mean(&section->frames.parts[GF_PART_CPU_NS]));
    struct gf_finding finding = {
        .site = pass->batches.site,
        .cost_ns = call_ns * (1 - streaks / draws) *
                   (section->context->line->software ? SOFTWARE_OVERHEAD : 1),
        .is_estimate = true,
        .per_frame = draws,
        .evidence = gf_phrase(
            "%.0f small draws follow each other with the same program and blending", draws),
        .fix = gf_phrase("Put their vertices and uniforms in one buffer, and their textures in one "
                         "atlas, for one glDrawArrays, glDrawElements or glDrawArraysInstanced."),
    };
    if (streaks >= 1.5)
        gf_phrase_add(&finding.evidence, ", ", "in %.0f groups", streaks);
    gf_phrase_add(&finding.evidence, ", ", "and the calls take %s of CPU time.",
                  gf_text_ns(call_ns).text);
    gf_findings_add(inquiry, finding);
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_for_each_pass(inquiry, examine);
}

const struct gf_finding_rule gf_small_draws_rule = {"small-draws", find};
