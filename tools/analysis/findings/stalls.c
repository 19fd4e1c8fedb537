/* A draw waits for memory: for a texture that lacks mipmaps, or else for one kind of it. */
#include "tools/analysis/findings/evidence.h"
#include "tools/analysis/report/culprits.h"

/* Linear filtering reads every texel once at up to four for each pixel. */
#define MINIFIED_TEXELS_PER_PIXEL 6

static const struct advice {
    const char *fix;
    const char *what_if;
} advice[GF_STALL_KIND_COUNT] = {
    [GF_STALL_TEXTURE] = {"Make it smaller, or compressed (glCompressedTexImage2D), or have "
                          "neighbouring pixels read neighbouring texels.",
                          "small-textures"},
    [GF_STALL_VERTEX] = {"Put the vertices in the order in which the indices use them, and pack "
                         "the attributes to a small stride (glVertexAttribPointer).",
                         "skip-draw"},
    [GF_STALL_BUFFER] = {"Have neighbouring invocations read neighbouring elements, or make the "
                         "data smaller (glBufferData).",
                         "skip-draw"},
    [GF_STALL_FRAMEBUFFER] = {"Use a narrower format (glTexStorage2D) or fewer attachments, or "
                              "glDisable(GL_BLEND).",
                              "quarter-pixels"},
};

static void describe_stall(const struct gf_row *row, struct gf_finding *finding)
{
    enum gf_stall_id kind = gf_stall_id_named(gf_row_memory_stall(row)->kind);
    finding->evidence =
        gf_phrase("%s of the %s's time", gf_text_percent(gf_row_stall_part(row, kind)).text,
                  gf_row_is_dispatch(row) ? "dispatch" : "draw");
    gf_phrase_add_culprit(&finding->evidence, row, gf_stall_kinds[kind].name);
    finding->fix = gf_phrase("%s", advice[kind].fix);
    finding->site = gf_row_culprit_site(row, kind) ? gf_row_culprit_site(row, kind) : finding->site;
    finding->what_if = advice[kind].what_if;
}

static double texels_per_pixel(const struct gf_row *row, const struct gf_texture_info *texture)
{
    double pixels = fmin(gf_row_shaded_pixels(row),
                         gf_pass_pixels(gf_section_pass(row->section, row->pass.value)));
    return (double)texture->width * texture->height / pixels;
}

static double no_mipmaps_cost_ns(const struct gf_inquiry *inquiry, const struct gf_row *row)
{
    const struct gf_texture_info *texture = gf_row_largest_texture(row);
    (void)inquiry;
    bool could_have_them = texture && texture->levels == 1 && !texture->fetched &&
                           row->state.primitive && texture->target &&
                           strcmp(texture->target, "rectangle") != 0;
    if (!could_have_them || !(texels_per_pixel(row, texture) >= MINIFIED_TEXELS_PER_PIXEL))
        return 0;
    return gf_row_stall_part(row, GF_STALL_TEXTURE) * row->frame_ns;
}

static void describe_no_mipmaps(const struct gf_row *row, struct gf_finding *finding)
{
    describe_stall(row, finding);
    gf_phrase_add(&finding->evidence, ", ", "with %.0f texels for each pixel",
                  texels_per_pixel(row, gf_row_largest_texture(row)));
    finding->fix = gf_phrase("Call glGenerateMipmap once, and set GL_TEXTURE_MIN_FILTER to "
                             "GL_LINEAR_MIPMAP_NEAREST or GL_LINEAR_MIPMAP_LINEAR.");
    finding->what_if = "mipmaps";
}

static void find_no_mipmaps(const struct gf_inquiry *inquiry)
{
    gf_findings_add_draws(inquiry, &(struct gf_draw_test){no_mipmaps_cost_ns, describe_no_mipmaps});
}

static double stall_cost_ns(const struct gf_inquiry *inquiry, const struct gf_row *row)
{
    enum gf_stall_id kind = inquiry->rule->stall;
    if (kind == GF_STALL_TEXTURE &&
        (no_mipmaps_cost_ns(inquiry, row) > 0 || gf_findings_name_draw(inquiry, "anisotropy", row)))
        return 0;
    return gf_row_stall_part(row, kind) * row->frame_ns;
}

static void find_stall(const struct gf_inquiry *inquiry)
{
    gf_findings_add_draws(inquiry, &(struct gf_draw_test){stall_cost_ns, describe_stall});
}

const struct gf_finding_rule gf_no_mipmaps_rule = {"no-mipmaps", find_no_mipmaps};
const struct gf_finding_rule gf_texture_stall_rule = {"texture-stall", find_stall,
                                                      .stall = GF_STALL_TEXTURE};
const struct gf_finding_rule gf_vertex_stall_rule = {"vertex-stall", find_stall,
                                                     .stall = GF_STALL_VERTEX};
const struct gf_finding_rule gf_buffer_stall_rule = {"buffer-stall", find_stall,
                                                     .stall = GF_STALL_BUFFER};
const struct gf_finding_rule gf_framebuffer_stall_rule = {"framebuffer-stall", find_stall,
                                                          .stall = GF_STALL_FRAMEBUFFER};
