/* A pass shades its pixels many times. */
#include "tools/analysis/findings/evidence.h"

/* A sky, the ground and what stands on it come to less. */
#define NOTABLE_LAYERS 2.9

static void examine(const struct gf_inquiry *inquiry, const struct gf_pass *pass)
{
    struct gf_finding finding = {.is_estimate = true};
    double pixels = 0, blended_pixels = 0, area = 0, draws = 0, shading_ns = 0;
    for (size_t i = 0; i < inquiry->section->row_count; i++) {
        const struct gf_row *row = inquiry->section->rows[i];
        double shaded = gf_row_shaded_pixels(row) * row->presence;
        /* A window's size is known only from viewports, and those of a split screen do not overlap.
         */
        bool lies_elsewhere = row->state.inset && !pass->target.framebuffer;
        if (row->pass.value != pass->number || row->state.masked || lies_elsewhere || !(shaded > 0))
            continue;
        gf_finding_take_draw(&finding, row);
        pixels += shaded;
        blended_pixels += row->state.blend ? shaded : 0;
        area = fmax(area, (double)row->state.viewport_pixels);
        draws += row->presence;
        shading_ns += row->frame_ns * (1 - fmax(row->geometry_ratio, 0));
    }
    double layers = pixels / fmax(area, gf_pass_pixels(pass));
    if (!(layers >= NOTABLE_LAYERS) || isnan(gf_pass_pixels(pass)))
        return;

    bool is_blended = blended_pixels > pixels / 2;
    finding.cost_ns = shading_ns * (1 - 1 / layers);
    finding.evidence =
        gf_phrase("Each pixel of %s is shaded %.1f times, by %.0f draw%s, %s.",
                  gf_pass_target_words(pass).text, layers, draws, gf_text_plural(round(draws)),
                  is_blended ? "mostly blended" : "mostly opaque");
    finding.fix = gf_phrase(
        is_blended ? "Leave out what an opaque layer hides, and glDisable(GL_BLEND) for it; "
                     "make the rest fewer or smaller."
                   : "Draw from front to back with glEnable(GL_DEPTH_TEST), or "
                     "leave out what is hidden.");
    finding.what_if = is_blended ? "no-blend" : "quarter-pixels";
    gf_findings_add(inquiry, finding);
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_for_each_pass(inquiry, examine);
}

const struct gf_finding_rule gf_overdraw_rule = {"overdraw", find};
