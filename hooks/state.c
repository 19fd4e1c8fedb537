#include "hooks/state.h"

#include "counters/backends/hardware/claim.h"
#include "counters/gl/queries.h"
#include "counters/gl/target.h"
#include "preload/message.h"

atomic_bool gf_has_shared_deletions;

void gf_state_claim_queries(struct gf_context *context, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        if (gf_query_may_be_own(&context->gl, names[i]))
            gf_recorder_yield(context->recorder, (struct gf_claim){GF_CLAIM_QUERY_NAME, names[i]});
    }
}

void gf_state_use_queries(struct gf_context *context, GLsizei count, const GLuint *names)
{
    gf_state_claim_queries(context, count, names);
    if (context->list_mode)
        gf_objects_add_hazard(context->host.objects, GF_LIST_QUERIES);
}

void gf_state_begin_query(struct gf_context *context, GLenum target, GLuint stream, GLuint name)
{
    struct gf_host *host = &context->host;
    gf_state_use_queries(context, 1, &name);
    host->hidden_queries |= stream > 0 || host->query_target_count == GF_MAX_QUERY_TARGETS;
    for (size_t i = 0; i < host->query_target_count; i++) {
        if (host->query_targets[i] == target)
            return;
    }
    if (host->query_target_count < GF_MAX_QUERY_TARGETS)
        host->query_targets[host->query_target_count++] = target;
}

void gf_state_claim_performance_counters(struct gf_context *context)
{
    context->host.performance_counters = true;
    gf_claim_counters_for_host();
    gf_recorder_yield(context->recorder, (struct gf_claim){.what = GF_CLAIM_PERFORMANCE_COUNTERS});
}

void gf_state_set_transform_feedback(struct gf_context *context, bool active)
{
    gf_state_use_queries(context, 0, NULL);
    if (context->list_mode != GL_COMPILE)
        context->host.transform_feedback = active;
}

void gf_state_delete(struct gf_context *context, GLenum kind, GLsizei count, const GLuint *names)
{
    struct gf_objects *objects = context->host.objects;
    struct gf_what_if *what_if = gf_recorder_what_if(context->recorder);
    for (GLsizei i = 0; names && gf_what_if_is_in_block(what_if) && i < count; i++)
        gf_what_if_note_write(what_if,
                              &(struct gf_occurrence){GF_EVENT_COPY, .write = {kind, 0, names[i]}});
    for (GLsizei i = 0; names && i < count; i++)
        gf_objects_put_origin(objects, kind, names[i], 0);
    for (GLsizei i = 0; names && i < count && gf_objects_are_shared(objects); i++) {
        gf_has_shared_deletions = true;
        if (names[i])
            gf_bindings_note_deletion(gf_objects_bindings(objects), &context->gl, kind, names[i]);
    }
}

void gf_state_claim_texture(struct gf_context *context, GLuint name)
{
    struct gf_what_if *what_if = gf_recorder_what_if(context->recorder);
    if (what_if && name && (context->gl.is_es || context->gl.has_fixed_function))
        gf_what_if_yield_texture(what_if, name);
}

void gf_state_before_framebuffer(struct gf_context *context, GLuint name)
{
    struct gf_what_if *what_if = gf_recorder_what_if(context->recorder);
    if (gf_what_if_is_in_block(what_if) && name != gf_target_framebuffer(&context->gl))
        gf_what_if_end_pass(what_if);
    if (gf_picture_frames && !context->host.gl_forbidden &&
        name != gf_target_framebuffer(&context->gl))
        gf_recorder_leave_target(context->recorder);
}

void gf_state_before_bind(struct gf_context *context)
{
    context->bind_began = gf_bindings_now(gf_objects_bindings(context->host.objects));
}

void gf_state_after_bind(struct gf_context *context, struct gf_binding binding)
{
    struct gf_gl *gl = &context->gl;
    if (context->host.gl_forbidden || !gf_has_shared_deletions)
        return;
    if (binding.kind == GL_TEXTURE && binding.target && gl->has[GF_GL_MULTITEXTURE])
        binding.unit = gf_gl_integer(gl, GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    gf_bindings_note_bind(gf_objects_bindings(context->host.objects), gl, binding,
                          context->bind_began);
}

void gf_state_note_multiview(struct gf_context *context)
{
    if (!context->host.multiview)
        gf_recorder_pause(context->recorder);
    context->host.multiview = true;
}

void gf_state_note_split_begin(struct gf_context *context)
{
    if (!(gf_objects_hazards(context->host.objects) & GF_LIST_OPEN_BEGIN))
        gf_notice("a display list has only one of glBegin and glEnd, so from now on the contexts "
                  "that share it get frame times only");
    gf_objects_add_hazard(context->host.objects, GF_LIST_OPEN_BEGIN);
}

void gf_state_check_list(struct gf_context *context)
{
    const struct gf_gl *gl = &context->gl;
    if (context->list_has_begin)
        gf_state_note_split_begin(context);
    /* A list that ran as it was compiled has left a glBegin open, where GL takes no question. */
    if (context->list_has_begin && context->list_mode == GL_COMPILE_AND_EXECUTE)
        context->list_mode = 0;
    else if (gl->has_fixed_function && !gl->is_es)
        context->list_mode = gf_gl_integer(gl, GL_LIST_INDEX) ? gf_gl_integer(gl, GL_LIST_MODE) : 0;
    context->list_has_begin = false;
}

GLenum gf_state_take_error(struct gf_context *context)
{
    GLenum error = context->gl.host_error;
    context->gl.host_error = GL_NO_ERROR;
    return error;
}

bool gf_state_take_disjoint(struct gf_context *context, bool was_set)
{
    bool owed = context->gl.host_disjoint;
    context->gl.host_disjoint = false;
    context->gl.disjoint_events += was_set && context->gl.is_es;
    return owed;
}
