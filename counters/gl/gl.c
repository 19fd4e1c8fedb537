#include "counters/gl/gl.h"

#include <stdio.h>

#include "util/util.h"

#define NEVER 1000
/* A lost context may report errors for ever. */
#define MAX_PENDING_ERRORS 8

/* The versions that brought each feature into core. */
static const struct {
    int gl;
    int es;
} core_versions[GF_GL_FEATURE_COUNT] = {
    [GF_GL_BASE] = {10, 10},
    [GF_GL_MULTITEXTURE] = {13, 10},
    [GF_GL_SHADERS] = {20, 20},
    [GF_GL_VERSION_3] = {30, 30},
    [GF_GL_VERSION_3_1] = {31, 30},
    [GF_GL_BASE_VERTEX] = {32, 32},
    [GF_GL_BASE_INSTANCE] = {42, NEVER},
    [GF_GL_FRAMEBUFFERS] = {30, 20},
    [GF_GL_BLIT] = {30, 30},
    [GF_GL_PIXEL_BUFFERS] = {21, 30},
    [GF_GL_TEXTURE_3D] = {13, 30},
    [GF_GL_TEXTURE_STORAGE] = {42, 30},
    [GF_GL_TEXTURE_QUERIES] = {10, 31},
    [GF_GL_TEXTURE_SWIZZLE] = {33, 30},
    [GF_GL_ANISOTROPY] = {46, NEVER},
    [GF_GL_SRGB_DECODE] = {NEVER, NEVER},
    [GF_GL_DIRECT_STATE] = {45, NEVER},
    [GF_GL_COPY_IMAGE] = {43, 32},
    [GF_GL_INVALIDATE] = {43, 30},
    [GF_GL_DISCARD] = {NEVER, NEVER},
    [GF_GL_FLIP_Y] = {NEVER, NEVER},
    [GF_GL_BGRA] = {12, NEVER},
    [GF_GL_SAMPLERS] = {33, 30},
    [GF_GL_INDEXED_ENABLE] = {30, 32},
    [GF_GL_OLD_INDEXED_ENABLE] = {NEVER, NEVER},
    [GF_GL_INDEXED_BLEND] = {40, 32},
    [GF_GL_VIEWPORT_ARRAY] = {41, NEVER},
    [GF_GL_STORAGE_BUFFERS] = {43, 31},
    [GF_GL_COMPUTE] = {43, 31},
    [GF_GL_PROGRAM_PIPELINES] = {41, 31},
    [GF_GL_DEBUG] = {43, 32},
    [GF_GL_QUERIES] = {15, 30},
    [GF_GL_QUERY_BUFFER] = {44, NEVER},
    [GF_GL_TIMER] = {33, NEVER},
    [GF_GL_PRIMITIVES_QUERY] = {30, 32},
    [GF_GL_PIPELINE_STATISTICS] = {46, NEVER},
    [GF_GL_ASSEMBLY_PROGRAMS] = {NEVER, NEVER},
    [GF_GL_AMD_PERFORMANCE_MONITOR] = {NEVER, NEVER},
    [GF_GL_INTEL_PERFORMANCE_QUERY] = {NEVER, NEVER},
};

/* Extensions that bring a feature early, and the suffix of its functions in each API, if any. */
static const struct extension {
    const char *name;
    enum gf_gl_feature feature;
    const char *gl_suffix;
    const char *es_suffix;
} extensions[] = {
    {"GL_AMD_performance_monitor", GF_GL_AMD_PERFORMANCE_MONITOR, "", ""},
    {"GL_ARB_base_instance", GF_GL_BASE_INSTANCE, "", NULL},
    {"GL_ARB_compute_shader", GF_GL_COMPUTE, "", NULL},
    {"GL_ARB_copy_image", GF_GL_COPY_IMAGE, "", NULL},
    {"GL_ARB_draw_buffers_blend", GF_GL_INDEXED_BLEND, "ARB", NULL},
    {"GL_ARB_fragment_program", GF_GL_ASSEMBLY_PROGRAMS, "", NULL},
    {"GL_ARB_framebuffer_object", GF_GL_BLIT, "", NULL},
    {"GL_ARB_framebuffer_object", GF_GL_FRAMEBUFFERS, "", NULL},
    {"GL_ARB_invalidate_subdata", GF_GL_INVALIDATE, "", NULL},
    {"GL_ARB_pipeline_statistics_query", GF_GL_PIPELINE_STATISTICS, "", NULL},
    {"GL_ARB_query_buffer_object", GF_GL_QUERY_BUFFER, "", NULL},
    {"GL_ARB_sampler_objects", GF_GL_SAMPLERS, "", NULL},
    {"GL_ARB_separate_shader_objects", GF_GL_PROGRAM_PIPELINES, "", NULL},
    {"GL_ARB_shader_storage_buffer_object", GF_GL_STORAGE_BUFFERS, "", NULL},
    {"GL_ARB_texture_storage", GF_GL_TEXTURE_STORAGE, "", NULL},
    {"GL_ARB_texture_swizzle", GF_GL_TEXTURE_SWIZZLE, "", NULL},
    {"GL_ARB_timer_query", GF_GL_TIMER, "", NULL},
    {"GL_ARB_viewport_array", GF_GL_VIEWPORT_ARRAY, "", NULL},
    {"GL_EXT_base_instance", GF_GL_BASE_INSTANCE, NULL, "EXT"},
    {"GL_EXT_copy_image", GF_GL_COPY_IMAGE, NULL, "EXT"},
    {"GL_EXT_discard_framebuffer", GF_GL_DISCARD, NULL, ""},
    {"GL_EXT_disjoint_timer_query", GF_GL_QUERIES, NULL, "EXT"},
    {"GL_EXT_disjoint_timer_query", GF_GL_TIMER, NULL, "EXT"},
    {"GL_EXT_draw_buffers2", GF_GL_OLD_INDEXED_ENABLE, "", NULL},
    {"GL_EXT_draw_buffers_indexed", GF_GL_INDEXED_BLEND, NULL, "EXT"},
    {"GL_EXT_draw_buffers_indexed", GF_GL_INDEXED_ENABLE, NULL, "EXT"},
    {"GL_EXT_separate_shader_objects", GF_GL_PROGRAM_PIPELINES, NULL, "EXT"},
    {"GL_EXT_texture_filter_anisotropic", GF_GL_ANISOTROPY, "", ""},
    {"GL_EXT_texture_format_BGRA8888", GF_GL_BGRA, NULL, ""},
    {"GL_EXT_texture_sRGB_decode", GF_GL_SRGB_DECODE, "", ""},
    {"GL_INTEL_performance_query", GF_GL_INTEL_PERFORMANCE_QUERY, "", ""},
    {"GL_KHR_debug", GF_GL_DEBUG, "", "KHR"},
    {"GL_MESA_framebuffer_flip_y", GF_GL_FLIP_Y, "", "MESA"},
    {"GL_NV_pixel_buffer_object", GF_GL_PIXEL_BUFFERS, NULL, ""},
    {"GL_OES_copy_image", GF_GL_COPY_IMAGE, NULL, "OES"},
    {"GL_OES_draw_elements_base_vertex", GF_GL_BASE_VERTEX, NULL, "OES"},
    {"GL_OES_draw_buffers_indexed", GF_GL_INDEXED_BLEND, NULL, "OES"},
    {"GL_OES_draw_buffers_indexed", GF_GL_INDEXED_ENABLE, NULL, "OES"},
    {"GL_OES_texture_3D", GF_GL_TEXTURE_3D, NULL, "OES"},
    {"GL_OES_viewport_array", GF_GL_VIEWPORT_ARRAY, NULL, "OES"},
};

/* A feature whose use takes another's functions too. A driver may advertise it without them. */
static const struct {
    enum gf_gl_feature feature;
    enum gf_gl_feature needs;
} prerequisites[] = {
    {GF_GL_TIMER, GF_GL_QUERIES},
    {GF_GL_PRIMITIVES_QUERY, GF_GL_QUERIES},
    {GF_GL_PIPELINE_STATISTICS, GF_GL_QUERIES},
    {GF_GL_QUERY_BUFFER, GF_GL_SHADERS},
    {GF_GL_PIXEL_BUFFERS, GF_GL_SHADERS},
    {GF_GL_PROGRAM_PIPELINES, GF_GL_SHADERS},
    {GF_GL_STORAGE_BUFFERS, GF_GL_VERSION_3_1},
    {GF_GL_COMPUTE, GF_GL_VERSION_3_1},
    {GF_GL_BLIT, GF_GL_SHADERS},
};

/* By feature: the suffix of its functions, or NULL where the context lacks it. */
typedef const char *suffix_table[GF_GL_FEATURE_COUNT];

static bool parse_version(struct gf_gl *gl)
{
    const char *digits = gl->version_text + strcspn(gl->version_text, "0123456789");
    if (strlen(digits) < 3 || digits[1] != '.')
        return false;
    gl->version = (digits[0] - '0') * 10 + (digits[2] - '0');
    gl->is_es = strncmp(gl->version_text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    return true;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strncmp(text, word, length) == 0 && word[length] == '\0';
}

static void note_extension(struct gf_gl *gl, suffix_table suffixes, const char *name, size_t length)
{
    if (is_word(name, length, "GL_ARB_compatibility"))
        gl->has_fixed_function = true;
    for (size_t i = 0; i < GF_COUNT(extensions); i++) {
        const struct extension *extension = &extensions[i];
        if (!suffixes[extension->feature] && is_word(name, length, extension->name))
            suffixes[extension->feature] = gl->is_es ? extension->es_suffix : extension->gl_suffix;
    }
}

static void read_extensions(struct gf_gl *gl, suffix_table suffixes, gf_gl_loader load)
{
    if (gl->version >= 30 && !gl->is_es) {
        gl->GetStringi = load("glGetStringi");
        for (GLint i = gf_gl_integer(gl, GL_NUM_EXTENSIONS) - 1; i >= 0; i--) {
            const char *name = (const char *)gl->GetStringi(GL_EXTENSIONS, i);
            note_extension(gl, suffixes, name, strlen(name));
        }
        return;
    }
    const char *list = (const char *)gl->GetString(GL_EXTENSIONS);
    while (list && *list) {
        size_t length = strcspn(list, " ");
        note_extension(gl, suffixes, list, length);
        list += length + strspn(list + length, " ");
    }
}

static void *load_function(struct gf_gl *gl, gf_gl_loader load, const char *name,
                           enum gf_gl_feature feature, const char *suffix)
{
    if (!suffix)
        return NULL;
    char whole_name[64];
    snprintf(whole_name, sizeof(whole_name), "gl%s%s", name, suffix);
    void *function = load(whole_name);
    if (!function)
        gl->has[feature] = false;
    return function;
}

static void load_functions(struct gf_gl *gl, const suffix_table suffixes, gf_gl_loader load)
{
#define LOAD(name, feature)                                                                        \
    gl->name = load_function(gl, load, #name, GF_GL_##feature, suffixes[GF_GL_##feature]);
    GF_GL_FUNCTIONS(LOAD)
#undef LOAD
}

static void read_profile(struct gf_gl *gl)
{
    if (gl->version < (gl->is_es ? 20 : 31))
        gl->has_fixed_function = true;
    else if (!gl->is_es && gl->version >= 32)
        gl->has_fixed_function =
            gf_gl_integer(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    if (gl->version >= (gl->is_es ? 32 : 30))
        gl->is_no_error = gf_gl_integer(gl, GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT;
}

bool gf_gl_init(struct gf_gl *gl, gf_gl_loader load)
{
    *gl = (struct gf_gl){.GetString = load("glGetString"), .GetIntegerv = load("glGetIntegerv")};
    if (!gl->GetString || !gl->GetIntegerv)
        return false;
    gl->vendor = (const char *)gl->GetString(GL_VENDOR);
    gl->renderer = (const char *)gl->GetString(GL_RENDERER);
    gl->version_text = (const char *)gl->GetString(GL_VERSION);
    if (!gl->vendor || !gl->renderer || !gl->version_text || !parse_version(gl))
        return false;

    suffix_table suffixes = {0};
    for (int i = 0; i < GF_GL_FEATURE_COUNT; i++) {
        if (gl->version >= (gl->is_es ? core_versions[i].es : core_versions[i].gl))
            suffixes[i] = "";
    }
    read_extensions(gl, suffixes, load);
    for (int i = 0; i < GF_GL_FEATURE_COUNT; i++)
        gl->has[i] = suffixes[i] != NULL;
    load_functions(gl, suffixes, load);
    for (size_t i = 0; i < GF_COUNT(prerequisites); i++)
        gl->has[prerequisites[i].feature] &= gl->has[prerequisites[i].needs];
    read_profile(gl);
    return gl->has[GF_GL_BASE];
}

GLint gf_gl_integer(const struct gf_gl *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

GLuint gf_gl_unpack_buffer(const struct gf_gl *gl)
{
    return gl->has[GF_GL_PIXEL_BUFFERS] ? gf_gl_integer(gl, GL_PIXEL_UNPACK_BUFFER_BINDING) : 0;
}

void gf_gl_set_enabled(const struct gf_gl *gl, GLenum capability, bool enabled)
{
    (enabled ? gl->Enable : gl->Disable)(capability);
}

/* Clears the driver's error flags and returns the oldest. */
static GLenum take_error(const struct gf_gl *gl)
{
    GLenum oldest = gl->GetError();
    for (int i = 0; oldest && i < MAX_PENDING_ERRORS && gl->GetError(); i++)
        continue;
    return oldest;
}

bool gf_gl_host_has_failed(struct gf_gl *gl)
{
    GLenum error = take_error(gl);
    if (!gl->host_error && !gl->guard_depth)
        gl->host_error = error;
    return error != GL_NO_ERROR;
}

struct gf_gl_guard gf_gl_guard_begin(struct gf_gl *gl)
{
    gf_gl_host_has_failed(gl);
    gl->guard_depth++;

    struct gf_gl_guard guard = {gl->has[GF_GL_DEBUG] && gl->IsEnabled(GL_DEBUG_OUTPUT)};
    if (guard.debug_was_on)
        gl->Disable(GL_DEBUG_OUTPUT);
    return guard;
}

bool gf_gl_failed(const struct gf_gl *gl)
{
    return take_error(gl) != GL_NO_ERROR;
}

void gf_gl_guard_end(struct gf_gl *gl, struct gf_gl_guard guard)
{
    take_error(gl);
    gl->guard_depth--;
    if (guard.debug_was_on)
        gl->Enable(GL_DEBUG_OUTPUT);
}
