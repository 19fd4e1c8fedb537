#include "counters/what_if/uniforms.h"

#include "counters/gl/programs.h"

enum form {
    FLOATS,
    INTEGERS,
    UNSIGNED,
    MATRIX,
};

static const struct type {
    GLenum type;
    enum form form;
    size_t setter; /* its place in struct gf_gl */
} types[] = {
#define TYPE(name, form, setter)                                                                   \
    {                                                                                              \
        GL_##name, form, offsetof(struct gf_gl, Uniform##setter)                                   \
    }
#define VECTORS(name, form, suffix)                                                                \
    TYPE(name, form, 1##suffix), TYPE(name##_VEC2, form, 2##suffix),                               \
        TYPE(name##_VEC3, form, 3##suffix), TYPE(name##_VEC4, form, 4##suffix)
#define MAT(size) TYPE(FLOAT_MAT##size, MATRIX, Matrix##size##fv)
    VECTORS(FLOAT, FLOATS, fv),
    VECTORS(INT, INTEGERS, iv),
    VECTORS(BOOL, INTEGERS, iv),
    VECTORS(UNSIGNED_INT, UNSIGNED, uiv),
    MAT(2),
    MAT(3),
    MAT(4),
    MAT(2x3),
    MAT(2x4),
    MAT(3x2),
    MAT(3x4),
    MAT(4x2),
    MAT(4x3),
};

struct gf_uniform_link {
    const struct type *type;
    GLint from, to;
};

/* NULL if it is unknown, or the context has no call to set it. */
static const struct type *find_type(const struct gf_gl *gl, GLenum type)
{
    type = gf_sampler_target(type) ? GL_INT : type;
    for (size_t i = 0; i < GF_COUNT(types); i++) {
        if (types[i].type == type && *(void *const *)((const char *)gl + types[i].setter))
            return &types[i];
    }
    return NULL;
}

/* One in a block, and one of fixed function, has no location and needs no copy. */
static bool link_element(struct gf_uniform_links *links, const struct gf_gl *gl,
                         const struct gf_uniform *uniform, int element)
{
    struct gf_uniform_link link = {
        find_type(gl, uniform->type),
        gf_uniform_location(gl, links->from, uniform, element),
        gf_uniform_location(gl, links->to, uniform, element),
    };
    if (link.from < 0 || link.to < 0)
        return true;
    struct gf_uniform_link *grown =
        link.type ? reallocarray(links->of, links->count + 1, sizeof(link)) : NULL;
    if (grown) {
        links->of = grown;
        grown[links->count++] = link;
    }
    return grown;
}

bool gf_uniforms_link(struct gf_uniform_links *links, const struct gf_gl *gl, GLuint from,
                      GLuint to)
{
    struct gf_uniform uniform;
    *links = (struct gf_uniform_links){from, to};
    for (GLint i = 0; gf_program_uniform(gl, to, i, &uniform); i++) {
        for (int element = 0; element < uniform.size; element++) {
            if (!link_element(links, gl, &uniform, element))
                return false;
        }
    }
    return true;
}

static void copy_value(const struct gf_uniform_links *links, const struct gf_gl *gl,
                       struct gf_uniform_link link)
{
    const void *setter = (const char *)gl + link.type->setter;
    GLfloat floats[16];
    GLint integers[4];
    if (link.type->form == INTEGERS) {
        gl->GetUniformiv(links->from, link.from, integers);
        (*(const PFNGLUNIFORM1IVPROC *)setter)(link.to, 1, integers);
    } else if (link.type->form == UNSIGNED) {
        gl->GetUniformuiv(links->from, link.from, (GLuint *)integers);
        (*(const PFNGLUNIFORM1UIVPROC *)setter)(link.to, 1, (GLuint *)integers);
    } else {
        gl->GetUniformfv(links->from, link.from, floats);
        if (link.type->form == MATRIX)
            (*(const PFNGLUNIFORMMATRIX2FVPROC *)setter)(link.to, 1, GL_FALSE, floats);
        else
            (*(const PFNGLUNIFORM1FVPROC *)setter)(link.to, 1, floats);
    }
}

static void copy_block_bindings(const struct gf_uniform_links *links, const struct gf_gl *gl)
{
    for (GLint i = gf_program_integer(gl, links->to, GL_ACTIVE_UNIFORM_BLOCKS); i-- > 0;) {
        char name[256] = "";
        GLint binding = 0;
        gl->GetActiveUniformBlockName(links->to, i, sizeof(name), NULL, name);
        GLuint index = gl->GetUniformBlockIndex(links->from, name);
        if (index == GL_INVALID_INDEX)
            continue;
        gl->GetActiveUniformBlockiv(links->from, index, GL_UNIFORM_BLOCK_BINDING, &binding);
        gl->UniformBlockBinding(links->to, i, binding);
    }
}

void gf_uniforms_copy(const struct gf_uniform_links *links, const struct gf_gl *gl)
{
    for (size_t i = 0; i < links->count; i++)
        copy_value(links, gl, links->of[i]);
    if (gl->has[GF_GL_VERSION_3_1])
        copy_block_bindings(links, gl);
}
