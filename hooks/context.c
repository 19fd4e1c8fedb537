#include "hooks/context.h"

_Thread_local struct gf_thread gf_thread;

void gf_context_count_skipped_draws(struct gf_context *context, struct gf_thread *thread)
{
    int32_t left = thread->draws_to_skip == GF_IN_SKIPPED_BEGIN ? thread->draws_to_skip_after_end
                                                                : thread->draws_to_skip;
    if (left >= 0)
        gf_recorder_count_draws(context->recorder, thread->draws_granted - left, thread->signature);
    thread->draws_granted = 0;
    thread->signature = 0;
}

/* Another context of the group may have made the object since the last look. */
static void heed_group(struct gf_context *context)
{
    unsigned hazards = gf_objects_hazards(context->host.objects);
    context->host.hidden_queries |= (hazards & GF_LIST_QUERIES) != 0;
    context->host.fragile_passes |= (hazards & GF_SAMPLES_IN_TILES) != 0;
    context->host.gl_forbidden = context->list_mode || (hazards & GF_LIST_OPEN_BEGIN);
}

/* A driver warns from deep inside a call, where the stack is its own. */
static void pass_on_warning(struct gf_context *context)
{
    if (context->host.warning)
        gf_recorder_add_event(
            context->recorder,
            &(struct gf_occurrence){GF_EVENT_WARNING, .message = context->host.warning});
    context->host.warning = context->host.call = NULL;
}

struct gf_context *gf_context_enter(void)
{
    struct gf_context *context = gf_thread.context;
    gf_thread.is_layered |= gf_thread.draws_to_skip == GF_IN_HOOK;
    if (!context || gf_thread.draws_to_skip < 0)
        return NULL;
    pthread_mutex_lock(&context->lock);
    if (!context->recorder) {
        pthread_mutex_unlock(&context->lock);
        return NULL;
    }
    gf_context_count_skipped_draws(context, &gf_thread);
    gf_thread.draws_to_skip = GF_IN_HOOK;
    heed_group(context);
    pass_on_warning(context);
    return context;
}

void gf_context_leave(struct gf_context *context)
{
    heed_group(context);
    pass_on_warning(context);
    bool sees_every_draw = context->list_mode || context->debug || context->fresh_program;
    gf_thread.draws_granted = sees_every_draw ? 0 : gf_recorder_draws_to_skip(context->recorder);
    gf_thread.draws_to_skip = gf_thread.draws_granted;
    pthread_mutex_unlock(&context->lock);
}
