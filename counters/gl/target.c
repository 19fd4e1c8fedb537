#include "counters/gl/target.h"

#include "counters/gl/objects.h"

GLuint gf_target_framebuffer(const struct gf_gl *gl)
{
    return gl->has[GF_GL_FRAMEBUFFERS] ? gf_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING) : 0;
}

static GLint attachment_integer(const struct gf_gl *gl, GLenum attachment, GLenum name)
{
    GLint value = 0;
    if (gl->has[GF_GL_FRAMEBUFFERS])
        gl->GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
}

int gf_target_draw_buffer_count(const struct gf_gl *gl)
{
    if (!gl->has[GF_GL_SHADERS] || (gl->is_es && !gl->has[GF_GL_VERSION_3]))
        return 1;
    GLint count = gf_gl_integer(gl, GL_MAX_DRAW_BUFFERS);
    return GF_CLAMP(count, 1, GF_MAX_DRAW_BUFFERS);
}

static GLenum attachment_of(const struct gf_gl *gl, int draw_buffer)
{
    if (gf_target_draw_buffer_count(gl) == 1)
        return gf_target_framebuffer(gl) ? GL_COLOR_ATTACHMENT0 : GL_BACK;

    GLenum attachment = gf_gl_integer(gl, GL_DRAW_BUFFER0 + draw_buffer);
    if (gl->is_es || attachment == GL_NONE || attachment >= GL_COLOR_ATTACHMENT0)
        return attachment;
    /* Desktop GL describes a window's buffers only by their full names. They are all alike. */
    return gf_gl_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
}

struct gf_colour_buffer gf_target_colour_buffer(const struct gf_gl *gl, int draw_buffer)
{
    GLenum attachment = attachment_of(gl, draw_buffer);
    if (attachment == GL_NONE ||
        (attachment >= GL_COLOR_ATTACHMENT0 &&
         !attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)))
        return (struct gf_colour_buffer){.attachment = GL_NONE};

    struct gf_colour_buffer buffer = {
        .attachment = attachment,
        .component_type =
            attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE),
        .srgb =
            attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB,
    };
    for (int i = 0; i < 4; i++) {
        buffer.bits[i] =
            gl->has[GF_GL_VERSION_3]
                ? attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE + i)
                : gf_gl_integer(gl, GL_RED_BITS + i);
    }
    /* A context that cannot name the type has no integer targets, and floats are wide. */
    if (!buffer.component_type)
        buffer.component_type = buffer.bits[0] > 10 ? GL_FLOAT : GL_UNSIGNED_NORMALIZED;
    return buffer;
}

static void read_renderbuffer_size(const struct gf_device *device, GLuint name, GLint size[2])
{
    const struct gf_gl *gl = device->gl;
    GLuint bound = gf_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    if (!gf_objects_can_rebind(device->host->objects, gl,
                               (struct gf_binding){GL_RENDERBUFFER, bound}))
        return;
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &size[0]);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &size[1]);
    gl->BindRenderbuffer(GL_RENDERBUFFER, bound);
}

void gf_texture_level_size(const struct gf_device *device, GLuint name, int level, GLint size[2])
{
    const struct gf_gl *gl = device->gl;
    if (gl->has[GF_GL_DIRECT_STATE]) {
        gl->GetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &size[0]);
        gl->GetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &size[1]);
        return;
    }
    struct gf_texture_shadow shadow = gf_objects_texture(device->host->objects, name);
    if (shadow.width) {
        size[0] = GF_MAX(shadow.width >> level, 1);
        size[1] = GF_MAX(shadow.height >> level, 1);
    }
}

/* Leaves `size` alone if it is unknown. */
static void read_attachment_size(const struct gf_device *device, GLenum attachment, GLint size[2])
{
    const struct gf_gl *gl = device->gl;
    GLenum type = attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE)
        return;
    GLuint name = attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_TEXTURE) {
        int level = attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        gf_texture_level_size(device, name, level, size);
    } else if (gl->IsRenderbuffer(name)) {
        /* Binding the name of one that was deleted while attached would create another. */
        read_renderbuffer_size(device, name, size);
    }
}

struct gf_depth_buffer gf_target_depth_buffer(const struct gf_gl *gl)
{
    if (!gl->has[GF_GL_VERSION_3])
        return (struct gf_depth_buffer){gf_gl_integer(gl, GL_DEPTH_BITS),
                                        gf_gl_integer(gl, GL_STENCIL_BITS)};
    bool is_window = !gf_target_framebuffer(gl);
    GLenum depth = is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
    GLenum stencil = is_window ? GL_STENCIL : GL_STENCIL_ATTACHMENT;
    struct gf_depth_buffer buffer = {0};
#define ASK(point, name) attachment_integer(gl, point, GL_FRAMEBUFFER_ATTACHMENT_##name)
    if (ASK(depth, OBJECT_TYPE)) {
        buffer.depth_bits = ASK(depth, DEPTH_SIZE);
        buffer.is_float = ASK(depth, COMPONENT_TYPE) == GL_FLOAT;
    }
    if (ASK(stencil, OBJECT_TYPE))
        buffer.stencil_bits = ASK(stencil, STENCIL_SIZE);
#undef ASK
    return buffer;
}

bool gf_target_check(const struct gf_gl *gl)
{
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    /* Having been asked, Mesa would check again in the next call, and tell the host. */
    gl->Clear(0);
    return false;
}

bool gf_target_has_depth_renderbuffer(const struct gf_gl *gl)
{
    return attachment_integer(gl, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) ==
           GL_RENDERBUFFER;
}

struct gf_framebuffers gf_framebuffers_bound(const struct gf_gl *gl)
{
    struct gf_framebuffers bound = {.draw = gf_target_framebuffer(gl)};
    bound.read = gf_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
    /* GLES 2 knows the second binding only through one of several extensions. */
    if (gf_gl_failed(gl))
        bound.read = bound.draw;
    return bound;
}

void gf_framebuffers_bind(const struct gf_gl *gl, struct gf_framebuffers framebuffers)
{
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffers.draw);
    if (framebuffers.read != framebuffers.draw)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers.read);
}

void gf_target_describe(const struct gf_device *device, struct gf_target_info *info)
{
    struct gf_gl *gl = device->gl;
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    struct gf_colour_buffer colour = gf_target_colour_buffer(gl, 0);
    const struct gf_format *format =
        gf_format_match(colour.component_type, colour.bits, colour.srgb);

    GLuint framebuffer = gf_target_framebuffer(gl);
    GLint area[4] = {0};
    if (framebuffer)
        read_attachment_size(device, colour.attachment ? colour.attachment : GL_DEPTH_ATTACHMENT,
                             &area[2]);
    else
        gl->GetIntegerv(GL_VIEWPORT, area);

    *info = (struct gf_target_info){
        .framebuffer = framebuffer,
        .width = area[2] ? area[2] : GF_ABSENT,
        .height = area[3] ? area[3] : GF_ABSENT,
        .samples = gf_gl_integer(gl, GL_SAMPLES),
        .format = format ? format->name : NULL,
    };
    gf_gl_guard_end(gl, guard);
}

void gf_target_set_scissor(const struct gf_gl *gl, bool is_on, const GLint box[4])
{
    if (gl->has[GF_GL_VIEWPORT_ARRAY] && gl->has[GF_GL_INDEXED_ENABLE]) {
        (is_on ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
        gl->ScissorIndexed(0, box[0], box[1], box[2], box[3]);
    } else {
        gf_gl_set_enabled(gl, GL_SCISSOR_TEST, is_on);
        gl->Scissor(box[0], box[1], box[2], box[3]);
    }
}

void gf_target_set_viewport(const struct gf_gl *gl, const GLfloat box[4])
{
    if (gl->has[GF_GL_VIEWPORT_ARRAY])
        gl->ViewportIndexedf(0, box[0], box[1], box[2], box[3]);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}
