#include "counters/experiment/parameters.h"

enum availability {
    EVERYWHERE,
    NOT_GLES_2,
    DESKTOP,
    COMPATIBILITY,
    WITH_FEATURE,
};

struct parameter {
    GLenum name;
    enum availability availability;
    enum gf_gl_feature feature;
};

static const struct parameter sampling_parameters[] = {
    {GL_TEXTURE_MIN_FILTER},
    {GL_TEXTURE_MAG_FILTER},
    {GL_TEXTURE_WRAP_S},
    {GL_TEXTURE_WRAP_T},
    {GL_TEXTURE_WRAP_R, WITH_FEATURE, GF_GL_TEXTURE_3D},
    {GL_TEXTURE_MIN_LOD, NOT_GLES_2},
    {GL_TEXTURE_MAX_LOD, NOT_GLES_2},
    {GL_TEXTURE_COMPARE_MODE, NOT_GLES_2},
    {GL_TEXTURE_COMPARE_FUNC, NOT_GLES_2},
    {GL_TEXTURE_LOD_BIAS, DESKTOP},
    {GL_TEXTURE_SRGB_DECODE_EXT, WITH_FEATURE, GF_GL_SRGB_DECODE},
};

/* These belong to the texture even when a sampler object is bound. */
static const struct parameter view_parameters[] = {
    {GL_TEXTURE_SWIZZLE_R, WITH_FEATURE, GF_GL_TEXTURE_SWIZZLE},
    {GL_TEXTURE_SWIZZLE_G, WITH_FEATURE, GF_GL_TEXTURE_SWIZZLE},
    {GL_TEXTURE_SWIZZLE_B, WITH_FEATURE, GF_GL_TEXTURE_SWIZZLE},
    {GL_TEXTURE_SWIZZLE_A, WITH_FEATURE, GF_GL_TEXTURE_SWIZZLE},
    {GL_DEPTH_TEXTURE_MODE, COMPATIBILITY},
};

static bool exists(const struct gf_gl *gl, const struct parameter *parameter)
{
    const bool by_availability[] = {
        [EVERYWHERE] = true,
        [NOT_GLES_2] = !gl->is_es || gl->has[GF_GL_VERSION_3],
        [DESKTOP] = !gl->is_es,
        [COMPATIBILITY] = gl->has_fixed_function,
        [WITH_FEATURE] = gl->has[parameter->feature],
    };
    return by_availability[parameter->availability];
}

static struct gf_sampling read_parameters(const struct gf_gl *gl, const struct gf_texture *texture,
                                          const struct parameter *parameters, size_t count)
{
    struct gf_sampling sampling = {0};
    for (size_t i = 0; i < count; i++) {
        if (!exists(gl, &parameters[i]))
            continue;
        sampling.names[sampling.count] = parameters[i].name;
        sampling.values[sampling.count++] = gf_texture_sampling(gl, texture, parameters[i].name);
    }
    return sampling;
}

struct gf_sampling gf_sampling_read(const struct gf_gl *gl, const struct gf_texture *texture)
{
    return read_parameters(gl, texture, sampling_parameters, GF_COUNT(sampling_parameters));
}

struct gf_sampling gf_sampling_read_view(const struct gf_gl *gl, const struct gf_texture *texture)
{
    struct gf_texture without_sampler = *texture;
    without_sampler.sampler = 0;
    return read_parameters(gl, &without_sampler, view_parameters, GF_COUNT(view_parameters));
}

void gf_sampling_write(const struct gf_sampling *sampling, void (*set)(GLuint, GLenum, GLfloat),
                       GLuint object)
{
    for (size_t i = 0; i < sampling->count; i++)
        set(object, sampling->names[i], sampling->values[i]);
}

GLfloat *gf_sampling_value(struct gf_sampling *sampling, GLenum name)
{
    for (size_t i = 0; i < sampling->count; i++) {
        if (sampling->names[i] == name)
            return &sampling->values[i];
    }
    return NULL;
}
