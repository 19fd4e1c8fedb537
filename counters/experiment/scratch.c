#include "counters/experiment/scratch.h"

#include "counters/experiment/likeness.h"
#include "counters/gl/objects.h"

#define DEPTH GF_MAX_DRAW_BUFFERS
#define NO_SCRATCH "no scratch target can be made like its target"

static struct gf_box overlap(struct gf_box a, struct gf_box b)
{
    struct gf_box both = {GF_MAX(a.x, b.x), GF_MAX(a.y, b.y)};
    int64_t width = GF_MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width) - both.x;
    int64_t height = GF_MIN((int64_t)a.y + a.height, (int64_t)b.y + b.height) - both.y;
    both.width = (GLint)GF_MAX(width, 0);
    both.height = (GLint)GF_MAX(height, 0);
    return both;
}

/* GL does not say how large a window is. */
static void find_area(struct gf_scratch *scratch, const struct gf_target_info *target)
{
    const struct gf_gl *gl = scratch->gl;
    const GLfloat *view = scratch->viewport;
    const GLint *cut = scratch->scissor;
    gl->GetFloatv(GL_VIEWPORT, scratch->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, scratch->scissor);
    scratch->has_scissor = gl->IsEnabled(GL_SCISSOR_TEST);

    GLint largest = gf_gl_integer(gl, GL_MAX_RENDERBUFFER_SIZE);
    struct gf_box whole = {0, 0, largest, largest};
    if (target->framebuffer && target->width != GF_ABSENT)
        whole = (struct gf_box){0, 0, (GLint)target->width, (GLint)target->height};
    scratch->area = overlap(whole, (struct gf_box){view[0], view[1], view[2], view[3]});
    if (scratch->has_scissor)
        scratch->area = overlap(scratch->area, (struct gf_box){cut[0], cut[1], cut[2], cut[3]});
}

/* Some formats can be drawn to only with alpha, which the host's had as padding. */
static const struct gf_format *colour_format(struct gf_colour_buffer buffer)
{
    if (!buffer.bits[3] && (buffer.srgb || buffer.bits[2] == 10) &&
        buffer.component_type != GL_FLOAT)
        buffer.bits[3] = 32 - 3 * buffer.bits[0];
    return gf_format_match(buffer.component_type, buffer.bits, buffer.srgb);
}

/* A GLES window can have 32 bits, but its renderbuffers cannot. */
static GLenum depth_format(const struct gf_gl *gl, struct gf_depth_buffer buffer)
{
    if (buffer.stencil_bits)
        return buffer.is_float ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
    if (buffer.is_float)
        return GL_DEPTH_COMPONENT32F;
    if (buffer.depth_bits <= 16)
        return GL_DEPTH_COMPONENT16;
    return buffer.depth_bits <= 24 || gl->is_es ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32;
}

static void survey_depth(struct gf_scratch *scratch)
{
    const struct gf_gl *gl = scratch->gl;
    struct gf_depth_buffer buffer = gf_target_depth_buffer(gl);
    bool tests_depth = buffer.depth_bits && gl->IsEnabled(GL_DEPTH_TEST);
    bool tests_stencil = buffer.stencil_bits && gl->IsEnabled(GL_STENCIL_TEST);
    scratch->tested_buffers =
        (tests_depth ? GL_DEPTH_BUFFER_BIT : 0) | (tests_stencil ? GL_STENCIL_BUFFER_BIT : 0);
    scratch->changes_tests =
        tests_stencil || (tests_depth && gf_gl_integer(gl, GL_DEPTH_WRITEMASK));
    if (scratch->tested_buffers)
        scratch->formats[DEPTH] = gf_format_find(depth_format(gl, buffer));
}

static int bytes_in(const struct gf_scratch *scratch, int slot)
{
    int bytes = scratch->formats[slot] ? scratch->formats[slot]->block_bytes : 0;
    return (bytes % 3 ? bytes : bytes / 3 * 4) * GF_MAX(scratch->samples, 1);
}

const char *gf_scratch_survey(struct gf_scratch *scratch, const struct gf_device *device)
{
    const struct gf_gl *gl = device->gl;
    *scratch = (struct gf_scratch){.gl = gl};
    if (!gl->has[GF_GL_FRAMEBUFFERS] || device->host->multiview)
        return NO_SCRATCH;
    if (!gf_target_check(gl))
        return "its target is incomplete";
    struct gf_binding bound = {GL_RENDERBUFFER, gf_gl_integer(gl, GL_RENDERBUFFER_BINDING)};
    if (!gf_objects_can_rebind(device->host->objects, gl, bound))
        return GF_DELETED_ELSEWHERE;

    struct gf_target_info target;
    gf_target_describe(device, &target);
    scratch->framebuffers = gf_framebuffers_bound(gl);
    scratch->samples = gl->has[GF_GL_BLIT] ? (GLint)target.samples : 0;
    find_area(scratch, &target);
    survey_depth(scratch);
    for (int i = gf_target_draw_buffer_count(gl); i-- > 0;) {
        struct gf_colour_buffer buffer = gf_target_colour_buffer(gl, i);
        if (buffer.attachment && !(scratch->formats[i] = colour_format(buffer)))
            return NO_SCRATCH;
    }
    scratch->is_bgra = !target.framebuffer && !target.samples &&
                       gf_likeness_is_bgra(device, gf_target_colour_buffer(gl, 0));
    for (int slot = 0; slot <= DEPTH; slot++)
        scratch->pixel_bytes += bytes_in(scratch, slot);
    /* The failures so far are questions that the context did not know. */
    gf_gl_failed(gl);
    if (!scratch->area.width || !scratch->area.height)
        return "its viewport and scissor leave no pixel";
    return scratch->pixel_bytes ? NULL : NO_SCRATCH;
}

/* A band is whole tiles, and is narrowed only when one row of them is too much. */
const char *gf_scratch_plan(struct gf_scratch *scratch, int64_t most_bytes, double place,
                            bool keeps_origin)
{
    struct gf_box area = scratch->area;
    GLint margin_x = keeps_origin ? area.x : 0, margin_y = keeps_origin ? area.y : 0;
    int pixel_bytes =
        scratch->pixel_bytes + (scratch->changes_tests ? bytes_in(scratch, DEPTH) : 0);
    int64_t pixels = most_bytes / pixel_bytes;
    int64_t rows = pixels / (margin_x + area.width) - margin_y;
    rows = GF_MIN(GF_MAX(rows / GF_TILE_PIXELS, 1) * GF_TILE_PIXELS, area.height);
    int64_t columns = pixels / (margin_y + rows) - margin_x;
    columns = columns >= area.width ? area.width : columns / GF_TILE_PIXELS * GF_TILE_PIXELS;
    if (pixels >= (int64_t)(margin_x + area.width) * (margin_y + area.height))
        rows = area.height;
    if (columns <= 0)
        return "a scratch target would take too much time or memory";
    scratch->band = (struct gf_box){area.x + (GLint)(place * (double)(area.width - columns)),
                                    area.y + (GLint)(place * (double)(area.height - rows)),
                                    (GLint)columns, (GLint)rows};
    scratch->shift_x = scratch->band.x - margin_x;
    scratch->shift_y = scratch->band.y - margin_y;
    scratch->bytes = (margin_x + columns) * (margin_y + rows) * pixel_bytes;
    return NULL;
}

void gf_scratch_move(struct gf_scratch *scratch, GLint row)
{
    GLint y = scratch->area.y + GF_MIN(row, scratch->area.height - scratch->band.height);
    scratch->shift_y += y - scratch->band.y;
    scratch->band.y = y;
}

static void orient_like_host(const struct gf_scratch *scratch)
{
    if (!scratch->framebuffers.draw)
        gf_likeness_orient(scratch->gl);
}

static struct gf_box extent(const struct gf_scratch *scratch)
{
    return (struct gf_box){.width = scratch->band.x + scratch->band.width - scratch->shift_x,
                           .height = scratch->band.y + scratch->band.height - scratch->shift_y};
}

static bool has_depth_and_stencil(const struct gf_format *format)
{
    return format->internal_format == GL_DEPTH24_STENCIL8 ||
           format->internal_format == GL_DEPTH32F_STENCIL8;
}

static void add_renderbuffer(const struct gf_scratch *scratch, int slot, GLuint *name)
{
    const struct gf_gl *gl = scratch->gl;
    GLenum format = scratch->formats[slot]->internal_format;
    GLsizei width = extent(scratch).width, height = extent(scratch).height;
    GLuint bound = gf_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, *name);
    if (scratch->samples)
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, scratch->samples, format, width,
                                           height);
    else
        gl->RenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    gl->BindRenderbuffer(GL_RENDERBUFFER, bound);

    GLenum point = slot == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + slot;
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, *name);
    if (has_depth_and_stencil(scratch->formats[slot]))
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, *name);
}

static void add_buffers(struct gf_scratch *scratch)
{
    const struct gf_gl *gl = scratch->gl;
    GLenum points[GF_COUNT(scratch->formats)] = {GL_NONE};
    for (int slot = 0; slot <= DEPTH; slot++) {
        if (!scratch->formats[slot])
            continue;
        if (slot == 0 && scratch->is_bgra)
            scratch->texture =
                gf_likeness_attach_bgra(gl, extent(scratch).width, extent(scratch).height);
        else
            add_renderbuffer(scratch, slot, &scratch->renderbuffers[slot]);
        points[slot] = GL_COLOR_ATTACHMENT0 + slot;
    }
    if (gl->has[GF_GL_BLIT])
        gl->DrawBuffers(gf_target_draw_buffer_count(gl), points);
}

static void shift_viewport(const struct gf_scratch *scratch, GLint by_x, GLint by_y)
{
    const GLfloat *view = scratch->viewport;
    gf_target_set_viewport(scratch->gl,
                           (GLfloat[]){view[0] - by_x, view[1] - by_y, view[2], view[3]});
}

/* Into the bound framebuffer, from one in which the band's corner is at `x` and `y`. */
static bool copy_tested_buffers(const struct gf_scratch *scratch, GLuint source, GLint x, GLint y)
{
    const struct gf_gl *gl = scratch->gl;
    struct gf_box to = scratch->band;
    if (!gl->has[GF_GL_BLIT] || (gl->is_es && scratch->samples))
        return false;
    to.x -= scratch->shift_x;
    to.y -= scratch->shift_y;
    /* To copy one half of each pixel takes a shader. */
    GLbitfield buffers = has_depth_and_stencil(scratch->formats[DEPTH])
                             ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                             : scratch->tested_buffers;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    gl->BlitFramebuffer(x, y, x + to.width, y + to.height, to.x, to.y, to.x + to.width,
                        to.y + to.height, buffers, GL_NEAREST);
    return !gf_gl_failed(gl);
}

/* Cleared buffers hide less. If that matters, the trial is too unlike the real draw to be used. */
static void fill_tested_buffers(struct gf_scratch *scratch, GLuint source, GLint x, GLint y)
{
    const struct gf_gl *gl = scratch->gl;
    gf_target_set_scissor(gl, false, scratch->scissor);
    if (copy_tested_buffers(scratch, source, x, y))
        return;
    scratch->hides_nothing = true;
    GLboolean writes_depth = gf_gl_integer(gl, GL_DEPTH_WRITEMASK);
    gl->DepthMask(GL_TRUE);
    gl->Clear(scratch->tested_buffers);
    gl->DepthMask(writes_depth);
}

/* After the real draw, the host's depth would hide all of a repeat. */
static void keep_tested_buffers(struct gf_scratch *scratch)
{
    const struct gf_gl *gl = scratch->gl;
    gl->GenFramebuffers(1, &scratch->kept_framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, scratch->kept_framebuffer);
    orient_like_host(scratch);
    add_renderbuffer(scratch, DEPTH, &scratch->kept_renderbuffer);
    fill_tested_buffers(scratch, scratch->framebuffers.draw, scratch->band.x, scratch->band.y);
    gl->BindFramebuffer(GL_FRAMEBUFFER, scratch->framebuffer);
}

const char *gf_scratch_create(struct gf_scratch *scratch)
{
    const struct gf_gl *gl = scratch->gl;
    gl->GenFramebuffers(1, &scratch->framebuffer);
    gf_scratch_bind(scratch);
    orient_like_host(scratch);
    add_buffers(scratch);
    if (gf_gl_failed(gl) || gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return NO_SCRATCH;

    /* New memory is slow at first touch, which must not fall in a timed draw. */
    gf_target_set_scissor(gl, false, scratch->scissor);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    if (scratch->changes_tests && gl->has[GF_GL_BLIT])
        keep_tested_buffers(scratch);
    gf_scratch_reset(scratch);
    return NULL;
}

void gf_scratch_bind(const struct gf_scratch *scratch)
{
    if (!scratch->framebuffer)
        return;
    scratch->gl->BindFramebuffer(GL_FRAMEBUFFER, scratch->framebuffer);
    if (scratch->shift_x || scratch->shift_y)
        shift_viewport(scratch, scratch->shift_x, scratch->shift_y);
}

void gf_scratch_unbind(const struct gf_scratch *scratch)
{
    if (!scratch->framebuffer)
        return;
    gf_framebuffers_bind(scratch->gl, scratch->framebuffers);
    gf_target_set_scissor(scratch->gl, scratch->has_scissor, scratch->scissor);
    if (scratch->shift_x || scratch->shift_y)
        shift_viewport(scratch, 0, 0);
}

void gf_scratch_scissor(const struct gf_scratch *scratch, struct gf_box box)
{
    GLint shifted[] = {box.x - scratch->shift_x, box.y - scratch->shift_y, box.width, box.height};
    if (scratch->framebuffer)
        gf_target_set_scissor(scratch->gl, true, shifted);
}

void gf_scratch_reset(struct gf_scratch *scratch)
{
    struct gf_box band = scratch->band;
    if (scratch->kept_framebuffer)
        fill_tested_buffers(scratch, scratch->kept_framebuffer, band.x - scratch->shift_x,
                            band.y - scratch->shift_y);
    else if (scratch->tested_buffers)
        fill_tested_buffers(scratch, scratch->framebuffers.draw, band.x, band.y);
}

void gf_scratch_destroy(struct gf_scratch *scratch)
{
    if (!scratch->framebuffer)
        return;
    scratch->gl->DeleteFramebuffers(1, &scratch->framebuffer);
    scratch->gl->DeleteRenderbuffers(GF_COUNT(scratch->renderbuffers), scratch->renderbuffers);
    scratch->gl->DeleteTextures(1, &scratch->texture);
    scratch->gl->DeleteFramebuffers(1, &scratch->kept_framebuffer);
    scratch->gl->DeleteRenderbuffers(1, &scratch->kept_renderbuffer);
    scratch->framebuffer = 0;
}
