#include "counters/experiment/textures.h"

/* The first four are those of fixed function, which samples the first that a unit has enabled. */
#define FIXED_FUNCTION_KINDS 4

static const struct gf_texture_kind kinds[] = {
#define KIND(name) GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name
    {KIND(CUBE_MAP), "cube", 2, false, 6},
    {KIND(3D), "3d", 3, false, 1},
    {KIND(RECTANGLE), "rectangle", 2, false, 1},
    {KIND(2D), "2d", 2, false, 1},
    {KIND(2D_ARRAY), "2d_array", 2, true, 1},
    {KIND(CUBE_MAP_ARRAY), "cube_array", 2, true, 6},
    {KIND(1D), "1d"},
    {KIND(1D_ARRAY), "1d_array"},
    {KIND(BUFFER), "buffer"},
    {KIND(2D_MULTISAMPLE), "2d_multisample"},
    {KIND(2D_MULTISAMPLE_ARRAY), "2d_multisample_array"},
    {KIND(EXTERNAL_OES), "external"},
#undef KIND
};

static const char *filter_name(GLenum filter)
{
    static const struct {
        GLenum filter;
        const char *name;
    } names[] = {
        {GL_NEAREST, "nearest"},
        {GL_LINEAR, "linear"},
        {GL_NEAREST_MIPMAP_NEAREST, "nearest_mipmap_nearest"},
        {GL_LINEAR_MIPMAP_NEAREST, "linear_mipmap_nearest"},
        {GL_NEAREST_MIPMAP_LINEAR, "nearest_mipmap_linear"},
        {GL_LINEAR_MIPMAP_LINEAR, "linear_mipmap_linear"},
    };
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        if (names[i].filter == filter)
            return names[i].name;
    }
    return NULL;
}

int gf_mip_chain_length(const struct gf_texture_kind *kind, int width, int height, int depth)
{
    int longest = GF_MAX(GF_MAX(width, height), kind->dimensions == 3 ? depth : 1);
    int levels = 1;
    while (longest >> levels)
        levels++;
    return levels;
}

static GLfloat texture_parameter(const struct gf_gl *gl, GLenum target, GLenum name)
{
    GLfloat value = 0;
    gl->GetTexParameterfv(target, name, &value);
    return value;
}

GLfloat gf_texture_sampling(const struct gf_gl *gl, const struct gf_texture *texture, GLenum name)
{
    GLfloat value = 0;
    if (!texture->sampler)
        return texture_parameter(gl, texture->kind->target, name);
    gl->GetSamplerParameterfv(texture->sampler, name, &value);
    return value;
}

static GLint level_integer(const struct gf_gl *gl, const struct gf_texture *texture, int level,
                           GLenum name)
{
    GLenum target = texture->kind->target;
    GLint value = 0;
    gl->GetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                                             : target,
                               texture->base_level + level, name, &value);
    return value;
}

/* The driver's word stands. The shadow adds how the image was given, if it is of the same one. */
static void ask_shape(const struct gf_gl *gl, struct gf_texture *texture)
{
    struct gf_texture_shadow *shape = &texture->shape;
    GLenum internal_format = level_integer(gl, texture, 0, GL_TEXTURE_INTERNAL_FORMAT);
    int width = level_integer(gl, texture, 0, GL_TEXTURE_WIDTH);
    bool compressed = level_integer(gl, texture, 0, GL_TEXTURE_COMPRESSED);
    if (width != shape->width || (compressed && internal_format != shape->internal_format))
        *shape = (struct gf_texture_shadow){.internal_format = internal_format, .width = width};
    shape->compressed = compressed;
    shape->height = level_integer(gl, texture, 0, GL_TEXTURE_HEIGHT);
    shape->depth = level_integer(gl, texture, 0, GL_TEXTURE_DEPTH);

    int most = gf_mip_chain_length(texture->kind, shape->width, shape->height, shape->depth);
    for (shape->levels = 1; shape->levels < most; shape->levels++) {
        if (!level_integer(gl, texture, shape->levels, GL_TEXTURE_WIDTH))
            break;
    }
}

static void shift_shadow_to_base(struct gf_texture *texture)
{
    struct gf_texture_shadow *shape = &texture->shape;
    int shift = GF_MIN(texture->base_level, 30);
    shape->width >>= shift;
    shape->height = GF_MAX(shape->height >> shift, 1);
    if (texture->kind->dimensions == 3)
        shape->depth = GF_MAX(shape->depth >> shift, 1);
    shape->levels -= shift;
}

static void read_shape(const struct gf_device *device, struct gf_texture *texture)
{
    const struct gf_gl *gl = device->gl;
    GLenum target = texture->kind->target;
    struct gf_texture_shadow *shape = &texture->shape;
    GLfloat max_level = 1000;
    if (!gl->is_es || gl->has[GF_GL_VERSION_3]) {
        texture->base_level = (int)GF_MIN(texture_parameter(gl, target, GL_TEXTURE_BASE_LEVEL), 30);
        max_level = GF_MIN(texture_parameter(gl, target, GL_TEXTURE_MAX_LEVEL), max_level);
    }
    *shape = gf_objects_texture(device->host->objects, texture->name);
    shift_shadow_to_base(texture);
    if (gl->has[GF_GL_TEXTURE_QUERIES])
        ask_shape(gl, texture);

    int chain = gf_mip_chain_length(texture->kind, shape->width, shape->height, shape->depth);
    int reachable = GF_MIN(chain, (int)max_level - texture->base_level + 1);
    shape->levels = gf_filter_uses_mipmaps(texture->min_filter)
                        ? GF_MAX(GF_MIN(shape->levels, reachable), 1)
                        : 1;
    texture->format = gf_format_find(shape->internal_format);
}

static void read_texture(const struct gf_device *device, struct gf_texture *texture)
{
    const struct gf_gl *gl = device->gl;
    if (texture->kind->target == GL_TEXTURE_BUFFER && gl->version >= (gl->is_es ? 32 : 43))
        texture->buffer_bytes = level_integer(gl, texture, 0, GL_TEXTURE_BUFFER_SIZE);
    if (!texture->kind->dimensions) {
        texture->is_of_unknown_size = texture->kind->target != GL_TEXTURE_1D;
        return;
    }
    if (gl->has[GF_GL_SAMPLERS])
        texture->sampler = gf_gl_integer(gl, GL_SAMPLER_BINDING);
    texture->min_filter = (GLenum)gf_texture_sampling(gl, texture, GL_TEXTURE_MIN_FILTER);
    texture->mag_filter = (GLenum)gf_texture_sampling(gl, texture, GL_TEXTURE_MAG_FILTER);
    read_shape(device, texture);
    texture->is_of_unknown_size =
        !texture->shape.width && texture->name && !gl->has[GF_GL_TEXTURE_QUERIES];
    if (gl->has[GF_GL_ANISOTROPY])
        texture->anisotropy =
            (int)ceilf(fminf(gf_texture_sampling(gl, texture, GL_TEXTURE_MAX_ANISOTROPY), 64));
}

static void add(const struct gf_device *device, struct gf_textures *textures,
                const struct gf_texture_kind *kind, int unit, bool fetched)
{
    for (size_t i = 0; i < textures->count; i++) {
        if (textures->items[i].unit == unit) {
            textures->items[i].fetched |= fetched;
            return;
        }
    }
    if (textures->count == GF_COUNT(textures->items)) {
        textures->problem = "it samples too many textures";
        return;
    }
    struct gf_texture *texture = &textures->items[textures->count++];
    device->gl->ActiveTexture(GL_TEXTURE0 + unit);
    *texture = (struct gf_texture){
        .kind = kind,
        .unit = unit,
        .name = gf_gl_integer(device->gl, kind->binding),
        .fetched = fetched,
    };
    read_texture(device, texture);
}

static const struct gf_texture_kind *kind_of(GLenum target)
{
    for (size_t i = 0; i < GF_COUNT(kinds); i++) {
        if (kinds[i].target == target)
            return &kinds[i];
    }
    return NULL;
}

static void survey_program(const struct gf_device *device, GLuint program,
                           const struct gf_shader_traits *traits, struct gf_textures *textures)
{
    struct gf_uniform uniform;
    for (GLint i = 0; gf_program_uniform(device->gl, program, i, &uniform); i++) {
        const struct gf_texture_kind *kind = kind_of(gf_sampler_target(uniform.type));
        for (int element = 0; kind && element < uniform.size; element++) {
            GLint unit = gf_uniform_unit(device->gl, program, &uniform, element);
            if (unit >= 0)
                add(device, textures, kind, unit, gf_shader_may_fetch(traits, uniform.name));
            else if (element == 0)
                textures->problem = "a sampler uniform has no name";
        }
    }
}

static void survey_fixed_function(const struct gf_device *device, struct gf_textures *textures)
{
    const struct gf_gl *gl = device->gl;
    for (int unit = gf_gl_integer(gl, GL_MAX_TEXTURE_UNITS) - 1; unit >= 0; unit--) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < FIXED_FUNCTION_KINDS; i++) {
            if (gl->IsEnabled(kinds[i].target))
                add(device, textures, &kinds[i], unit, false);
        }
    }
}

void gf_textures_survey(const struct gf_device *device, const struct gf_programs *programs,
                        struct gf_textures *textures)
{
    *textures = (struct gf_textures){0};
    for (size_t i = 0; programs->whole.has_samplers && i < programs->count; i++)
        survey_program(device, programs->names[i], &programs->whole.traits, textures);
    if (gf_program_lacks_fragment_stage(&programs->whole) && device->gl->has_fixed_function)
        survey_fixed_function(device, textures);
    /* The failures so far are questions that the context did not know. */
    gf_gl_failed(device->gl);
}

bool gf_texture_may_be_large(const struct gf_texture *texture)
{
    const struct gf_texture_shadow *shape = &texture->shape;
    int64_t texels = (int64_t)shape->width * shape->height * GF_MAX(shape->depth, 1);
    if (texture->buffer_bytes)
        return texture->buffer_bytes > GF_CACHED_BYTES;
    return texture->is_of_unknown_size || texels > GF_STAND_IN_TEXELS;
}

bool gf_texture_can_rebind(const struct gf_device *device, const struct gf_texture *each)
{
    const struct gf_gl *gl = device->gl;
    struct gf_objects *objects = device->host->objects;
    struct gf_binding texture = {GL_TEXTURE, each->name, each->kind->target, each->unit};
    struct gf_binding sampler = {GL_SAMPLER, each->sampler, .unit = each->unit};
    struct gf_binding buffer = {GL_BUFFER, gf_gl_unpack_buffer(gl), GL_PIXEL_UNPACK_BUFFER};
    return gf_objects_can_rebind(objects, gl, texture) &&
           gf_objects_can_rebind(objects, gl, sampler) &&
           gf_objects_can_rebind(objects, gl, buffer);
}

static int64_t bytes_of(const struct gf_texture *texture)
{
    const struct gf_texture_shadow *shape = &texture->shape;
    struct gf_format format = {.block_width = 1, .block_height = 1};
    if (texture->format && texture->format->block_bytes)
        format = *texture->format;
    else
        format.block_bytes = gf_pixel_bytes(shape->format, shape->type);

    int64_t bytes = 0;
    for (int level = 0; level < shape->levels; level++) {
        int depth = shape->depth >> (texture->kind->dimensions == 3 ? level : 0);
        bytes += gf_format_image_bytes(&format, GF_MAX(shape->width >> level, 1),
                                       GF_MAX(shape->height >> level, 1), GF_MAX(depth, 1));
    }
    return texture->kind->target == GL_TEXTURE_CUBE_MAP ? bytes * 6 : bytes;
}

static int or_absent(int value, bool known)
{
    return known ? value : (int)GF_ABSENT;
}

struct gf_texture_info gf_texture_describe(const struct gf_texture *texture)
{
    const struct gf_texture_shadow *shape = &texture->shape;
    bool known = shape->width > 0;
    int64_t bytes = known ? bytes_of(texture) : texture->buffer_bytes;
    return (struct gf_texture_info){
        .target = texture->kind->name,
        .format = known && texture->format ? texture->format->name : NULL,
        .min_filter = filter_name(texture->min_filter),
        .mag_filter = filter_name(texture->mag_filter),
        .width = or_absent(shape->width, known),
        .height = or_absent(shape->height, known),
        .depth = or_absent(shape->depth, shape->depth > 1),
        .levels = or_absent(shape->levels, known),
        .bytes = bytes ? bytes : GF_ABSENT,
        .anisotropy = texture->anisotropy > 1 ? texture->anisotropy : 0,
        .fetched = texture->fetched,
    };
}
