#include "counters/experiment/buffers.h"

#include "counters/gl/formats.h"
#include "counters/gl/target.h"

struct survey {
    const struct gf_device *device;
    const struct gf_shader_memory *memory;
    struct gf_buffers *buffers;
    const char *problem;
};

bool gf_buffer_can_rebind(const struct gf_device *device, GLenum target, GLuint name)
{
    return gf_objects_can_rebind(device->host->objects, device->gl,
                                 (struct gf_binding){GL_BUFFER, name, target});
}

static int64_t size_of(const struct gf_device *device, GLuint name)
{
    const struct gf_gl *gl = device->gl;
    GLuint bound = gf_gl_integer(gl, GL_ARRAY_BUFFER_BINDING);
    if (!name || !gf_buffer_can_rebind(device, GL_ARRAY_BUFFER, name) ||
        !gf_buffer_can_rebind(device, GL_ARRAY_BUFFER, bound))
        return GF_ABSENT;
    GLint bytes = 0;
    gl->BindBuffer(GL_ARRAY_BUFFER, name);
    gl->GetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &bytes);
    gl->BindBuffer(GL_ARRAY_BUFFER, bound);
    return bytes >= 0 && bytes < INT32_MAX ? bytes : GF_ABSENT;
}

static void add(struct survey *survey, struct gf_buffer buffer)
{
    struct gf_buffers *buffers = survey->buffers;
    for (struct gf_buffer *known = buffers->items; known < buffers->items + buffers->count;
         known++) {
        if (known->use == buffer.use && known->name == buffer.name && known->unit == buffer.unit) {
            known->is_written |= buffer.is_written;
            return;
        }
    }
    if (buffers->count < GF_COUNT(buffers->items))
        buffers->items[buffers->count++] = buffer;
    else
        survey->problem = "it uses too many buffers";
}

static void add_vertices(struct survey *survey, GLuint name, GLint stride)
{
    add(survey, (struct gf_buffer){GF_BUFFER_VERTEX, name, size_of(survey->device, name), stride});
}

static GLint attribute_integer(const struct gf_gl *gl, GLuint attribute, GLenum name)
{
    GLint value = 0;
    gl->GetVertexAttribiv(attribute, name, &value);
    return value;
}

static GLint indexed_integer(const struct gf_gl *gl, GLenum name, GLuint index)
{
    GLint value = 0;
    gl->GetIntegeri_v(name, index, &value);
    return value;
}

static void survey_vertices(struct survey *survey)
{
    const struct gf_gl *gl = survey->device->gl;
    for (GLint i = 0, count = gf_gl_integer(gl, GL_MAX_VERTEX_ATTRIBS); i < count; i++) {
        if (!attribute_integer(gl, i, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            continue;
        survey->buffers->shares_attributes |=
            (GLuint)attribute_integer(gl, i, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) > 1;
        bool has_bindings = gl->version >= (gl->is_es ? 31 : 43);
        GLint stride = has_bindings
                           ? indexed_integer(gl, GL_VERTEX_BINDING_STRIDE,
                                             attribute_integer(gl, i, GL_VERTEX_ATTRIB_BINDING))
                           : attribute_integer(gl, i, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
        add_vertices(survey, attribute_integer(gl, i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
                     stride);
    }
    if (gl->has_fixed_function && gl->IsEnabled(GL_VERTEX_ARRAY))
        add_vertices(survey, gf_gl_integer(gl, GL_VERTEX_ARRAY_BUFFER_BINDING),
                     gf_gl_integer(gl, GL_VERTEX_ARRAY_STRIDE));
}

static void survey_uniform_blocks(struct survey *survey, GLuint program)
{
    const struct gf_gl *gl = survey->device->gl;
    for (GLint i = gf_program_integer(gl, program, GL_ACTIVE_UNIFORM_BLOCKS); i-- > 0;) {
        GLint bytes = 0, unit = 0;
        gl->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
        gl->GetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_BINDING, &unit);
        add(survey, (struct gf_buffer){GF_BUFFER_UNIFORM, .bytes = bytes, .unit = unit});
    }
}

static void survey_storage_block(struct survey *survey, GLuint program, GLint block)
{
    const struct gf_gl *gl = survey->device->gl;
    char name[256] = "";
    GLint unit = 0;
    GLint64 start = 0, bytes = 0;
    gl->GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, block, sizeof(name), NULL, name);
    gl->GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1,
                             (GLenum[]){GL_BUFFER_BINDING}, 1, NULL, &unit);
    gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, unit, &start);
    gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, unit, &bytes);
    GLuint buffer = indexed_integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING, unit);
    /* A range may reach past the buffer's end. */
    int64_t whole_bytes = size_of(survey->device, buffer);
    int64_t rest_bytes = whole_bytes == GF_ABSENT ? GF_ABSENT : GF_MAX(whole_bytes - start, 0);
    add(survey, (struct gf_buffer){
                    .use = GF_BUFFER_STORAGE,
                    .name = buffer,
                    .bytes = bytes ? GF_MIN(bytes, rest_bytes) : rest_bytes,
                    .is_written = gf_shader_may_write(survey->memory, name),
                    .unit = unit,
                    .start = start,
                    .range_bytes = bytes,
                });
}

static void survey_image(struct survey *survey, const struct gf_uniform *uniform, GLuint unit)
{
    const struct gf_gl *gl = survey->device->gl;
    GLuint name = indexed_integer(gl, GL_IMAGE_BINDING_NAME, unit);
    const struct gf_format *format =
        gf_format_find(indexed_integer(gl, GL_IMAGE_BINDING_FORMAT, unit));
    GLint size[2] = {0};
    if (gl->IsTexture(name))
        gf_texture_level_size(survey->device, name,
                              indexed_integer(gl, GL_IMAGE_BINDING_LEVEL, unit), size);
    add(survey, (struct gf_buffer){
                    .use = GF_BUFFER_IMAGE,
                    .name = name,
                    .bytes = format && size[0] ? gf_format_image_bytes(format, size[0], size[1], 1)
                                               : GF_ABSENT,
                    .is_written = gf_shader_may_write(survey->memory, uniform->name),
                    .unit = unit,
                    .type = uniform->type,
                });
}

static void survey_writable(struct survey *survey, GLuint program)
{
    const struct gf_gl *gl = survey->device->gl;
    GLint blocks = 0;
    gl->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    for (GLint i = 0; i < blocks; i++)
        survey_storage_block(survey, program, i);

    struct gf_uniform uniform;
    for (GLint i = 0; gf_program_uniform(gl, program, i, &uniform); i++) {
        for (int element = 0; gf_is_image_type(uniform.type) && element < uniform.size; element++) {
            GLint unit = gf_uniform_unit(gl, program, &uniform, element);
            if (unit >= 0)
                survey_image(survey, &uniform, unit);
            else
                survey->problem = "an image uniform has no name";
        }
    }
}

/* GL refuses most such draws. Their pieces would be drawn, with offsets taken for addresses. */
static void check_indirect(struct survey *survey)
{
    const struct gf_buffers *buffers = survey->buffers;
    for (size_t i = 0; i < buffers->count; i++) {
        if (!buffers->items[i].name)
            survey->problem = "it is indirect, and reads arrays in the program's own memory";
    }
}

const char *gf_buffers_survey(const struct gf_device *device, const struct gf_call *call,
                              const struct gf_programs *programs, struct gf_buffers *buffers)
{
    const struct gf_gl *gl = device->gl;
    struct survey survey = {device, &programs->whole.memory, buffers};
    buffers->count = 0;
    buffers->shares_attributes = false;
    if (call->kind == GF_CALL_DRAW)
        survey_vertices(&survey);
    if (call->arguments && call->arguments->type) {
        GLuint name = gf_gl_integer(gl, GL_ELEMENT_ARRAY_BUFFER_BINDING);
        add(&survey, (struct gf_buffer){GF_BUFFER_INDEX, name, size_of(device, name)});
    }
    if (call->arguments && call->arguments->is_indirect)
        check_indirect(&survey);
    for (size_t i = 0; i < programs->count; i++) {
        if (gl->has[GF_GL_VERSION_3_1])
            survey_uniform_blocks(&survey, programs->names[i]);
        if (programs->whole.writes_memory && gl->has[GF_GL_STORAGE_BUFFERS])
            survey_writable(&survey, programs->names[i]);
    }
    /* The failures so far are questions that the context did not know. */
    gf_gl_failed(gl);
    return survey.problem;
}

struct gf_buffer_info gf_buffer_describe(const struct gf_buffer *buffer)
{
    static const char *const names[] = {"vertex", "index", "uniform", "storage", "image"};
    return (struct gf_buffer_info){names[buffer->use], buffer->bytes, buffer->stride};
}
