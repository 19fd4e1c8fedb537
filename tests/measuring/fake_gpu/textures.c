/* Follows the sizes of textures and where they are bound, which GLES 2 cannot be asked. */
#include "tests/measuring/fake_gpu/clock.h"
#include "tests/measuring/fake_gpu/costs.h"
#include "tests/measuring/fake_gpu/fake_gpu.h"
#include "util/util.h"

#define MAX_NAMES 4096
#define MAX_BINDINGS 64
/* An uncompressed texel is taken to be RGBA8. */
#define TEXEL_BYTES 4

static struct binding {
    GLenum unit, target;
    GLuint name;
} bindings[MAX_BINDINGS];
static int64_t texels[MAX_NAMES];
static GLenum active_unit = GL_TEXTURE0;

static struct binding *binding_of(GLenum target)
{
    struct binding *binding = bindings;

    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        target = GL_TEXTURE_CUBE_MAP;
    while (binding->target && (binding->unit != active_unit || binding->target != target) &&
           binding < &bindings[MAX_BINDINGS - 1])
        binding++;
    binding->unit = active_unit;
    binding->target = target;
    return binding;
}

int64_t fake_largest_bound_texels(void)
{
    int64_t largest = 0;

    for (size_t i = 0; i < MAX_BINDINGS && bindings[i].target; i++)
        largest = GF_MAX(largest, texels[bindings[i].name % MAX_NAMES]);
    return largest;
}

static void active_texture(GLenum unit)
{
    if (unit >= GL_TEXTURE0)
        active_unit = unit;
    REAL(glActiveTexture)(unit);
}

static void bind_texture(GLenum target, GLuint name)
{
    binding_of(target)->name = name;
    REAL(glBindTexture)(target, name);
}

static void note_image(GLenum target, GLint level, int64_t count, int64_t uploaded_bytes)
{
    if (level == 0)
        texels[binding_of(target)->name % MAX_NAMES] = count;
    fake_clock_work(cost_of_upload_ns(uploaded_bytes));
}

static void image_2d(GLenum target, GLint level, GLint internal_format, GLsizei width,
                     GLsizei height, GLint border, GLenum format, GLenum type, const void *pixels)
{
    int64_t count = (int64_t)width * height;

    note_image(target, level, count, pixels ? count * TEXEL_BYTES : 0);
    REAL(glTexImage2D)(target, level, internal_format, width, height, border, format, type, pixels);
}

static void image_3d(GLenum target, GLint level, GLint internal_format, GLsizei width,
                     GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type,
                     const void *pixels)
{
    PFNGLTEXIMAGE3DPROC image = REAL(glTexImage3D);
    int64_t count = (int64_t)width * height * depth;

    note_image(target, level, count, pixels ? count * TEXEL_BYTES : 0);
    image(target, level, internal_format, width, height, depth, border, format, type, pixels);
}

static void compressed_image_2d(GLenum target, GLint level, GLenum format, GLsizei width,
                                GLsizei height, GLint border, GLsizei size, const void *bytes)
{
    note_image(target, level, (int64_t)width * height, bytes ? size : 0);
    REAL(glCompressedTexImage2D)(target, level, format, width, height, border, size, bytes);
}

static void storage_2d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height)
{
    note_image(target, 0, (int64_t)width * height, 0);
    REAL(glTexStorage2D)(target, levels, format, width, height);
}

static void storage_3d(GLenum target, GLsizei levels, GLenum format, GLsizei width, GLsizei height,
                       GLsizei depth)
{
    note_image(target, 0, (int64_t)width * height * depth, 0);
    REAL(glTexStorage3D)(target, levels, format, width, height, depth);
}

const struct fake_entry fake_texture_entries[] = {
    {"glActiveTexture", (fake_function)active_texture},
    {"glBindTexture", (fake_function)bind_texture},
    {"glCompressedTexImage2D", (fake_function)compressed_image_2d},
    {"glTexImage2D", (fake_function)image_2d},
    {"glTexImage3D", (fake_function)image_3d},
    {"glTexStorage2D", (fake_function)storage_2d},
    {"glTexStorage3D", (fake_function)storage_3d},
    {NULL},
};
