#include "counters/experiment/hazards.h"

#include "counters/gl/queries.h"

const char *gf_hazard_of_call(const struct gf_call *call)
{
    switch (call->kind) {
    case GF_CALL_DRAW:
        return NULL;
    case GF_CALL_LIST:
        return "it is a display list";
    case GF_CALL_BEGIN:
        return "it is drawn with glBegin and glEnd";
    case GF_CALL_DISPATCH:
        return "it is a compute dispatch";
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
    if (gl->has[GF_GL_TWO_SIDED_STENCIL] &&
        (gl->IsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT) ||
         gf_gl_integer(gl, GL_ACTIVE_STENCIL_FACE_EXT) != GL_FRONT))
        return "it uses EXT_stencil_two_side";
    if (gl->has[GF_GL_ASSEMBLY_PROGRAMS] &&
        (gl->IsEnabled(GL_FRAGMENT_PROGRAM_ARB) || gl->IsEnabled(GL_VERTEX_PROGRAM_ARB)))
        return "it uses an assembly program";
    return NULL;
}

const char *gf_hazard_of_state(const struct gf_device *device, const struct gf_programs *programs)
{
    const struct gf_program *program = &programs->whole;
    if (!program->linked)
        return "its program's last link failed";
    if (program->writes_memory || program->traits.hidden_memory)
        return "its shader may write to storage, images or atomic counters";
    if (program->traits.unknown)
        return "its program came as a binary, whose source cannot be checked";
    if (device->host->transform_feedback)
        return "transform feedback is active";
    if (host_has_active_query(device))
        return "a query of the program's own is active";
    return device->gl->has_fixed_function ? hazard_of_fixed_function(device->gl) : NULL;
}
