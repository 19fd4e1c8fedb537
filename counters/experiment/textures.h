/* The textures that a draw samples. Needs a guard, and changes the active texture unit. */
#pragma once

#include "counters/gl/formats.h"
#include "counters/gl/programs.h"

#define GF_MAX_TRIAL_TEXTURES 16
/* This much stays in the cache of any GPU. A stand-in has as many texels as that holds of RGBA8. */
#define GF_CACHED_BYTES 16384
#define GF_CACHE_LINE_BYTES 64
#define GF_STAND_IN_TEXELS (GF_CACHED_BYTES / 4)

struct gf_texture_kind {
    GLenum target;
    GLenum binding;
    const char *name;
    int dimensions; /* those that shrink in a mip chain; 0 if no stand-in can be made */
    bool is_array;
    int faces; /* images that make up one layer */
};

struct gf_texture {
    const struct gf_texture_kind *kind;
    int unit;
    GLuint name;
    GLuint sampler;
    bool fetched;
    int anisotropy;
    bool is_of_unknown_size;
    int64_t buffer_bytes; /* of a buffer texture */
    /* Its base level. `levels` counts those from there on that the filter can reach. */
    struct gf_texture_shadow shape;
    int base_level;
    const struct gf_format *format; /* NULL if unknown */
    GLenum min_filter;
    GLenum mag_filter;
};

struct gf_textures {
    struct gf_texture items[GF_MAX_TRIAL_TEXTURES];
    size_t count;
    const char *problem; /* why the list is not whole */
};

void gf_textures_survey(const struct gf_device *device, const struct gf_programs *programs,
                        struct gf_textures *textures);

/* Whether another texture can be made and put in its place for a while. */
bool gf_texture_can_rebind(const struct gf_device *device, const struct gf_texture *each);

bool gf_texture_may_be_large(const struct gf_texture *texture);
struct gf_texture_info gf_texture_describe(const struct gf_texture *texture);

/* A sampling parameter as the draw sees it. The texture's unit must be active. */
GLfloat gf_texture_sampling(const struct gf_gl *gl, const struct gf_texture *texture, GLenum name);

static inline bool gf_filter_uses_mipmaps(GLenum filter)
{
    return filter != GL_NEAREST && filter != GL_LINEAR;
}

/* How many levels a full mip chain has. */
int gf_mip_chain_length(const struct gf_texture_kind *kind, int width, int height, int depth);
