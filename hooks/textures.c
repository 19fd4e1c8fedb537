#include "hooks/textures.h"

#include "counters/gl/formats.h"

#define MAX_LEVELS 32

static const struct shadowed_target {
    GLenum first, last; /* a cube's images have a target each */
    GLenum target;
    GLenum binding;
    enum gf_gl_feature feature;
} shadowed_targets[] = {
#define TARGET(name)                                                                               \
    GL_TEXTURE_##name, GL_TEXTURE_##name, GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name
    {TARGET(2D), GF_GL_SHADERS},
    {TARGET(CUBE_MAP), GF_GL_SHADERS},
    {GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, GL_TEXTURE_CUBE_MAP,
     GL_TEXTURE_BINDING_CUBE_MAP, GF_GL_SHADERS},
    {TARGET(3D), GF_GL_TEXTURE_3D},
    {TARGET(2D_ARRAY), GF_GL_VERSION_3},
#undef TARGET
};

/* NULL for a target that is not followed, or where asking for its binding could be an error. */
static const struct shadowed_target *find_target(const struct gf_context *context, GLenum target)
{
    for (size_t i = 0; !context->host.gl_forbidden && i < GF_COUNT(shadowed_targets); i++) {
        const struct shadowed_target *row = &shadowed_targets[i];
        if (target >= row->first && target <= row->last && context->gl.has[row->feature])
            return row;
    }
    return NULL;
}

void gf_textures_note_image(struct gf_context *context, GLenum target, GLint level,
                            const struct gf_texture_shadow *image)
{
    const struct shadowed_target *row = find_target(context, target);
    if (!row || level < 0 || level >= MAX_LEVELS ||
        (uint32_t)(image->width | image->height | image->depth) > UINT16_MAX)
        return;
    GLuint name = gf_gl_integer(&context->gl, row->binding);
    struct gf_texture_shadow shadow = gf_objects_texture(context->host.objects, name);
    if (shadow.immutable)
        return;

    int levels = GF_MAX(GF_MAX(shadow.levels, image->levels), level + 1);
    if (level == 0) {
        const struct gf_format *format = gf_format_find(image->internal_format);
        shadow = *image;
        shadow.target = row->target;
        shadow.compressed |= image->immutable && format && format->block_width > 1;
    }
    shadow.levels = image->immutable ? image->levels : levels;
    gf_objects_put_texture(context->host.objects, name, &shadow);
}

void gf_textures_note_mipmaps(struct gf_context *context, GLenum target)
{
    gf_textures_note_image(context, target, MAX_LEVELS - 1, &(struct gf_texture_shadow){0});
}

void gf_textures_forget(struct gf_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++)
        gf_objects_forget_texture(context->host.objects, names[i]);
}
