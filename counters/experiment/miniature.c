#include "counters/experiment/miniature.h"

#include <stdlib.h>

#include "counters/gl/target.h"

/* Layer numbers clamp, so an array needs only a few layers to do the same work. */
#define MAX_LAYERS 2

struct size {
    int width, height, depth;
};

static bool is_power_of_two(int value)
{
    return (value & (value - 1)) == 0;
}

/* Drivers take a faster path for powers of two, so a side must not become one. */
static int shrink(int side, int shift)
{
    int small = GF_MAX(side >> shift, 1);
    while (!is_power_of_two(side) && is_power_of_two(small))
        small++;
    return small;
}

struct gf_miniature gf_miniature_plan(const struct gf_texture *original)
{
    const struct gf_texture_shadow *shape = &original->shape;
    const struct gf_texture_kind *kind = original->kind;
    struct gf_miniature small = {.depth = GF_CLAMP(shape->depth, 1, MAX_LAYERS * kind->faces)};
    for (;; small.shift++) {
        small.width = shrink(shape->width, small.shift);
        small.height = shrink(shape->height, small.shift);
        if (kind->dimensions == 3)
            small.depth = shrink(shape->depth, small.shift);
        if ((int64_t)small.width * small.height * (kind->dimensions == 3 ? small.depth : 1) <=
            GF_STAND_IN_TEXELS)
            break;
    }
    int chain = gf_mip_chain_length(kind, small.width, small.height, small.depth);
    small.levels = GF_MIN(shape->levels, chain);
    return small;
}

static struct size level_size(const struct gf_texture_kind *kind, struct size base, int level)
{
    return (struct size){
        GF_MAX(base.width >> level, 1),
        GF_MAX(base.height >> level, 1),
        GF_MAX(base.depth >> (kind->dimensions == 3 ? level : 0), 1),
    };
}

static struct size miniature_size(const struct gf_texture *original,
                                  const struct gf_miniature *miniature, int level)
{
    return level_size(original->kind,
                      (struct size){miniature->width, miniature->height, miniature->depth}, level);
}

static bool has_depth(const struct gf_texture_kind *kind)
{
    return kind->dimensions == 3 || kind->is_array;
}

/* The targets through which a texture's images are given: six for a cube, else one. */
static int image_target_count(const struct gf_texture_kind *kind)
{
    return kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
}

static GLenum image_target(const struct gf_texture_kind *kind, int index)
{
    return kind->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)index
                                               : kind->target;
}

static void specify_compressed(const struct gf_gl *gl, const struct gf_texture *original,
                               GLenum target, int level, struct size size)
{
    GLenum internal_format = original->shape.internal_format;
    GLsizei bytes = gf_format_image_bytes(original->format, size.width, size.height, size.depth);
    /* Desktop GL would read them with the host's row length and skips, and accepts NULL. */
    void *zeros = gl->is_es ? calloc(1, bytes) : NULL;
    if (has_depth(original->kind))
        gl->CompressedTexImage3D(target, level, internal_format, size.width, size.height,
                                 size.depth, 0, bytes, zeros);
    else
        gl->CompressedTexImage2D(target, level, internal_format, size.width, size.height, 0, bytes,
                                 zeros);
    free(zeros);
}

static void specify_image(const struct gf_gl *gl, const struct gf_texture *original, GLenum target,
                          int level, struct size size)
{
    const struct gf_texture_shadow *shape = &original->shape;
    /* Without the host's own upload to go by, the internal format is an unsized one. */
    GLenum format = shape->format ? shape->format : shape->internal_format;
    GLenum type = shape->format ? shape->type : GL_UNSIGNED_BYTE;
    if (shape->compressed)
        specify_compressed(gl, original, target, level, size);
    else if (has_depth(original->kind))
        gl->TexImage3D(target, level, shape->internal_format, size.width, size.height, size.depth,
                       0, format, type, NULL);
    else
        gl->TexImage2D(target, level, shape->internal_format, size.width, size.height, 0, format,
                       type, NULL);
}

static void specify_images(const struct gf_gl *gl, const struct gf_texture *original,
                           const struct gf_miniature *miniature)
{
    GLuint unpack_buffer = gf_gl_unpack_buffer(gl);
    if (unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int level = 0; level < miniature->levels; level++) {
        for (int i = 0; i < image_target_count(original->kind); i++)
            specify_image(gl, original, image_target(original->kind, i), level,
                          miniature_size(original, miniature, level));
    }
    if (unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer);
}

static void specify_storage(const struct gf_gl *gl, const struct gf_texture *original,
                            const struct gf_miniature *small)
{
    GLenum target = original->kind->target;
    GLenum format = original->shape.internal_format;
    if (has_depth(original->kind))
        gl->TexStorage3D(target, small->levels, format, small->width, small->height, small->depth);
    else
        gl->TexStorage2D(target, small->levels, format, small->width, small->height);
}

bool gf_miniature_allocate(const struct gf_gl *gl, const struct gf_texture *original,
                           struct gf_miniature *miniature)
{
    const struct gf_texture_shadow *shape = &original->shape;
    bool is_sized = original->format && original->format->block_bytes;
    /* The host's own way is sure to be accepted, and to give the same layout in memory. */
    bool follows_host = shape->format || (shape->compressed && !shape->immutable && is_sized);
    if ((shape->compressed && !is_sized) ||
        (has_depth(original->kind) && !gl->has[GF_GL_TEXTURE_3D]) ||
        (gl->is_no_error && !follows_host && !is_sized))
        return false;

    gl->GenTextures(1, &miniature->name);
    gl->BindTexture(original->kind->target, miniature->name);
    if (!follows_host && is_sized && gl->has[GF_GL_TEXTURE_STORAGE])
        specify_storage(gl, original, miniature);
    else
        specify_images(gl, original, miniature);
    return !gf_gl_failed(gl);
}

struct patch {
    int level, x, y, width, height, depth;
    int source_level, source_x, source_y, source_z;
};

typedef void copy_patch(const struct gf_gl *gl, const struct gf_texture *original,
                        const struct gf_miniature *miniature, const struct patch *patch);

static void copy_directly(const struct gf_gl *gl, const struct gf_texture *original,
                          const struct gf_miniature *miniature, const struct patch *p)
{
    GLenum target = original->kind->target;
    gl->CopyImageSubData(original->name, target, p->source_level, p->source_x, p->source_y,
                         p->source_z, miniature->name, target, p->level, p->x, p->y, 0, p->width,
                         p->height, p->depth * image_target_count(original->kind));
}

static void copy_through_framebuffer(const struct gf_gl *gl, const struct gf_texture *original,
                                     const struct gf_miniature *miniature, const struct patch *p)
{
    (void)miniature;
    for (int i = 0; i < image_target_count(original->kind); i++) {
        GLenum target = image_target(original->kind, i);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, original->name,
                                 p->source_level);
        gl->CopyTexSubImage2D(target, p->level, p->x, p->y, p->source_x, p->source_y, p->width,
                              p->height);
    }
}

static int round_down(int64_t value, int step)
{
    return (int)(value / step * step);
}

static void fill_level(const struct gf_gl *gl, const struct gf_texture *original,
                       const struct gf_miniature *miniature, int level, int tiles, copy_patch *copy)
{
    const struct gf_texture_shadow *shape = &original->shape;
    /* GLES 2 can attach only the first level. */
    int source_level =
        gl->is_es && gl->version < 30 ? 0 : GF_MIN(level + miniature->shift, shape->levels - 1);
    struct size from = level_size(
        original->kind, (struct size){shape->width, shape->height, shape->depth}, source_level);
    struct size to = miniature_size(original, miniature, level);
    int block_width = shape->compressed ? original->format->block_width : 1;
    int block_height = shape->compressed ? original->format->block_height : 1;
    int width = round_down(GF_MIN(to.width, from.width), block_width);
    int height = round_down(GF_MIN(to.height, from.height), block_height);
    if (from.width <= to.width && from.height <= to.height)
        tiles = 1;
    int step_x = GF_MAX(round_down(width / tiles, block_width), block_width);
    int step_y = GF_MAX(round_down(height / tiles, block_height), block_height);

    struct patch p = {
        .level = level,
        .source_level = original->base_level + source_level,
        .depth = GF_MIN(to.depth, from.depth),
        .source_z = original->kind->dimensions == 3 ? GF_MAX(from.depth - to.depth, 0) / 2 : 0,
    };
    for (p.y = 0; p.y < height; p.y += step_y) {
        for (p.x = 0; p.x < width; p.x += step_x) {
            p.width = GF_MIN(step_x, width - p.x);
            p.height = GF_MIN(step_y, height - p.y);
            p.source_x = round_down((int64_t)p.x * from.width / width, block_width);
            p.source_y = round_down((int64_t)p.y * from.height / height, block_height);
            copy(gl, original, miniature, &p);
        }
    }
}

static bool fill_levels(const struct gf_gl *gl, const struct gf_texture *original,
                        const struct gf_miniature *miniature, int tiles, copy_patch *copy)
{
    for (int level = 0; level < miniature->levels; level++) {
        fill_level(gl, original, miniature, level, tiles, copy);
        if (gf_gl_failed(gl))
            return false;
    }
    return true;
}

static bool fill_through_framebuffer(const struct gf_gl *gl, const struct gf_texture *original,
                                     const struct gf_miniature *miniature, int tiles)
{
    struct gf_framebuffers bound = gf_framebuffers_bound(gl);
    GLuint framebuffer;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image_target(original->kind, 0),
                             original->name, original->base_level);
    bool filled = gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
                  fill_levels(gl, original, miniature, tiles, copy_through_framebuffer);

    gf_framebuffers_bind(gl, bound);
    gl->DeleteFramebuffers(1, &framebuffer);
    return !gf_gl_failed(gl) && filled;
}

bool gf_miniature_fill(const struct gf_gl *gl, const struct gf_texture *original,
                       const struct gf_miniature *miniature, int tiles)
{
    if (!original->name)
        return false;
    if (gl->has[GF_GL_COPY_IMAGE] && fill_levels(gl, original, miniature, tiles, copy_directly))
        return true;
    return gl->has[GF_GL_FRAMEBUFFERS] && !gl->is_no_error && !original->shape.compressed &&
           !has_depth(original->kind) && fill_through_framebuffer(gl, original, miniature, tiles);
}
