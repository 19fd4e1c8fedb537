#include "counters/what_if/substitutes.h"

#include <unistd.h>

#define MAX_COPIES 4096
/* Of the machine's free memory, so that a board is not driven into swap. */
#define MOST_OF_FREE_MEMORY 0.5
#define MAX_BYTES (INT64_C(1) << 30)

struct copy {
    GLuint name;
    const char *refusal;
};

static bool is_wanted(const struct gf_substitution *substitution, const struct gf_texture *texture)
{
    return texture->kind->dimensions && !texture->fetched && !texture->is_of_unknown_size &&
           gf_texture_may_be_large(texture) && substitution->wants(texture);
}

bool gf_substitutes_apply_to(const struct gf_substitution *substitution,
                             const struct gf_subject *subject)
{
    for (size_t i = 0; i < subject->textures.count; i++) {
        if (is_wanted(substitution, &subject->textures.items[i]))
            return true;
    }
    return false;
}

static bool take_room(struct gf_substitutes *substitutes, const struct gf_texture *original,
                      const struct gf_miniature *copy)
{
    struct gf_texture planned = *original;
    planned.shape.width = copy->width;
    planned.shape.height = copy->height;
    planned.shape.levels = copy->levels;
    int64_t bytes = GF_MAX(gf_texture_describe(&planned).bytes, 0);
    double free_bytes = (double)sysconf(_SC_AVPHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (substitutes->bytes + bytes > MAX_BYTES || (double)bytes > MOST_OF_FREE_MEMORY * free_bytes)
        return false;
    substitutes->bytes += bytes;
    return true;
}

/* The original's unit must be active. */
static struct copy make(struct gf_substitutes *substitutes,
                        const struct gf_substitution *substitution, const struct gf_gl *gl,
                        const struct gf_texture *original)
{
    GLenum target = original->kind->target;
    struct gf_sampling sampling = gf_sampling_read(gl, original);
    struct gf_sampling view = gf_sampling_read_view(gl, original);
    struct gf_miniature copy = substitution->plan(original);
    if (!take_room(substitutes, original, &copy))
        return (struct copy){.refusal = "a copy of its texture would take too much memory"};

    gf_gl_failed(gl);
    if (!gf_miniature_allocate(gl, original, &copy) ||
        !substitution->fill(gl, original, &copy, &sampling)) {
        gl->DeleteTextures(1, &copy.name);
        gl->BindTexture(target, original->name);
        return (struct copy){.refusal = "the driver cannot make such a copy of its texture"};
    }
    gf_sampling_write(&sampling, gl->TexParameterf, target);
    gf_sampling_write(&view, gl->TexParameterf, target);
    if (gf_sampling_value(&sampling, GL_TEXTURE_MAX_LOD))
        gl->TexParameterf(target, GL_TEXTURE_MAX_LEVEL, (GLfloat)copy.levels - 1);
    if (original->anisotropy > 1)
        gl->TexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY, (GLfloat)original->anisotropy);
    return (struct copy){copy.name};
}

/* A copy's texels grow stale, which costs the same. Its shape and filters must not. */
static uint64_t key_of(const struct gf_texture *texture)
{
    const uint64_t parts[] = {
        texture->name,        texture->kind->target, texture->shape.internal_format,
        texture->shape.width, texture->shape.height, texture->shape.levels,
        texture->sampler,     texture->min_filter,   texture->mag_filter,
        texture->anisotropy,
    };
    uint64_t key = GF_HASH_SEED;
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        key = gf_hash_number(key, parts[i]);
    return key;
}

static void bind(const struct gf_gl *gl, const struct gf_texture *original, GLuint texture,
                 GLuint sampler)
{
    gl->ActiveTexture(GL_TEXTURE0 + original->unit);
    gl->BindTexture(original->kind->target, texture);
    if (original->sampler)
        gl->BindSampler(original->unit, sampler);
}

const char *gf_substitutes_bind(struct gf_substitutes *substitutes,
                                const struct gf_substitution *substitution,
                                const struct gf_subject *subject)
{
    const struct gf_gl *gl = subject->device->gl;
    const char *refusal = NULL;
    substitutes->copies.value_size = sizeof(struct copy);
    if (subject->programs.whole.traits.loops_on_texels)
        return "its shader loops on what it samples, and might never end";

    for (size_t i = 0; i < subject->textures.count; i++) {
        const struct gf_texture *texture = &subject->textures.items[i];
        if (!is_wanted(substitution, texture))
            continue;
        struct copy *copy = gf_map_insert_within(&substitutes->copies, key_of(texture), MAX_COPIES);
        if (!copy || !gf_texture_can_rebind(subject->device, texture)) {
            refusal = copy ? GF_DELETED_ELSEWHERE : "the program has too many textures to copy";
            continue;
        }
        gl->ActiveTexture(GL_TEXTURE0 + texture->unit);
        if (!copy->name && !copy->refusal)
            *copy = make(substitutes, substitution, gl, texture);
        refusal = copy->name ? refusal : copy->refusal;
        if (copy->name) {
            bind(gl, texture, copy->name, 0);
            substitutes->replaced |= 1U << i;
        }
    }
    return refusal;
}

void gf_substitutes_undo(void *state, const struct gf_subject *subject)
{
    struct gf_substitutes *substitutes = state;
    for (size_t i = 0; i < subject->textures.count; i++) {
        const struct gf_texture *texture = &subject->textures.items[i];
        if (substitutes->replaced >> i & 1)
            bind(subject->device->gl, texture, texture->name, texture->sampler);
    }
    substitutes->replaced = 0;
}

static void drop(struct copy *copy, const struct gf_gl *gl)
{
    if (gl)
        gl->DeleteTextures(1, &copy->name);
    copy->name = 0;
}

void gf_substitutes_release(void *state, const struct gf_gl *gl)
{
    struct gf_substitutes *substitutes = state;
    size_t cursor = 0;
    for (struct copy *copy; (copy = gf_map_next(&substitutes->copies, &cursor));)
        drop(copy, gl);
    gf_map_clear(&substitutes->copies);
}

void gf_substitutes_yield(void *state, const struct gf_gl *gl, GLuint name)
{
    const struct gf_substitutes *substitutes = state;
    size_t cursor = 0;
    for (struct copy *copy; (copy = gf_map_next(&substitutes->copies, &cursor));) {
        if (copy->name == name)
            drop(copy, gl);
    }
}
