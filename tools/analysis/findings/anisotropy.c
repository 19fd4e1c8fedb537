/* Anisotropic filtering takes much of a draw. */
#include "tools/analysis/findings/evidence.h"

#define NOTABLE_PART 0.25
/* The error that one trial is taken to have. */
#define FIRST_ERROR 0.2

static double part_of(const struct gf_row *row)
{
    const struct gf_series *kept = row->trials ? &row->trials->isotropic : NULL;
    if (!kept || !kept->count)
        return 0;
    double part = 1 - gf_series_mean(kept);
    double error = kept->count > 1 ? gf_series_error(kept) : FIRST_ERROR;
    return part >= fmax(NOTABLE_PART, 2 * error) ? part : 0;
}

static double cost_ns(const struct gf_inquiry *inquiry, const struct gf_row *row)
{
    (void)inquiry;
    return part_of(row) * row->frame_ns;
}

static void describe(const struct gf_row *row, struct gf_finding *finding)
{
    int most = 0;
    for (size_t i = 0; i < row->texture_count; i++) {
        const struct gf_texture_info *texture = &row->textures[i];
        most = GF_MAX(most, texture->anisotropy);
        finding->site = texture->anisotropy_site ? texture->anisotropy_site : finding->site;
    }
    finding->evidence =
        gf_phrase("%s of the draw's time goes away without its %dx anisotropic filtering",
                  gf_text_percent(part_of(row)).text, most);
    finding->fix = gf_phrase("Lower GL_TEXTURE_MAX_ANISOTROPY (glTexParameterf or "
                             "glSamplerParameterf), or the program's setting for it.");
    finding->what_if = "no-anisotropy";
}

static void find(const struct gf_inquiry *inquiry)
{
    gf_findings_add_draws(inquiry, &(struct gf_draw_test){cost_ns, describe, .is_one_cause = true});
}

const struct gf_finding_rule gf_anisotropy_rule = {"anisotropy", find};
