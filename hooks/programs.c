#include "hooks/programs.h"

#include <stdlib.h>

#include "counters/capture/collector.h"
#include "counters/capture/sites.h"
#include "counters/gl/programs.h"
#include "counters/gl/shader_title.h"
#include "counters/gl/stages.h"
#include "counters/what_if/flat_program.h"
#include "output/log.h"

#define MAX_SHADERS 64

static int64_t end_activity(struct gf_context *context)
{
    return gf_recorder_after_activity(context->recorder, &(struct gf_occurrence){GF_EVENT_COMPILE});
}

/* Whether asking GL about the name is sure not to be an error. */
static bool is_program(const struct gf_context *context, GLuint name)
{
    return context->gl.has[GF_GL_SHADERS] && context->gl.IsProgram(name);
}

static bool is_linked(const struct gf_context *context, GLuint name)
{
    return is_program(context, name) && gf_program_integer(&context->gl, name, GL_LINK_STATUS);
}

static void mark_relink(const struct gf_context *context, struct gf_program *program)
{
    program->relinked_at = ++gf_relinks;
    program->relinker = &context->gl;
}

/* Code stays in use after a link that fails. */
static bool may_have_code(const struct gf_context *context, GLuint name)
{
    struct gf_program program = gf_objects_program(context->host.objects, name);
    return (is_program(context, name) && (program.hash || program.traits.unknown)) ||
           is_linked(context, name);
}

void gf_programs_before_link(struct gf_context *context, GLuint name)
{
    /* Already now, as another thread's draw may ask GL about the program at any moment. */
    if (name && gf_objects_are_shared(context->host.objects) && may_have_code(context, name)) {
        struct gf_program program = gf_objects_program(context->host.objects, name);
        mark_relink(context, &program);
        gf_objects_put_program(context->host.objects, &context->gl, name, &program);
    }
    struct gf_collector *collector = context->host.collector;
    if (collector) {
        /* A driver holds back what follows glBegin, and might compile for that during the link. */
        if (context->begin.name && !context->host.gl_forbidden)
            context->gl.Flush();
        gf_collector_listen(collector);
    }
    gf_recorder_before_activity(context->recorder);
}

void gf_programs_after_compile(struct gf_context *context, GLuint shader)
{
    struct gf_program entry = {.compile_ns = end_activity(context)};
    if (context->gl.has[GF_GL_SHADERS] && context->gl.IsShader(shader))
        gf_objects_put_program(context->host.objects, &context->gl, shader, &entry);
}

struct source {
    GLenum stage;
    char *text; /* NULL when out of memory */
};

/* Hashes are added up, so that the order in which shaders were attached does not matter. */
static struct gf_program describe(const struct source *sources, size_t count)
{
    struct gf_program program = {.absent_stages = ~0U};
    for (size_t i = 0; i < count; i++) {
        GLenum stage = sources[i].stage;
        program.traits.unknown |= !sources[i].text || !*sources[i].text;
        if (!sources[i].text)
            continue;
        program.hash += gf_hash_text(gf_hash_number(GF_HASH_SEED, stage), sources[i].text);
        program.absent_stages &= ~(1U << gf_stage_of_type(stage));
        gf_shader_scan(sources[i].text, stage == GL_FRAGMENT_SHADER, &program.traits);
        gf_shader_memory_scan(sources[i].text, stage == GL_FRAGMENT_SHADER, &program.memory);
    }
    /* All such programs would have one name. */
    if (program.traits.unknown)
        program.hash = 0;
    return program;
}

static struct source read_source(const struct gf_gl *gl, GLuint shader)
{
    GLint stage = 0, length = 0;
    gl->GetShaderiv(shader, GL_SHADER_TYPE, &stage);
    gl->GetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    char *text = calloc(1, (size_t)length + 1);
    if (text)
        gl->GetShaderSource(shader, length + 1, NULL, text);
    return (struct source){stage, text};
}

/* Programs share their vertex shaders more often than the others. */
static bool find_title(const struct source *sources, size_t count, char title[GF_TITLE_SIZE])
{
    for (size_t i = 0; i < 2 * count; i++) {
        const struct source *source = &sources[i % count];
        bool has_turn = (source->stage == GL_FRAGMENT_SHADER) == (i < count);
        if (has_turn && source->text && gf_shader_title(source->text, title))
            return true;
    }
    return false;
}

static void announce(struct gf_context *context, GLuint name, struct gf_program *program,
                     int64_t link_ns, const struct source *sources, size_t count)
{
    char title[GF_TITLE_SIZE];
    if (gf_objects_program(context->host.objects, name).relinked_at)
        mark_relink(context, program);
    context->has_drawn_with[name % GF_PROGRAM_SLOTS] = false;
    program->built_ns = link_ns;
    gf_objects_put_program(context->host.objects, &context->gl, name, program);
    if (!program->hash)
        return;
    gf_log_program(&(struct gf_program_record){
        .program = program->hash,
        .context = gf_recorder_context(context->recorder),
        .frame = gf_recorder_frame(context->recorder),
        .compile_ns = program->compile_ns ? program->compile_ns : GF_ABSENT,
        .link_ns = link_ns,
        .title = find_title(sources, count, title) ? title : NULL,
        .site = gf_site_capture(),
    });
}

/* Ends what gf_programs_before_link() began. `program` has no hash if there is none to name. */
static void collect(struct gf_context *context, GLuint name, const struct gf_program *program,
                    const struct source *sources, size_t count)
{
    const struct gf_gl *gl = &context->gl;
    struct gf_collector *collector = context->host.collector;
    if (!collector)
        return;
    bool linked = program->hash && is_linked(context, name);
    bool separable = linked && gl->has[GF_GL_PROGRAM_PIPELINES] &&
                     gf_program_integer(gl, name, GL_PROGRAM_SEPARABLE);
    for (size_t i = 0; linked && i < count; i++) {
        if (sources[i].text)
            gf_collector_add_source(collector, program->hash, sources[i].stage, sources[i].text,
                                    separable);
    }
    gf_collector_credit_link(collector, linked ? program : NULL);
}

void gf_programs_after_link(struct gf_context *context, GLuint name)
{
    int64_t link_ns = end_activity(context), compile_ns = 0;
    bool exists = is_program(context, name);
    GLuint shaders[MAX_SHADERS];
    GLsizei count = 0;
    if (exists)
        context->gl.GetAttachedShaders(name, MAX_SHADERS, &count, shaders);

    struct source sources[MAX_SHADERS] = {0};
    for (GLsizei i = 0; i < count; i++) {
        sources[i] = read_source(&context->gl, shaders[i]);
        compile_ns += gf_objects_claim_compile_ns(context->host.objects, shaders[i]);
    }
    struct gf_program program = describe(sources, count);
    program.compile_ns = compile_ns;
    if (exists)
        announce(context, name, &program, link_ns, sources, count);
    for (GLsizei i = 0; gf_settings()->what_if && program.hash && i < count; i++)
        gf_flat_program_keep_source(program.hash, i, sources[i].stage, sources[i].text);
    collect(context, name, &program, sources, count);
    for (GLsizei i = 0; i < count; i++)
        free(sources[i].text);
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
    struct source source = {stage,
                            strings && is_program(context, name) ? join(count, strings) : NULL};
    struct gf_program program = describe(&source, 1);
    if (source.text)
        announce(context, name, &program, link_ns, &source, 1);
    collect(context, name, &program, &source, 1);
    free(source.text);
}

void gf_programs_after_binary(struct gf_context *context, GLuint name, const void *binary,
                              GLsizei length)
{
    int64_t link_ns = end_activity(context);
    struct gf_program program = {.traits.unknown = true};
    /* Until the driver has accepted it, nothing says that `binary` is as long as `length`. */
    bool linked = is_linked(context, name);
    if (linked && binary && length > 0)
        program.hash = gf_hash_bytes(GF_HASH_SEED, binary, length);
    /* A binary that is refused wipes out what GL knew of the code, which may still be in use. */
    if (program.hash || (!linked && is_program(context, name)))
        announce(context, name, &program, link_ns, NULL, 0);
    collect(context, name, &program, NULL, 0);
}

void gf_programs_after_use(struct gf_context *context, GLuint name)
{
    struct gf_host *host = &context->host;
    context->fresh_program = gf_programs_is_fresh(context, name) ? name : 0;
    if (host->program_bound_at != context->use_began_at && !host->gl_forbidden &&
        !host->transform_feedback && (!name || is_linked(context, name)))
        host->program_bound_at = context->use_began_at;
}

static bool take_first_draw(struct gf_context *context, const struct gf_call *call)
{
    if (!context->fresh_program || gf_call_is_op(call))
        return false;
    context->has_drawn_with[context->fresh_program % GF_PROGRAM_SLOTS] = true;
    context->fresh_program = 0;
    return true;
}

/* A display list may change programs, and the other calls run shaders of the driver's own. */
static bool runs_current_program(const struct gf_context *context, const struct gf_call *call)
{
    return (call->kind == GF_CALL_DRAW || call->kind == GF_CALL_DISPATCH) &&
           !context->host.gl_forbidden;
}

void gf_programs_before_call(struct gf_context *context, const struct gf_call *call)
{
    if (context->host.collector && runs_current_program(context, call))
        gf_collector_listen(context->host.collector);
}

/* A draw call only records commands, so one that compiles spends nearly all its time on that. */
void gf_programs_after_call(struct gf_context *context, const struct gf_call *call)
{
    struct gf_collector *collector = context->host.collector;
    GLuint fresh = context->fresh_program;
    bool is_first = take_first_draw(context, call);
    if (!runs_current_program(context, call))
        return;
    bool has_reported = collector && gf_collector_credit_draw(collector);
    bool renders_in_call = context->device.quirks.software && !context->device.quirks.tiler;
    if ((is_first || has_reported) && !renders_in_call)
        gf_objects_note_first_draw(context->host.objects, fresh, end_activity(context));
}
