/*
 * One context's GL, as the library itself calls it: straight to the driver, past the hooks.
 * Everything here needs that context to be current.
 */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

#include "counters/gl/gl_functions.h"

enum gf_gl_feature {
    GF_GL_BASE,
    GF_GL_MULTITEXTURE,
    GF_GL_SHADERS,
    GF_GL_VERSION_3,
    GF_GL_VERSION_3_1,
    GF_GL_BASE_VERTEX,
    GF_GL_BASE_INSTANCE,
    GF_GL_FRAMEBUFFERS,
    GF_GL_BLIT,
    GF_GL_PIXEL_BUFFERS,
    GF_GL_TEXTURE_3D,
    GF_GL_TEXTURE_STORAGE,
    GF_GL_TEXTURE_QUERIES,
    GF_GL_TEXTURE_SWIZZLE,
    GF_GL_ANISOTROPY,
    GF_GL_SRGB_DECODE,
    GF_GL_DIRECT_STATE,
    GF_GL_COPY_IMAGE,
    GF_GL_INVALIDATE,
    GF_GL_DISCARD,
    GF_GL_FLIP_Y,
    GF_GL_BGRA,
    GF_GL_SAMPLERS,
    GF_GL_INDEXED_ENABLE,
    GF_GL_OLD_INDEXED_ENABLE,
    GF_GL_INDEXED_BLEND,
    GF_GL_VIEWPORT_ARRAY,
    GF_GL_STORAGE_BUFFERS,
    GF_GL_COMPUTE,
    GF_GL_PROGRAM_PIPELINES,
    GF_GL_DEBUG,
    GF_GL_QUERIES,
    GF_GL_QUERY_BUFFER,
    GF_GL_TIMER,
    GF_GL_PRIMITIVES_QUERY,
    GF_GL_PIPELINE_STATISTICS,
    GF_GL_ASSEMBLY_PROGRAMS,
    GF_GL_AMD_PERFORMANCE_MONITOR,
    GF_GL_INTEL_PERFORMANCE_QUERY,
    GF_GL_FEATURE_COUNT,
};

/* Finds a driver function by its whole name. The result proves nothing about support. */
typedef void *(*gf_gl_loader)(const char *name);

struct gf_gl {
    bool is_es;
    bool has_fixed_function; /* a compatibility profile, or GLES 1 */
    bool is_no_error;        /* errors are undefined behaviour, so a guard cannot see them */
    int version;             /* 32 for 3.2 */
    const char *vendor;      /* the driver owns these three strings */
    const char *renderer;
    const char *version_text;
    bool has[GF_GL_FEATURE_COUNT];

    int guard_depth;
    GLenum host_error;        /* taken from the driver by a guard, and owed to the host */
    bool host_disjoint;       /* likewise, GL_GPU_DISJOINT_EXT */
    unsigned disjoint_events; /* how often anyone has found that flag set */

    /* How many queries the library holds, by name modulo the size. */
    uint16_t own_queries[1024];

    /* A function is NULL where its feature is missing. */
#define GF_GL_MEMBER(name, feature) __typeof__(epoxy_gl##name)(name);
    GF_GL_FUNCTIONS(GF_GL_MEMBER)
#undef GF_GL_MEMBER
};

/* False if the context does not answer. Call it where the loader may disturb the EGL error. */
bool gf_gl_init(struct gf_gl *gl, gf_gl_loader load);

GLint gf_gl_integer(const struct gf_gl *gl, GLenum name);
GLuint gf_gl_unpack_buffer(const struct gf_gl *gl);
void gf_gl_set_enabled(const struct gf_gl *gl, GLenum capability, bool enabled);

/*
 * Between begin and end, GL errors and debug messages are the library's own and never reach the
 * host. It is a net under calls whose success cannot be known beforehand. Guards may nest.
 */
struct gf_gl_guard {
    bool debug_was_on;
};

struct gf_gl_guard gf_gl_guard_begin(struct gf_gl *gl);

/* Outside a guard: whether the host has made an error since it or the library last looked. */
bool gf_gl_host_has_failed(struct gf_gl *gl);

/* Whether a call has failed since the guard began or this was last asked. */
bool gf_gl_failed(const struct gf_gl *gl);

void gf_gl_guard_end(struct gf_gl *gl, struct gf_gl_guard guard);
