/* Samples copies that have mipmaps. The host's own texture may have no room for them. */
#include "counters/what_if/substitutes.h"

/* What is drawn to would need its mipmaps built anew in every frame. */
static bool wants(const struct gf_texture *original)
{
    return original->shape.levels == 1 && original->kind->target != GL_TEXTURE_RECTANGLE &&
           !gf_is_exposed(GL_TEXTURE, original->name);
}

static struct gf_miniature plan(const struct gf_texture *original)
{
    const struct gf_texture_shadow *shape = &original->shape;
    return (struct gf_miniature){
        .width = shape->width,
        .height = shape->height,
        .depth = GF_MAX(shape->depth, 1),
        .levels = gf_mip_chain_length(original->kind, shape->width, shape->height, shape->depth),
    };
}

/* GL need not scale compressed blocks, so their levels are cut from the first, which costs the
 * same. */
static bool fill(const struct gf_gl *gl, const struct gf_texture *original,
                 const struct gf_miniature *copy, struct gf_sampling *sampling)
{
    GLfloat *filter = gf_sampling_value(sampling, GL_TEXTURE_MIN_FILTER);
    if (!gf_filter_uses_mipmaps(original->min_filter))
        *filter = original->min_filter == GL_LINEAR ? GL_LINEAR_MIPMAP_NEAREST
                                                    : GL_NEAREST_MIPMAP_NEAREST;
    if (original->shape.compressed)
        return gf_miniature_fill(gl, original, copy, 1);

    struct gf_miniature first_level = *copy;
    first_level.levels = 1;
    if (!gl->has[GF_GL_FRAMEBUFFERS] || !gf_miniature_fill(gl, original, &first_level, 1))
        return false;
    gl->GenerateMipmap(original->kind->target);
    return !gf_gl_failed(gl);
}

static const struct gf_substitution substitution = {wants, plan, fill};

GF_DEFINE_SUBSTITUTING_CHANGE(gf_mipmaps_change, &substitution);
