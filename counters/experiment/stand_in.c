#include "counters/experiment/stand_in.h"

/* Just past the point where magnification turns into minification between two levels. */
#define MINIFYING_LOD 0.25F
#define TILES_IF_TEXELS_MATTER 8
#define TILES_OTHERWISE 2

static bool lod_matters(const struct gf_texture *texture)
{
    return texture->min_filter != texture->mag_filter;
}

/* GLES 2 has no say in the level of detail, so it gets filters that cost the same at any. */
static void use_one_level(struct gf_sampling *sampling, GLenum min_filter)
{
    bool is_linear = min_filter == GL_LINEAR || min_filter == GL_LINEAR_MIPMAP_NEAREST ||
                     min_filter == GL_LINEAR_MIPMAP_LINEAR;
    *gf_sampling_value(sampling, GL_TEXTURE_MAG_FILTER) = is_linear ? GL_LINEAR : GL_NEAREST;
    if (gf_filter_uses_mipmaps(min_filter))
        *gf_sampling_value(sampling, GL_TEXTURE_MIN_FILTER) =
            is_linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
}

/* Takes out, for the original and its miniature, whatever would make a smaller texture cheaper to
 * filter. */
static struct gf_sampling level(struct gf_sampling sampling, const struct gf_texture *texture)
{
    GLfloat *min_lod = gf_sampling_value(&sampling, GL_TEXTURE_MIN_LOD);
    if (!lod_matters(texture) || gf_sampling_value(&sampling, GL_TEXTURE_LOD_BIAS))
        return sampling;
    if (min_lod)
        *min_lod = GF_MAX(*min_lod, MINIFYING_LOD);
    else
        use_one_level(&sampling, texture->min_filter);
    return sampling;
}

/* A bias gives the miniature the original's level of detail, and so its choice of filter. */
static struct gf_sampling for_miniature(struct gf_sampling sampling,
                                        const struct gf_stand_in *stand_in)
{
    const struct gf_miniature *miniature = &stand_in->miniature;
    GLfloat *bias = gf_sampling_value(&sampling, GL_TEXTURE_LOD_BIAS);
    if (!bias || !lod_matters(stand_in->original))
        return sampling;
    *bias += (GLfloat)miniature->shift;
    /* Past its last level, trilinear filtering would read only one. */
    if (miniature->levels < stand_in->original->shape.levels) {
        GLfloat *min_lod = gf_sampling_value(&sampling, GL_TEXTURE_MIN_LOD);
        GLfloat *max_lod = gf_sampling_value(&sampling, GL_TEXTURE_MAX_LOD);
        *max_lod = GF_MIN(*max_lod, (GLfloat)miniature->levels - 1.5F);
        *min_lod = GF_MIN(*min_lod, *max_lod);
    }
    return sampling;
}

static bool same_values(const struct gf_sampling *a, const struct gf_sampling *b)
{
    for (size_t i = 0; i < a->count; i++) {
        if (a->values[i] < b->values[i] || a->values[i] > b->values[i])
            return false;
    }
    return true;
}

/* The original must be bound. Changing it is the last resort: another context could be using it. */
static bool level_original(struct gf_stand_in *stand_in, const struct gf_device *device,
                           const struct gf_sampling *levelled)
{
    const struct gf_gl *gl = stand_in->gl;
    if (same_values(levelled, &stand_in->host_sampling))
        return true;
    if (gl->has[GF_GL_SAMPLERS]) {
        gl->GenSamplers(1, &stand_in->levelled_sampler);
        gf_sampling_write(levelled, gl->SamplerParameterf, stand_in->levelled_sampler);
        return true;
    }
    if (gf_objects_are_shared(device->host->objects))
        return false;
    stand_in->original_is_levelled = true;
    gf_sampling_write(levelled, gl->TexParameterf, stand_in->original->kind->target);
    return true;
}

/* The miniature must be bound. A rectangle texture refuses some of these, and needs none. */
static void set_up_miniature(const struct gf_stand_in *stand_in, const struct gf_sampling *levelled,
                             const struct gf_sampling *view)
{
    const struct gf_gl *gl = stand_in->gl;
    GLenum target = stand_in->original->kind->target;
    struct gf_sampling sampling = for_miniature(*levelled, stand_in);
    gf_sampling_write(&sampling, gl->TexParameterf, target);
    gf_sampling_write(view, gl->TexParameterf, target);
    if (gf_sampling_value(&sampling, GL_TEXTURE_MAX_LOD))
        gl->TexParameterf(target, GL_TEXTURE_MAX_LEVEL, (GLfloat)stand_in->miniature.levels - 1);
    gf_gl_failed(gl);
}

/* Makes the original's unit the active one. */
static void adopt(struct gf_stand_in *stand_in, const struct gf_gl *gl,
                  const struct gf_texture *original)
{
    gl->ActiveTexture(GL_TEXTURE0 + original->unit);
    *stand_in = (struct gf_stand_in){
        .gl = gl,
        .original = original,
        .host_sampling = gf_sampling_read(gl, original),
    };
}

/* False if there can be none. It has to be finished either way. */
static bool init(struct gf_stand_in *stand_in, const struct gf_device *device,
                 const struct gf_texture *original, bool texels_matter)
{
    *stand_in = (struct gf_stand_in){0};
    if (!original->kind->dimensions || original->is_of_unknown_size || original->fetched ||
        original->anisotropy > 1 || !gf_texture_can_rebind(device, original))
        return false;

    const struct gf_gl *gl = device->gl;
    adopt(stand_in, gl, original);
    struct gf_sampling view = gf_sampling_read_view(gl, original);

    struct gf_sampling levelled = level(stand_in->host_sampling, original);
    if (!level_original(stand_in, device, &levelled))
        return false;
    gf_gl_failed(gl);

    stand_in->miniature = gf_miniature_plan(original);
    if (!gf_miniature_allocate(gl, original, &stand_in->miniature))
        return false;
    set_up_miniature(stand_in, &levelled, &view);
    bool filled = gf_miniature_fill(gl, original, &stand_in->miniature,
                                    texels_matter ? TILES_IF_TEXELS_MATTER : TILES_OTHERWISE);
    gl->BindTexture(original->kind->target, original->name);
    return filled || !texels_matter;
}

static void bind(const struct gf_stand_in *stand_in, GLuint texture, GLuint sampler)
{
    const struct gf_gl *gl = stand_in->gl;
    gl->ActiveTexture(GL_TEXTURE0 + stand_in->original->unit);
    if (stand_in->miniature.name)
        gl->BindTexture(stand_in->original->kind->target, texture);
    if (stand_in->original->sampler || stand_in->levelled_sampler)
        gl->BindSampler(stand_in->original->unit, sampler);
}

void gf_stand_ins_select(const struct gf_stand_ins *stand_ins, enum gf_texels texels)
{
    for (size_t i = 0; i < stand_ins->count; i++) {
        const struct gf_stand_in *stand_in = &stand_ins->items[i];
        const struct gf_texture *original = stand_in->original;
        if (texels == GF_CACHED_TEXELS)
            bind(stand_in, stand_in->miniature.name, 0);
        else
            bind(stand_in, original->name,
                 stand_in->levelled_sampler ? stand_in->levelled_sampler : original->sampler);
    }
}

static void finish(struct gf_stand_in *stand_in)
{
    const struct gf_gl *gl = stand_in->gl;
    const struct gf_texture *original = stand_in->original;
    if (!original)
        return;
    bind(stand_in, original->name, original->sampler);
    if (stand_in->original_is_levelled)
        gf_sampling_write(&stand_in->host_sampling, gl->TexParameterf, original->kind->target);
    if (stand_in->levelled_sampler)
        gl->DeleteSamplers(1, &stand_in->levelled_sampler);
    gl->DeleteTextures(1, &stand_in->miniature.name);
}

void gf_stand_ins_finish(struct gf_stand_ins *stand_ins)
{
    for (; stand_ins->count > 0; stand_ins->count--)
        finish(&stand_ins->items[stand_ins->count - 1]);
}

void gf_stand_ins_init(struct gf_stand_ins *stand_ins, const struct gf_device *device,
                       const struct gf_textures *textures, const struct gf_program *program)
{
    const struct gf_shader_traits *traits = &program->traits;
    bool is_faithful = !traits->unknown && !traits->loops_on_texels &&
                       !(program->memory.uses[0] & GF_USES_TEXTURES);
    for (size_t i = 0; is_faithful && i < textures->count; i++) {
        const struct gf_texture *texture = &textures->items[i];
        if (gf_texture_may_be_large(texture) && texture->kind->target != GL_TEXTURE_BUFFER)
            is_faithful = init(&stand_ins->items[stand_ins->count++], device, texture,
                               traits->branches_on_texels);
    }
    if (!is_faithful)
        gf_stand_ins_finish(stand_ins);
    gf_stand_ins_select(stand_ins, GF_CACHED_TEXELS);
    gf_gl_failed(device->gl);
}

static bool init_isotropic(struct gf_stand_in *stand_in, const struct gf_device *device,
                           const struct gf_texture *original)
{
    struct gf_sampling *host = &stand_in->host_sampling;
    adopt(stand_in, device->gl, original);
    host->names[host->count] = GL_TEXTURE_MAX_ANISOTROPY;
    host->values[host->count++] =
        gf_texture_sampling(device->gl, original, GL_TEXTURE_MAX_ANISOTROPY);
    struct gf_sampling isotropic = *host;
    isotropic.values[host->count - 1] = 1;
    return level_original(stand_in, device, &isotropic);
}

bool gf_stand_ins_init_isotropic(struct gf_stand_ins *stand_ins, const struct gf_device *device,
                                 const struct gf_textures *textures)
{
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < textures->count; i++) {
        const struct gf_texture *texture = &textures->items[i];
        if (texture->anisotropy > 1)
            is_whole = gf_texture_can_rebind(device, texture) &&
                       init_isotropic(&stand_ins->items[stand_ins->count++], device, texture);
    }
    gf_stand_ins_select(stand_ins, GF_OWN_TEXELS);
    gf_gl_failed(device->gl);
    return is_whole;
}
