#include "counters/gl/programs.h"

#include <stdio.h>

#include "output/log.h"

#define MAX_NAMES 32
#define NAME_SIZE 48

static const struct {
    GLenum target;
    GLenum types[4];
} sampler_types[] = {
#define TYPES(suffix) GL_SAMPLER_##suffix, GL_INT_SAMPLER_##suffix, GL_UNSIGNED_INT_SAMPLER_##suffix
    {GL_TEXTURE_1D, {TYPES(1D), GL_SAMPLER_1D_SHADOW}},
    {GL_TEXTURE_2D, {TYPES(2D), GL_SAMPLER_2D_SHADOW}},
    {GL_TEXTURE_3D, {TYPES(3D)}},
    {GL_TEXTURE_CUBE_MAP, {TYPES(CUBE), GL_SAMPLER_CUBE_SHADOW}},
    {GL_TEXTURE_RECTANGLE, {TYPES(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW}},
    {GL_TEXTURE_1D_ARRAY, {TYPES(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW}},
    {GL_TEXTURE_2D_ARRAY, {TYPES(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW}},
    {GL_TEXTURE_CUBE_MAP_ARRAY, {TYPES(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW}},
    {GL_TEXTURE_BUFFER, {TYPES(BUFFER)}},
    {GL_TEXTURE_2D_MULTISAMPLE, {TYPES(2D_MULTISAMPLE)}},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, {TYPES(2D_MULTISAMPLE_ARRAY)}},
    {GL_TEXTURE_EXTERNAL_OES, {GL_SAMPLER_EXTERNAL_OES, GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT}},
#undef TYPES
};

GLenum gf_sampler_target(GLenum uniform_type)
{
    for (size_t i = 0; uniform_type && i < GF_COUNT(sampler_types); i++) {
        for (size_t j = 0; j < GF_COUNT(sampler_types[i].types); j++) {
            if (sampler_types[i].types[j] == uniform_type)
                return sampler_types[i].target;
        }
    }
    return 0;
}

bool gf_is_image_type(GLenum uniform_type)
{
    return uniform_type >= GL_IMAGE_1D &&
           uniform_type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

GLint gf_program_integer(const struct gf_gl *gl, GLuint program, GLenum name)
{
    GLint value = 0;
    gl->GetProgramiv(program, name, &value);
    return value;
}

bool gf_program_uniform(const struct gf_gl *gl, GLuint program, GLint index,
                        struct gf_uniform *uniform)
{
    if (index >= gf_program_integer(gl, program, GL_ACTIVE_UNIFORMS))
        return false;
    *uniform = (struct gf_uniform){0};
    gl->GetActiveUniform(program, index, sizeof(uniform->name), NULL, &uniform->size,
                         &uniform->type, uniform->name);
    return true;
}

GLint gf_uniform_location(const struct gf_gl *gl, GLuint program, const struct gf_uniform *uniform,
                          int element)
{
    char name[sizeof(uniform->name) + 16];
    const char *subscript = strrchr(uniform->name, '[');
    if (element > 0 && subscript)
        snprintf(name, sizeof(name), "%.*s[%d]", (int)(subscript - uniform->name), uniform->name,
                 element);
    return gl->GetUniformLocation(program, element > 0 && subscript ? name : uniform->name);
}

GLint gf_uniform_unit(const struct gf_gl *gl, GLuint program, const struct gf_uniform *uniform,
                      int element)
{
    GLint location = gf_uniform_location(gl, program, uniform, element);
    /* A bindless handle is two words. */
    GLint unit[2] = {-1};
    if (location >= 0)
        gl->GetUniformiv(program, location, unit);
    return unit[0] < gf_gl_integer(gl, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) ? unit[0] : -1;
}

struct names {
    char text[MAX_NAMES][NAME_SIZE];
    const char *of[MAX_NAMES];
    size_t count;
};

/* An array, or a struct's members in a row, count once. */
static void add_name(struct names *names, size_t most, const char *name)
{
    if (names->count == most || strncmp(name, "gl_", strlen("gl_")) == 0)
        return;
    char *text = names->text[names->count];
    snprintf(text, NAME_SIZE, "%.*s", (int)strcspn(name, "[."), name);
    if (*text && (!names->count || strcmp(text, names->of[names->count - 1]) != 0))
        names->of[names->count++] = text;
}

static void log_names(const struct gf_gl *gl, GLuint name, uint64_t hash)
{
    char label[GF_LABEL_SIZE] = "";
    struct names samplers = {0}, others = {0};
    struct gf_uniform uniform;
    if (gl->has[GF_GL_DEBUG])
        gl->GetObjectLabel(GL_PROGRAM, name, sizeof(label), NULL, label);
    for (GLint i = 0; gf_program_uniform(gl, name, i, &uniform); i++) {
        if (gf_sampler_target(uniform.type))
            add_name(&samplers, MAX_NAMES / 2, uniform.name);
        else if (gl->GetUniformLocation(name, uniform.name) >= 0)
            add_name(&others, MAX_NAMES, uniform.name);
    }
    if (*label || samplers.count || others.count) {
        gf_log_program(&(struct gf_program_record){
            .program = hash,
            .label = *label ? label : NULL,
            .frame = GF_ABSENT,
            .compile_ns = GF_ABSENT,
            .link_ns = GF_ABSENT,
            .samplers = samplers.count ? samplers.of : NULL,
            .sampler_count = samplers.count,
            .uniforms = others.count ? others.of : NULL,
            .uniform_count = others.count,
        });
    }
}

/* Not done at the link, where it would make the host wait for a compile on another thread. */
static void inspect(struct gf_gl *gl, GLuint name, struct gf_program *program)
{
    struct gf_gl_guard guard = gf_gl_guard_begin(gl);
    struct gf_uniform uniform;
    for (GLint i = 0; gf_program_uniform(gl, name, i, &uniform); i++) {
        program->has_samplers |= gf_sampler_target(uniform.type) != 0;
        program->writes_memory |=
            gf_is_image_type(uniform.type) || uniform.type == GL_UNSIGNED_INT_ATOMIC_COUNTER;
    }
    GLint storage_blocks = 0;
    if (gl->has[GF_GL_STORAGE_BUFFERS])
        gl->GetProgramInterfaceiv(name, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                                  &storage_blocks);
    program->writes_memory |= storage_blocks > 0;
    program->linked = gf_program_integer(gl, name, GL_LINK_STATUS) && !gf_gl_failed(gl);
    program->inspected = true;
    if (program->hash)
        log_names(gl, name, program->hash);
    gf_gl_guard_end(gl, guard);
}

static void merge(struct gf_program *whole, const struct gf_program *part)
{
    whole->hash = whole->hash && part->hash ? gf_hash_number(whole->hash, part->hash) : 0;
    whole->traits.loops_on_texels |= part->traits.loops_on_texels;
    whole->traits.branches_on_texels |= part->traits.branches_on_texels;
    whole->traits.hidden_memory |= part->traits.hidden_memory;
    whole->traits.unknown |= part->traits.unknown;
    whole->traits.fetched_samplers |= part->traits.fetched_samplers;
    gf_shader_memory_merge(&whole->memory, &part->memory);
    whole->absent_stages &= part->absent_stages;
    whole->linked &= part->linked;
    whole->has_samplers |= part->has_samplers;
    whole->writes_memory |= part->writes_memory;
}

static void add(const struct gf_device *device, struct gf_programs *programs, GLuint name)
{
    for (size_t i = 0; i < programs->count; i++) {
        if (programs->names[i] == name)
            return;
    }
    struct gf_program program = gf_objects_program(device->host->objects, name);
    if (!program.inspected) {
        inspect(device->gl, name, &program);
        gf_objects_put_inspected(device->host->objects, name, &program);
        programs->first_use = true;
    }
    if (programs->count == 0)
        programs->whole = program;
    else
        merge(&programs->whole, &program);
    programs->names[programs->count++] = name;
}

static GLuint current_program(const struct gf_gl *gl)
{
    return gl->has[GF_GL_SHADERS] ? gf_gl_integer(gl, GL_CURRENT_PROGRAM) : 0;
}

static GLuint current_pipeline(const struct gf_gl *gl)
{
    return gl->has[GF_GL_PROGRAM_PIPELINES] ? gf_gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING) : 0;
}

/* A stage that the context lacks is an error, and reads as empty, so this needs a guard. */
static GLuint pipeline_part(const struct gf_gl *gl, GLuint pipeline, enum gf_stage stage)
{
    GLint name = 0;
    gl->GetProgramPipelineiv(pipeline, gf_stages[stage].type, &name);
    return name;
}

static void add_pipeline(const struct gf_device *device, struct gf_programs *programs,
                         GLuint pipeline, bool for_dispatch)
{
    struct gf_gl_guard guard = gf_gl_guard_begin(device->gl);
    for (enum gf_stage stage = 0; stage < GF_STAGE_COUNT; stage++) {
        bool is_run = (stage == GF_STAGE_COMPUTE) == for_dispatch;
        GLuint name = is_run ? pipeline_part(device->gl, pipeline, stage) : 0;
        if (name)
            add(device, programs, name);
    }
    gf_gl_guard_end(device->gl, guard);
}

void gf_programs_in_use(const struct gf_device *device, bool for_dispatch,
                        struct gf_programs *programs)
{
    *programs = (struct gf_programs){.whole = {.linked = true, .absent_stages = ~0U}};
    GLuint program = current_program(device->gl);
    GLuint pipeline = program ? 0 : current_pipeline(device->gl);
    programs->is_pipeline = pipeline != 0;
    if (program)
        add(device, programs, program);
    else if (pipeline)
        add_pipeline(device, programs, pipeline, for_dispatch);
}

/* A pipeline takes its parts' code at a call that is not followed, so any such link counts. */
bool gf_programs_may_be_stale(const struct gf_device *device, const struct gf_programs *programs)
{
    uint64_t bound_at = programs->is_pipeline ? 0 : device->host->program_bound_at;
    for (size_t i = 0; i < programs->count; i++) {
        struct gf_program program = gf_objects_program(device->host->objects, programs->names[i]);
        if (program.relinked_at > bound_at && program.relinker != device->gl)
            return true;
    }
    return false;
}

GLuint gf_program_for_stage(struct gf_gl *gl, enum gf_stage stage)
{
    GLuint program = current_program(gl);
    GLuint pipeline = program ? 0 : current_pipeline(gl);
    if (pipeline) {
        struct gf_gl_guard guard = gf_gl_guard_begin(gl);
        program = pipeline_part(gl, pipeline, stage);
        gf_gl_guard_end(gl, guard);
    }
    return program;
}
