#include "counters/experiment/scratch.h"

#include "counters/gl/objects.h"

#define NO_SCRATCH "its target cannot be blended exactly, or be copied"

static const GLenum borrowed_points[] = {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};

struct image {
    GLenum type;
    GLuint name;
    GLint level;
    GLint layer;
    GLenum face;
};

static struct image attached_image(const struct gf_gl *gl, GLenum point)
{
#define ASK(name) gf_target_attachment_integer(gl, point, GL_FRAMEBUFFER_ATTACHMENT_##name)
    struct image image = {.type = ASK(OBJECT_TYPE)};
    if (image.type != GL_NONE)
        image.name = ASK(OBJECT_NAME);
    if (image.type == GL_TEXTURE) {
        image.level = ASK(TEXTURE_LEVEL);
        image.layer = ASK(TEXTURE_LAYER);
        image.face = ASK(TEXTURE_CUBE_MAP_FACE);
    }
    return image;
#undef ASK
}

static bool is_complete(const struct gf_gl *gl)
{
    return gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/* GL does not say which target an attached texture has. False if that leaves no safe call. */
static bool attach_texture(const struct gf_device *device, GLenum point, const struct image *image)
{
    const struct gf_gl *gl = device->gl;
    GLenum target = gf_objects_texture(device->host->objects, image->name).target;
    if (image->face || target == GL_TEXTURE_2D)
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, image->face ? image->face : target,
                                 image->name, image->level);
    else if (image->layer > 0 || target == GL_TEXTURE_2D_ARRAY)
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, image->name, image->level,
                                    image->layer);
    else if (gl->has[GF_GL_LAYERED_FRAMEBUFFERS])
        gl->FramebufferTexture(GL_DRAW_FRAMEBUFFER, point, image->name, image->level);
    else
        return false;
    return true;
}

/* An image that the host deleted while it was attached no longer has a name to borrow it by. */
static bool borrow(const struct gf_device *device, GLenum point, const struct image *image)
{
    const struct gf_gl *gl = device->gl;
    if (image->type == GL_TEXTURE)
        return gl->IsTexture(image->name) && attach_texture(device, point, image);
    if (image->type == GL_RENDERBUFFER && gl->IsRenderbuffer(image->name)) {
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, image->name);
        return true;
    }
    return image->type == GL_NONE;
}

static bool add_colour_buffers(struct gf_scratch *scratch, const struct gf_colour_buffer *buffers,
                               int count, const struct gf_target_info *like)
{
    const struct gf_gl *gl = scratch->gl;
    GLuint bound = gf_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    GLenum points[GF_MAX_DRAW_BUFFERS] = {GL_NONE};
    bool all_known = true;
    for (int i = 0; i < count; i++) {
        const struct gf_format *format =
            gf_format_match(buffers[i].component_type, buffers[i].bits, buffers[i].srgb);
        all_known &= format || buffers[i].attachment == GL_NONE;
        if (!format)
            continue;
        points[i] = GL_COLOR_ATTACHMENT0 + i;
        gl->GenRenderbuffers(1, &scratch->renderbuffers[i]);
        gl->BindRenderbuffer(GL_RENDERBUFFER, scratch->renderbuffers[i]);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, like->samples, format->internal_format,
                                           like->width, like->height);
        gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, points[i], GL_RENDERBUFFER,
                                    scratch->renderbuffers[i]);
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, bound);
    gl->DrawBuffers(count, points);
    return all_known;
}

const char *gf_scratch_init(struct gf_scratch *scratch, const struct gf_device *device,
                            const struct gf_colour_buffer *buffers, int count)
{
    const struct gf_gl *gl = device->gl;
    struct gf_target_info like;
    gf_target_describe(device, &like);
    *scratch = (struct gf_scratch){.gl = gl, .host_framebuffer = like.framebuffer};
    if (!gl->has[GF_GL_VERSION_3] || !like.framebuffer || like.width == GF_ABSENT ||
        device->host->multiview ||
        !gf_objects_can_rebind(
            device->host->objects, gl,
            (struct gf_binding){GL_RENDERBUFFER, gf_gl_integer(gl, GL_RENDERBUFFER_BINDING)}))
        return NO_SCRATCH;

    struct image images[GF_COUNT(borrowed_points)];
    for (size_t i = 0; i < GF_COUNT(images); i++)
        images[i] = attached_image(gl, borrowed_points[i]);

    gl->GenFramebuffers(1, &scratch->framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, scratch->framebuffer);
    bool built = add_colour_buffers(scratch, buffers, count, &like);
    for (size_t i = 0; built && i < GF_COUNT(images); i++)
        built = borrow(device, borrowed_points[i], &images[i]);
    if (!built || gf_gl_failed(gl) || !is_complete(gl))
        return NO_SCRATCH;

    /* New memory is slow at first touch, which must not fall in a timed draw. */
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gf_gl_failed(gl);
    return NULL;
}

void gf_scratch_finish(struct gf_scratch *scratch)
{
    const struct gf_gl *gl = scratch->gl;
    if (!scratch->framebuffer)
        return;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, scratch->host_framebuffer);
    gl->DeleteFramebuffers(1, &scratch->framebuffer);
    gl->DeleteRenderbuffers(GF_COUNT(scratch->renderbuffers), scratch->renderbuffers);
}
