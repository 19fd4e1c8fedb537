#include "counters/experiment/copies.h"

#include "counters/gl/target.h"

#define NO_COPY "what it writes cannot be copied"

static bool can_rebind_texture(const struct gf_device *device, GLuint name, GLuint unit)
{
    return gf_objects_can_rebind(device->host->objects, device->gl,
                                 (struct gf_binding){GL_TEXTURE, name, GL_TEXTURE_2D, unit});
}

/* Without errors, a copy that GL would refuse is undefined, so all has to be known beforehand. */
static bool is_sure_to_copy(const struct gf_gl *gl, const struct gf_buffer *image)
{
    GLint target = 0, level = 0, own_format = 0, bound_format = 0;
    if (!gl->has[GF_GL_DIRECT_STATE])
        return false;
    gl->GetIntegeri_v(GL_IMAGE_BINDING_LEVEL, image->unit, &level);
    gl->GetIntegeri_v(GL_IMAGE_BINDING_FORMAT, image->unit, &bound_format);
    gl->GetTextureParameteriv(image->name, GL_TEXTURE_TARGET, &target);
    gl->GetTextureLevelParameteriv(image->name, level, GL_TEXTURE_INTERNAL_FORMAT, &own_format);
    return target == GL_TEXTURE_2D && own_format == bound_format;
}

/* Binds to a unit are never noted, so any deletion of the name elsewhere counts against one. */
static const char *obstacle(const struct gf_device *device, const struct gf_buffer *buffer)
{
    const struct gf_gl *gl = device->gl;
    if (buffer->use == GF_BUFFER_STORAGE) {
        GLuint general = gf_gl_integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
        if (!gf_buffer_can_rebind(device, GL_SHADER_STORAGE_BUFFER, general))
            return GF_DELETED_ELSEWHERE;
        GLuint array = gf_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
        struct gf_binding to_unit = {GL_BUFFER, buffer->name, GL_SHADER_STORAGE_BUFFER, UINT32_MAX};
        if (!gf_objects_can_rebind(device->host->objects, gl, to_unit) ||
            !gf_buffer_can_rebind(device, GL_ARRAY_BUFFER, array))
            return GF_DELETED_ELSEWHERE;
        return buffer->bytes > 0 ? NULL : NO_COPY;
    }
    GLuint unit = gf_gl_integer(gl, GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    if (!can_rebind_texture(device, buffer->name, UINT32_MAX) ||
        !can_rebind_texture(device, gf_gl_integer(gl, GL_TEXTURE_BINDING_2D), unit))
        return GF_DELETED_ELSEWHERE;
    bool is_flat = buffer->type == GL_IMAGE_2D || buffer->type == GL_INT_IMAGE_2D ||
                   buffer->type == GL_UNSIGNED_INT_IMAGE_2D;
    bool can_copy = is_flat && buffer->bytes > 0 && gl->has[GF_GL_COPY_IMAGE];
    return can_copy && (!gl->is_no_error || is_sure_to_copy(gl, buffer)) ? NULL : NO_COPY;
}

/* Binding to a unit binds to the general target too, which has to stay the host's. */
static void bind_storage(const struct gf_gl *gl, const struct gf_buffer *like, GLuint name,
                         bool is_range)
{
    GLuint general = gf_gl_integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    if (is_range)
        gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, like->unit, name, like->start,
                            like->range_bytes);
    else
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, like->unit, name);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, general);
}

static void copy_storage(const struct gf_gl *gl, struct gf_copy *copy)
{
    const struct gf_buffer *original = copy->original;
    GLuint general = gf_gl_integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    GLuint array = gf_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    gl->GenBuffers(1, &copy->name);
    gl->BindBuffer(GL_ARRAY_BUFFER, copy->name);
    gl->BufferData(GL_ARRAY_BUFFER, original->bytes, NULL, GL_DYNAMIC_COPY);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, original->name);
    gl->CopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_ARRAY_BUFFER, original->start, 0,
                          original->bytes);
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, general);
    gl->BindBuffer(GL_ARRAY_BUFFER, array);
    bind_storage(gl, original, copy->name, false);
}

static void copy_image(const struct gf_device *device, struct gf_copy *copy)
{
    const struct gf_gl *gl = device->gl;
    const struct gf_buffer *original = copy->original;
    GLint size[2] = {0};
    gl->GetIntegeri_v(GL_IMAGE_BINDING_LEVEL, original->unit, &copy->level);
    gl->GetIntegeri_v(GL_IMAGE_BINDING_LAYERED, original->unit, &copy->is_layered);
    gl->GetIntegeri_v(GL_IMAGE_BINDING_LAYER, original->unit, &copy->layer);
    gl->GetIntegeri_v(GL_IMAGE_BINDING_ACCESS, original->unit, &copy->access);
    gl->GetIntegeri_v(GL_IMAGE_BINDING_FORMAT, original->unit, &copy->format);
    gf_texture_level_size(device, original->name, copy->level, size);

    GLuint bound = gf_gl_integer(gl, GL_TEXTURE_BINDING_2D);
    gl->GenTextures(1, &copy->name);
    gl->BindTexture(GL_TEXTURE_2D, copy->name);
    gl->TexStorage2D(GL_TEXTURE_2D, 1, copy->format, size[0], size[1]);
    gl->TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->BindTexture(GL_TEXTURE_2D, bound);
    gl->CopyImageSubData(original->name, GL_TEXTURE_2D, copy->level, 0, 0, 0, copy->name,
                         GL_TEXTURE_2D, 0, 0, 0, 0, size[0], size[1], 1);
    gl->BindImageTexture(original->unit, copy->name, 0, GL_FALSE, 0, copy->access, copy->format);
}

const char *gf_copies_init(struct gf_copies *copies, const struct gf_device *device,
                           const struct gf_buffers *buffers, int64_t most_bytes)
{
    const struct gf_buffer *end = buffers->items + buffers->count;
    *copies = (struct gf_copies){.gl = device->gl};
    for (const struct gf_buffer *buffer = buffers->items; buffer < end; buffer++) {
        const char *problem = buffer->is_written ? obstacle(device, buffer) : NULL;
        if (problem)
            return problem;
        copies->bytes += buffer->is_written ? buffer->bytes : 0;
    }
    if (copies->bytes > most_bytes)
        return "copying what it may write would take too much time or memory; declare what it "
               "only reads as readonly";

    for (const struct gf_buffer *buffer = buffers->items; buffer < end; buffer++) {
        if (!buffer->is_written)
            continue;
        struct gf_copy *copy = &copies->items[copies->count++];
        copy->original = buffer;
        if (buffer->use == GF_BUFFER_STORAGE)
            copy_storage(device->gl, copy);
        else
            copy_image(device, copy);
    }
    return gf_gl_failed(device->gl) ? NO_COPY : NULL;
}

void gf_copies_finish(struct gf_copies *copies)
{
    const struct gf_gl *gl = copies->gl;
    for (; copies->count > 0; copies->count--) {
        const struct gf_copy *copy = &copies->items[copies->count - 1];
        const struct gf_buffer *original = copy->original;
        if (original->use == GF_BUFFER_STORAGE) {
            bind_storage(gl, original, original->name, original->range_bytes > 0);
            gl->DeleteBuffers(1, &copy->name);
        } else {
            gl->BindImageTexture(original->unit, original->name, copy->level, copy->is_layered,
                                 copy->layer, copy->access, copy->format);
            gl->DeleteTextures(1, &copy->name);
        }
    }
}
