#include "counters/experiment/hazards.h"

#include "counters/gl/queries.h"

const char *gf_hazard_of_call(const struct gf_call *call)
{
    switch (call->kind) {
    case GF_CALL_DRAW:
    case GF_CALL_DISPATCH:
        return NULL;
    case GF_CALL_LIST:
        return "it is a display list";
    case GF_CALL_BEGIN:
        return "it is drawn with glBegin and glEnd";
    default:
        return "this kind of call cannot be repeated";
    }
}

/* A timer has no right answer to spoil, and a program that times its passes always has one on. */
static bool host_has_active_query(const struct gf_device *device)
{
    const struct gf_host *host = device->host;
    for (size_t i = 0; i < host->query_target_count; i++) {
        GLenum target = host->query_targets[i];
        if (target != GL_TIME_ELAPSED &&
            (!device->gl->has[GF_GL_QUERIES] || gf_query_is_active(device->gl, target)))
            return true;
    }
    return host->hidden_queries || host->performance_counters;
}

static const char *hazard_of_fixed_function(const struct gf_gl *gl)
{
    if (gf_gl_integer(gl, GL_RENDER_MODE) != GL_RENDER)
        return "selection or feedback is on";
    if (gl->has[GF_GL_ASSEMBLY_PROGRAMS] &&
        (gl->IsEnabled(GL_FRAGMENT_PROGRAM_ARB) || gl->IsEnabled(GL_VERTEX_PROGRAM_ARB)))
        return "it uses an assembly program";
    return NULL;
}

/* What it writes is copied for the trial. That takes knowing all that it writes, and how. */
static const char *hazard_of_writes(const struct gf_device *device,
                                    const struct gf_program *program)
{
    if (program->traits.hidden_memory || (program->traits.unknown && device->host->resident_memory))
        return "its shader may write through bindless handles or pointers";
    if (!program->writes_memory)
        return NULL;
    if (program->traits.unknown)
        return "its program may write memory, and came as a binary that cannot be checked";
    if (gf_shader_uses(&program->memory, GF_USES_ATOMICS))
        return "its shader writes with atomics or coherently, so a repeat might never end";
    if (program->memory.loops_on_writes)
        return "its shader loops on memory that it may write, so a repeat might never end; declare "
               "what it only reads as readonly";
    return device->gl->has[GF_GL_STORAGE_BUFFERS] && device->gl->has[GF_GL_COMPUTE]
               ? NULL
               : "its shader may write memory, and this GL cannot say which";
}

const char *gf_hazard_of_state(const struct gf_device *device, const struct gf_programs *programs)
{
    const struct gf_program *program = &programs->whole;
    const char *hazard = hazard_of_writes(device, program);
    if (gf_programs_may_be_stale(device, programs))
        return "another context has relinked its program, and this one may run the old code";
    if (!program->linked)
        return "its program's last link failed";
    if (hazard)
        return hazard;
    if (device->host->transform_feedback)
        return "transform feedback is active";
    if (host_has_active_query(device))
        return "a query of the program's own is active";
    return device->gl->has_fixed_function ? hazard_of_fixed_function(device->gl) : NULL;
}
