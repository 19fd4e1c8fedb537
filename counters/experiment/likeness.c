#include "counters/experiment/likeness.h"

#include "counters/gl/objects.h"

void gf_likeness_orient(const struct gf_gl *gl)
{
    if (gl->has[GF_GL_FLIP_Y])
        gl->FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
}

static bool can_make_texture(const struct gf_device *device)
{
    const struct gf_gl *gl = device->gl;
    struct gf_binding texture = {GL_TEXTURE, gf_gl_integer(gl, GL_TEXTURE_BINDING_2D),
                                 GL_TEXTURE_2D, gf_gl_integer(gl, GL_ACTIVE_TEXTURE) - GL_TEXTURE0};
    struct gf_binding buffer = {GL_BUFFER, gf_gl_unpack_buffer(gl), GL_PIXEL_UNPACK_BUFFER};
    return gl->has[GF_GL_BGRA] && gf_objects_can_rebind(device->host->objects, gl, texture) &&
           gf_objects_can_rebind(device->host->objects, gl, buffer);
}

/*
 * A software driver compiles the order of the channels into each shader. GL has no way to ask for
 * that order without alpha, or with sRGB.
 */
bool gf_likeness_is_bgra(const struct gf_device *device, struct gf_colour_buffer buffer)
{
    const struct gf_gl *gl = device->gl;
    if (!device->quirks.software || buffer.bits[0] != 8 || buffer.bits[3] != 8)
        return false;
    bool encodes_srgb = buffer.srgb && (gl->is_es || gl->IsEnabled(GL_FRAMEBUFFER_SRGB));
    return !encodes_srgb && can_make_texture(device);
}

GLuint gf_likeness_attach_bgra(const struct gf_gl *gl, GLsizei width, GLsizei height)
{
    GLuint texture, bound = gf_gl_integer(gl, GL_TEXTURE_BINDING_2D);
    GLuint unpack_buffer = gf_gl_unpack_buffer(gl);
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    if (unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, gl->is_es ? GL_BGRA : GL_RGBA, width, height, 0, GL_BGRA,
                   GL_UNSIGNED_BYTE, NULL);
    if (unpack_buffer)
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer);
    gl->BindTexture(GL_TEXTURE_2D, bound);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return texture;
}
