#include "hooks/writes.h"

#include "counters/capture/sites.h"
#include "counters/gl/formats.h"
#include "counters/gl/target.h"

/* Smaller objects are seldom to blame, and many. */
#define LARGE_TEXELS (256 * 256)
#define LARGE_BYTES (256 << 10)
/* GL refuses more than this, without reading them. */
#define MAX_BINDINGS 256

void gf_writes_forget(struct gf_context *context)
{
    struct gf_what_if *what_if = gf_recorder_what_if(context->recorder);
    if (gf_what_if_is_in_block(what_if))
        gf_what_if_note_write(what_if, NULL);
}

void gf_writes_after_bytes(struct gf_context *context, int64_t bytes, struct gf_write write)
{
    gf_recorder_after_activity(context->recorder,
                               &(struct gf_occurrence){GF_EVENT_UPLOAD, GF_MAX(bytes, 0), write});
}

void gf_writes_after_pixels(struct gf_context *context, bool may_only_allocate,
                            struct gf_write write)
{
    const GLsizei *size = write.size;
    bool has_pixels = write.data || !may_only_allocate ||
                      (!context->host.gl_forbidden && gf_gl_unpack_buffer(&context->gl));
    /* A size that GL will refuse may be anything. */
    bool is_plausible = (uint32_t)(size[0] | size[1] | size[2]) <= UINT16_MAX;
    int64_t texels = has_pixels && is_plausible ? (int64_t)size[0] * size[1] * size[2] : 0;
    gf_writes_after_bytes(context, texels * gf_pixel_bytes(write.format, write.type), write);
}

/* The map has succeeded, so these questions will. */
static int64_t mapped_bytes(const struct gf_gl *gl, struct gf_write write)
{
    GLint bytes = 0;
    if (write.target && gl->has[GF_GL_SHADERS])
        gl->GetBufferParameteriv(write.target, GL_BUFFER_SIZE, &bytes);
    else if (!write.target && gl->has[GF_GL_DIRECT_STATE])
        gl->GetNamedBufferParameteriv(write.name, GL_BUFFER_SIZE, &bytes);
    return bytes;
}

void gf_writes_after_map(struct gf_context *context, GLbitfield access, int64_t length,
                         struct gf_write write)
{
    struct gf_occurrence map = {GF_EVENT_MAP, .write = write};
    if (access & GL_MAP_WRITE_BIT)
        map.bytes = length == GF_ABSENT ? mapped_bytes(&context->gl, write) : length;
    gf_recorder_after_activity(context->recorder, &map);
    if (access & GL_MAP_PERSISTENT_BIT)
        gf_expose(GL_BUFFER, gf_write_object(&context->gl, &write));
}

void gf_writes_after_op(struct gf_context *context, enum gf_event_kind kind, struct gf_write write)
{
    if (context->list_mode != GL_COMPILE)
        gf_recorder_add_event(context->recorder, &(struct gf_occurrence){kind, .write = write});
}

/* Returns false if it had one already. */
static bool note_origin(struct gf_context *context, GLenum kind, GLuint name)
{
    if (gf_objects_origin(context->host.objects, kind, name))
        return false;
    gf_objects_put_origin(context->host.objects, kind, name, gf_site_capture());
    return true;
}

/* A call that has once replaced an object's storage streams, and is not asked about again. */
void gf_writes_note_storage(struct gf_context *context, double size, struct gf_write write)
{
    uint64_t call = gf_hash_number((uintptr_t)context->host.caller, write.target);
    uint64_t *streaming = &context->streaming_calls[call % GF_COUNT(context->streaming_calls)];
    if (size < (write.kind == GL_TEXTURE ? LARGE_TEXELS : LARGE_BYTES) || *streaming == call ||
        context->host.gl_forbidden || gf_gl_host_has_failed(&context->gl))
        return;
    struct gf_gl_guard guard = gf_gl_guard_begin(&context->gl);
    GLuint name = gf_write_object(&context->gl, &write);
    gf_gl_guard_end(&context->gl, guard);
    if (!name || (!note_origin(context, write.kind, name) && !write.place[0]))
        *streaming = call;
}

void gf_writes_note_anisotropy(struct gf_context *context, double amount)
{
    if (amount > 1)
        note_origin(context, GL_TEXTURE_MAX_ANISOTROPY, 0);
}

void gf_writes_expose(GLenum kind, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && count <= MAX_BINDINGS && i < count; i++)
        gf_expose(kind, names[i]);
}

void gf_writes_note_invalidation(struct gf_context *context, GLenum target, GLuint framebuffer,
                                 GLsizei count, const GLenum *attachments)
{
    struct gf_host *host = &context->host;
    if (target == GL_READ_FRAMEBUFFER && context->gl.has[GF_GL_BLIT])
        framebuffer = gf_gl_integer(&context->gl, GL_READ_FRAMEBUFFER_BINDING);
    else if (target)
        framebuffer = gf_target_framebuffer(&context->gl);
    GLbitfield *buffers = &host->invalidated[framebuffer % GF_COUNT(host->invalidated)];
    for (GLsizei i = 0; attachments && i < count; i++) {
        GLenum point = attachments[i];
        if (point == GL_DEPTH || point == GL_DEPTH_ATTACHMENT ||
            point == GL_DEPTH_STENCIL_ATTACHMENT)
            *buffers |= GL_DEPTH_BUFFER_BIT;
        else if (point != GL_STENCIL && point != GL_STENCIL_ATTACHMENT)
            *buffers |= GL_COLOR_BUFFER_BIT;
    }
}
