#include "hooks/programs.h"

#include <stdlib.h>

#include "output/log.h"

#define MAX_SHADERS 64

static int64_t end_activity(struct gf_context *context)
{
    return gf_recorder_after_activity(context->recorder, GF_ACTIVITY_COMPILE, 0);
}

/* Whether asking GL about the name is sure not to be an error. */
static bool is_program(const struct gf_context *context, GLuint name)
{
    return context->gl.has[GF_GL_SHADERS] && context->gl.IsProgram(name);
}

void gf_programs_after_compile(struct gf_context *context, GLuint shader)
{
    struct gf_program entry = {.compile_ns = end_activity(context)};
    if (context->gl.has[GF_GL_SHADERS] && context->gl.IsShader(shader))
        gf_objects_put_program(context->host.objects, &context->gl, shader, &entry);
}

/* Hashes are added up, so that the order in which shaders were attached does not matter. */
static void add_source(struct gf_program *program, GLenum stage, const char *source)
{
    program->hash += gf_hash_text(gf_hash_number(GF_HASH_SEED, stage), source);
    program->lacks_fragment_stage &= stage != GL_FRAGMENT_SHADER && stage != GL_COMPUTE_SHADER;
    gf_shader_scan(source, stage == GL_FRAGMENT_SHADER, &program->traits);
}

static void add_shader(struct gf_context *context, struct gf_program *program, GLuint shader)
{
    const struct gf_gl *gl = &context->gl;
    GLint stage = 0, length = 0;
    gl->GetShaderiv(shader, GL_SHADER_TYPE, &stage);
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    char *source = calloc(1, (size_t)length + 1);
    if (source) {
        gl->GetShaderSource(shader, length + 1, NULL, source);
        add_source(program, stage, source);
    }
    free(source);

    /* A shader that several programs use was compiled once, so the first of them pays. */
    program->compile_ns += gf_objects_program(context->host.objects, shader).compile_ns;
    gf_objects_put_program(context->host.objects, gl, shader, &(struct gf_program){0});
}

static void announce(struct gf_context *context, GLuint name, const struct gf_program *program,
                     int64_t link_ns)
{
    context->host.fragile_passes |= program->traits.pixel_local_storage;
    gf_objects_put_program(context->host.objects, &context->gl, name, program);
    if (!program->hash)
        return;
    gf_log_program(&(struct gf_program_record){
        .program = program->hash,
        .context = gf_recorder_context(context->recorder),
        .frame = gf_recorder_frame(context->recorder),
        .compile_ns = program->compile_ns ? program->compile_ns : GF_ABSENT,
        .link_ns = link_ns,
    });
}

void gf_programs_after_link(struct gf_context *context, GLuint name)
{
    int64_t link_ns = end_activity(context);
    if (!is_program(context, name))
        return;
    GLuint shaders[MAX_SHADERS];
    GLsizei count = 0;
    context->gl.GetAttachedShaders(name, MAX_SHADERS, &count, shaders);

    struct gf_program program = {.lacks_fragment_stage = true};
    for (GLsizei i = 0; i < count; i++)
        add_shader(context, &program, shaders[i]);
    announce(context, name, &program, link_ns);
}

/* The caller frees it. */
static char *join(GLsizei count, const GLchar *const *strings)
{
    size_t size = 1;
    for (GLsizei i = 0; i < count; i++)
        size += strings[i] ? strlen(strings[i]) : 0;
    char *text = calloc(1, size), *end = text;
    for (GLsizei i = 0; text && i < count; i++)
        end = stpcpy(end, strings[i] ? strings[i] : "");
    return text;
}

void gf_programs_after_create(struct gf_context *context, GLuint name, GLenum stage, GLsizei count,
                              const GLchar *const *strings)
{
    int64_t link_ns = end_activity(context);
    char *source = strings && is_program(context, name) ? join(count, strings) : NULL;
    if (!source)
        return;
    struct gf_program program = {.lacks_fragment_stage = true};
    add_source(&program, stage, source);
    announce(context, name, &program, link_ns);
    free(source);
}

void gf_programs_after_binary(struct gf_context *context, GLuint name, const void *binary,
                              GLsizei length)
{
    int64_t link_ns = end_activity(context);
    GLint linked = GL_FALSE;
    if (is_program(context, name))
        context->gl.GetProgramiv(name, GL_LINK_STATUS, &linked);
    /* Until the driver has accepted it, nothing says that `binary` is as long as `length`. */
    if (linked && binary && length > 0)
        announce(context, name,
                 &(struct gf_program){.hash = gf_hash_bytes(GF_HASH_SEED, binary, length)},
                 link_ns);
}
