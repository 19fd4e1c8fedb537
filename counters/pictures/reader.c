#include "counters/pictures/reader.h"

#include "counters/gl/objects.h"

#define BAND_BYTES (4 << 20)
#define LONGEST_SIDE 16384

struct parameter {
    GLenum name;
    GLint plain;
};

static const struct parameter packing[] = {
    {GL_PACK_ALIGNMENT, 4},
    {GL_PACK_ROW_LENGTH, 0},
    {GL_PACK_SKIP_ROWS, 0},
    {GL_PACK_SKIP_PIXELS, 0},
    {GL_PACK_SWAP_BYTES, 0},
    {GL_PACK_INVERT_MESA, 0},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0},
};

static const struct parameter transfer[] = {
    {GL_MAP_COLOR, 0},  {GL_RED_SCALE, 1},  {GL_RED_BIAS, 0},  {GL_GREEN_SCALE, 1},
    {GL_GREEN_BIAS, 0}, {GL_BLUE_SCALE, 1}, {GL_BLUE_BIAS, 0},
};

struct reader {
    const struct gf_device *device;
    struct gf_colour_buffer colour;
    GLuint resolved_framebuffer, resolved_renderbuffer;
    /* The host's. */
    struct gf_framebuffers framebuffers;
    GLint packing[GF_COUNT(packing)];
    GLuint pack_buffer;
    GLenum read_buffer;
};

static bool alters_pixels_in_transfer(const struct gf_gl *gl)
{
    for (size_t i = 0; gl->has_fixed_function && i < GF_COUNT(transfer); i++) {
        GLfloat value = 0;
        gl->GetFloatv(transfer[i].name, &value);
        if (value != (GLfloat)transfer[i].plain)
            return true;
    }
    return false;
}

static const char *obstacle(const struct reader *reader)
{
    const struct gf_gl *gl = reader->device->gl;
    struct gf_objects *objects = reader->device->host->objects;
    struct gf_binding pack = {GL_BUFFER, reader->pack_buffer, GL_PIXEL_PACK_BUFFER};
    struct gf_binding storage = {GL_RENDERBUFFER, gf_gl_integer(gl, GL_RENDERBUFFER_BINDING)};
    if (!gf_target_check(gl))
        return "its target is incomplete";
    if (!gf_objects_can_rebind(objects, gl, pack) || !gf_objects_can_rebind(objects, gl, storage))
        return GF_DELETED_ELSEWHERE;
    if (reader->device->host->multiview)
        return "the program draws several views at once";
    return alters_pixels_in_transfer(gl) ? "glPixelTransfer would alter its pixels" : NULL;
}

/* A parameter that the context does not know keeps its plain value. */
static const char *open_reader(struct reader *reader, const struct gf_device *device)
{
    const struct gf_gl *gl = device->gl;
    *reader = (struct reader){device};
    if (gl->has[GF_GL_PIXEL_BUFFERS])
        reader->pack_buffer = gf_gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING);
    const char *problem = obstacle(reader);
    if (problem)
        return problem;
    gf_gl_failed(gl);
    reader->framebuffers = gf_framebuffers_bound(gl);
    reader->colour = gf_target_colour_buffer(gl, 0);
    for (size_t i = 0; i < GF_COUNT(packing); i++) {
        reader->packing[i] = packing[i].plain;
        gl->GetIntegerv(packing[i].name, &reader->packing[i]);
        if (reader->packing[i] != packing[i].plain)
            gl->PixelStorei(packing[i].name, packing[i].plain);
    }
    if (reader->pack_buffer)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, reader->framebuffers.draw);
    if (gl->has[GF_GL_BLIT] && reader->colour.attachment) {
        reader->read_buffer = gf_gl_integer(gl, GL_READ_BUFFER);
        gl->ReadBuffer(reader->colour.attachment);
    }
    gf_gl_failed(gl);
    return NULL;
}

static void close_reader(struct reader *reader)
{
    const struct gf_gl *gl = reader->device->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, reader->framebuffers.draw);
    if (gl->has[GF_GL_BLIT] && reader->colour.attachment)
        gl->ReadBuffer(reader->read_buffer);
    gf_framebuffers_bind(gl, reader->framebuffers);
    gl->DeleteFramebuffers(1, &reader->resolved_framebuffer);
    gl->DeleteRenderbuffers(1, &reader->resolved_renderbuffer);
    if (reader->pack_buffer)
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, reader->pack_buffer);
    for (size_t i = 0; i < GF_COUNT(packing); i++) {
        if (reader->packing[i] != packing[i].plain)
            gl->PixelStorei(packing[i].name, reader->packing[i]);
    }
}

/*
 * GL does not say how large a window is, but a read that runs off it leaves the rest of its memory
 * alone. No pixel can equal both fillings. Returns 0 if the driver does otherwise.
 */
static GLint probe_side(const struct gf_gl *gl, bool is_width)
{
    static const uint32_t fillings[] = {0, UINT32_MAX};
    uint32_t *pixels = malloc(LONGEST_SIDE * sizeof(*pixels));
    GLint side = 0;
    for (size_t i = 0; pixels && i < GF_COUNT(fillings); i++) {
        memset(pixels, (uint8_t)fillings[i], LONGEST_SIDE * sizeof(*pixels));
        gl->ReadPixels(0, 0, is_width ? LONGEST_SIDE : 1, is_width ? 1 : LONGEST_SIDE, GL_RGBA,
                       GL_UNSIGNED_BYTE, pixels);
        for (GLint at = side; at < LONGEST_SIDE; at++)
            side = pixels[at] != fillings[i] ? at + 1 : side;
    }
    free(pixels);
    return side < LONGEST_SIDE ? side : 0;
}

static const char *find_window_size(const struct gf_device *device, GLint size[2])
{
    struct reader reader;
    const char *problem = open_reader(&reader, device);
    if (problem)
        return problem;
    GLint viewport[4] = {0};
    device->gl->GetIntegerv(GL_VIEWPORT, viewport);
    for (int axis = 0; axis < 2; axis++) {
        bool can_probe = reader.colour.attachment && reader.colour.component_type != GL_FLOAT;
        size[axis] = can_probe ? probe_side(device->gl, axis == 0) : 0;
        if (!size[axis])
            size[axis] = viewport[axis] + viewport[2 + axis];
    }
    close_reader(&reader);
    return NULL;
}

const char *gf_reader_find_size(const struct gf_device *device, GLint size[2])
{
    struct gf_target_info target;
    gf_target_describe(device, &target);
    size[0] = (GLint)target.width;
    size[1] = (GLint)target.height;
    const char *problem = target.framebuffer ? NULL : find_window_size(device, size);
    if (!problem && GF_MIN(size[0], size[1]) > 0 && GF_MAX(size[0], size[1]) <= LONGEST_SIDE)
        return NULL;
    size[0] = size[1] = 0;
    return problem ? problem : "the size of its target is not known";
}

/* Only a window's samples can be read as they are. */
static const char *resolve(struct reader *reader, struct gf_box box)
{
    const struct gf_gl *gl = reader->device->gl;
    struct gf_colour_buffer colour = reader->colour;
    const struct gf_format *format =
        gf_format_match(colour.component_type, colour.bits, colour.srgb);
    if (!format || !gl->has[GF_GL_BLIT])
        return "its target's samples cannot be read";
    GLint right = box.x + box.width, top = box.y + box.height, scissor[4];
    GLuint bound = gf_gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, &reader->resolved_renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, reader->resolved_renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, format->internal_format, right, top);
    gl->BindRenderbuffer(GL_RENDERBUFFER, bound);
    gl->GenFramebuffers(1, &reader->resolved_framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, reader->resolved_framebuffer);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                reader->resolved_renderbuffer);

    bool has_scissor = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->GetIntegerv(GL_SCISSOR_BOX, scissor);
    gf_target_set_scissor(gl, false, scissor);
    gl->BlitFramebuffer(box.x, box.y, right, top, box.x, box.y, right, top, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    gf_target_set_scissor(gl, has_scissor, scissor);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, reader->resolved_framebuffer);
    return NULL;
}

/* In place. Floats hold linear light, which would look too dark as it is. */
static void to_bytes(uint8_t *row, int count, bool is_depth)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        float values[4];
        size_t size = is_depth ? sizeof(*values) : sizeof(values);
        memcpy(values, row + i * size, size);
        for (int channel = 0; channel < 3; channel++) {
            float value = is_depth ? values[0] : sqrtf(values[channel]);
            row[4 * i + channel] = value > 0 ? (uint8_t)(UINT8_MAX * GF_MIN(value, 1)) : 0;
        }
    }
}

static const char *read_rows(const struct reader *reader, struct gf_box box, gf_row_handler *handle,
                             void *data)
{
    const struct gf_gl *gl = reader->device->gl;
    bool is_depth = !reader->colour.attachment;
    bool has_floats = !is_depth && reader->colour.component_type == GL_FLOAT;
    size_t row_bytes = (size_t)box.width * (has_floats ? 4 * sizeof(float) : 4);
    GLint band_rows = GF_MIN((GLint)(BAND_BYTES / row_bytes), box.height);
    uint8_t *band = calloc(band_rows, row_bytes);
    const char *problem = band ? NULL : GF_NO_MEMORY;
    for (GLint y = box.y; !problem && y < box.y + box.height; y += band_rows) {
        GLint rows = GF_MIN(band_rows, box.y + box.height - y);
        gl->ReadPixels(box.x, y, box.width, rows, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                       is_depth || has_floats ? GL_FLOAT : GL_UNSIGNED_BYTE, band);
        problem = gf_gl_failed(gl) ? "the driver refused to read its target" : NULL;
        for (GLint i = 0; !problem && i < rows; i++) {
            if (is_depth || has_floats)
                to_bytes(band + i * row_bytes, box.width, is_depth);
            handle(data, y + i, band + i * row_bytes);
        }
    }
    free(band);
    return problem;
}

static const char *prepare(struct reader *reader, struct gf_box box)
{
    const struct gf_gl *gl = reader->device->gl;
    GLenum type = reader->colour.component_type;
    bool has_samples = reader->framebuffers.draw && gf_gl_integer(gl, GL_SAMPLES) > 0;
    if (!reader->colour.attachment)
        return gl->is_es || has_samples || !gf_target_depth_buffer(gl).depth_bits
                   ? "its target has no colour"
                   : NULL;
    if (type == GL_INT || type == GL_UNSIGNED_INT)
        return "its target holds integers, not colours";
    return has_samples ? resolve(reader, box) : NULL;
}

const char *gf_reader_read(const struct gf_device *device, struct gf_box box,
                           gf_row_handler *handle, void *data)
{
    struct reader reader;
    const char *problem = open_reader(&reader, device);
    if (problem)
        return problem;
    problem = prepare(&reader, box);
    if (!problem)
        problem = read_rows(&reader, box, handle, data);
    close_reader(&reader);
    return problem;
}
