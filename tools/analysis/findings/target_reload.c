/* A tiler loads or stores a target for nothing, or leaves the window and comes back to it. */
#include "tools/analysis/findings/evidence.h"

#define QUAD_VERTICES 6
/* No colour or depth format in common use is narrower, once a GPU has padded it. */
#define PIXEL_BYTES 4
/* Of the largest target's pixels. */
#define NOTABLE_SIZE 0.2

/* The frame may read or write a target in ways that a pass does not show. */
static bool has_copies(const struct gf_section *section)
{
    static const char *const harmless[] = {
        "glClear",          "glClearBufferfv",  "glClearBufferfi",        "glClearBufferiv",
        "glClearBufferuiv", "glGenerateMipmap", "glGenerateTextureMipmap"};
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        bool is_harmless = row->kind != GF_ROW_OP || row->presence == 0;
        for (size_t call = 0; row->call && call < GF_COUNT(harmless); call++)
            is_harmless |= strcmp(row->call, harmless[call]) == 0;
        if (!is_harmless)
            return true;
    }
    return false;
}

static const struct gf_row *first_draw(const struct gf_section *section, const struct gf_pass *pass)
{
    int64_t index = 0;
    for (int64_t number = 0; number < pass->number; number++)
        index += gf_section_pass(section, number)->draws;
    for (size_t i = 0; i < section->row_count; i++) {
        const struct gf_row *row = section->rows[i];
        if (row->kind == GF_ROW_DRAW && row->pass.value == pass->number &&
            row->index.value == index)
            return row;
    }
    return NULL;
}

/* A renderbuffer may be attached to another framebuffer too, whose pass goes on with it. */
static bool keeps_any_depth(const struct gf_section *section)
{
    size_t cursor = 0;
    for (const struct gf_pass *pass; (pass = gf_map_next(&section->passes, &cursor));) {
        if (pass->private_depth && pass->draws > 0 && !(pass->cleared & GF_ATTACHED_DEPTH))
            return true;
    }
    return false;
}

static bool overwrites_all(const struct gf_row *row, const struct gf_pass *pass)
{
    return row && row->pixels > 0 && row->vertices <= QUAD_VERTICES && row->instances == 1 &&
           !row->state.blend && !row->state.masked &&
           gf_row_shaded_pixels(row) >= gf_pass_pixels(pass);
}

static int earlier_visits(const struct gf_section *section, const struct gf_pass *pass)
{
    int visits = 0;
    size_t cursor = 0;
    for (const struct gf_pass *other; (other = gf_map_next(&section->passes, &cursor));)
        visits += other->number < pass->number && other->draws > 0 &&
                  gf_pass_is_usual(section, other) &&
                  other->target.framebuffer == pass->target.framebuffer;
    return visits;
}

static bool is_large(const struct gf_section *section, const struct gf_pass *pass)
{
    double most = 0;
    size_t cursor = 0;
    for (const struct gf_pass *other; (other = gf_map_next(&section->passes, &cursor));)
        most = fmax(most, gf_pass_pixels(other));
    return gf_pass_pixels(pass) >= NOTABLE_SIZE * most;
}

/* Returns false if the pass wastes nothing. */
static bool describe(const struct gf_section *section, const struct gf_pass *pass,
                     struct gf_finding *finding)
{
    struct gf_phrase target = gf_pass_target_words(pass);
    bool is_window = !pass->target.framebuffer;
    bool loads = !((pass->cleared | pass->invalidated) & GF_ATTACHED_COLOR) && pass->target.format;
    if (is_window && loads && earlier_visits(section, pass)) {
        finding->evidence = gf_phrase("The frame leaves %s and comes back, so a GPU that draws in "
                                      "tiles may write it out and read it back",
                                      target.text);
        finding->fix = gf_phrase(
            "Finish the offscreen passes before the first glBindFramebuffer of the window.");
    } else if (!is_window && loads && overwrites_all(first_draw(section, pass), pass)) {
        finding->evidence = gf_phrase("The first draw overwrites all of %s, but a GPU that draws "
                                      "in tiles reads its old pixels in first",
                                      target.text);
        finding->fix = gf_phrase("Call glInvalidateFramebuffer (glDiscardFramebufferEXT on GLES 2) "
                                 "or glClear after binding it.");
    } else if (pass->private_depth && pass->cleared & ~pass->invalidated & GF_ATTACHED_DEPTH &&
               pass->target.format && !keeps_any_depth(section)) {
        finding->evidence = gf_phrase("The depth of %s is cleared before its next use, but a GPU "
                                      "that draws in tiles writes it out",
                                      target.text);
        finding->fix = gf_phrase("Call glInvalidateFramebuffer (glDiscardFramebufferEXT on GLES 2) "
                                 "on GL_DEPTH_ATTACHMENT after its last draw.");
    }
    return *finding->evidence.text;
}

/* Passes that have the same fix are one finding. */
static struct gf_finding *earlier_like(const struct gf_inquiry *inquiry,
                                       const struct gf_finding *finding)
{
    for (size_t i = 0; i < inquiry->findings->count; i++) {
        struct gf_finding *other = &inquiry->findings->of[i];
        if (other->rule == inquiry->rule && other->section == inquiry->section &&
            strcmp(other->fix.text, finding->fix.text) == 0)
            return other;
    }
    return NULL;
}

static void examine(const struct gf_inquiry *inquiry, const struct gf_pass *pass)
{
    const struct gf_section *section = inquiry->section;
    struct gf_finding finding = {.is_estimate = true, .what_if = "invalidate"};
    if (!pass->draws || !is_large(section, pass) || !describe(section, pass, &finding))
        return;
    struct gf_finding *joint = earlier_like(inquiry, &finding);
    if (!joint) {
        gf_phrase_add(&finding.evidence, "", ".");
        gf_findings_add(inquiry, finding);
        joint = earlier_like(inquiry, &finding);
    }
    const struct gf_row *row = first_draw(section, pass);
    if (row)
        gf_finding_take_draw(joint, row);
    joint->per_frame++;
    joint->bytes += gf_pass_pixels(pass) * PIXEL_BYTES;
    /* A software driver draws in the target's own memory. */
    if (!section->context->line->software && inquiry->options->bandwidth_gib_s > 0)
        joint->cost_ns =
            joint->bytes / (inquiry->options->bandwidth_gib_s * (1 << 30)) * GF_NS_PER_S;
}

static void find(const struct gf_inquiry *inquiry)
{
    /* A log with no watched frame does not say what passes clear. */
    const struct gf_section *section = inquiry->section;
    if (section->context->line->tiler && section->habits.watched && !has_copies(section))
        gf_for_each_pass(inquiry, examine);
}

const struct gf_finding_rule gf_target_reload_rule = {"target-reload", find};
