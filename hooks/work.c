#include "hooks/work.h"

#include <errno.h>

#include "hooks/programs.h"
#include "hooks/state.h"
#include "hooks/surfaces.h"

static bool is_only_compiled(const struct gf_context *context, const struct gf_call *call)
{
    return context->list_mode == GL_COMPILE && call->kind != GF_CALL_READBACK;
}

bool gf_work_before(struct gf_context *context, const struct gf_call *call)
{
    if (is_only_compiled(context, call))
        return true;
    bool is_skipped = gf_recorder_before_call(context->recorder, call);
    gf_programs_before_call(context, call);
    return !is_skipped;
}

void gf_work_after(struct gf_context *context, const struct gf_call *call)
{
    if (is_only_compiled(context, call))
        return;
    gf_programs_after_call(context, call);
    gf_recorder_after_call(context->recorder, call);
}

void gf_work_after_swap(struct gf_context *context, bool succeeded, const void *display,
                        uintptr_t surface)
{
    bool is_retired = gf_surface_is_retired(surface);
    gf_recorder_after_swap(context->recorder, succeeded || is_retired,
                           succeeded && !is_retired ? gf_surface_serial(display, surface) : 0);
}

/* Until glEnd, any GL call of ours would be an error, so every hook stands aside. */
void gf_hook_begin(void (*real)(GLenum mode), GLenum mode)
{
    int host_errno = errno;
    struct gf_context *context = gf_is_primitive(mode) ? gf_context_enter() : NULL;
    if (!context) {
        real(mode);
        return;
    }
    context->begin = (struct gf_call){"glBegin", GF_CALL_BEGIN, mode, GF_ABSENT, GF_ABSENT};
    gf_work_before(context, &context->begin);
    bool is_compiled = context->list_mode != 0;
    context->list_has_begin = is_compiled;
    errno = host_errno;
    real(mode);
    gf_context_leave(context);
    if (!is_compiled) {
        gf_thread.draws_granted = 0;
        gf_thread.draws_to_skip = GF_IN_MEASURED_BEGIN;
    }
}

static void end_in_list(struct gf_context *context)
{
    if (!context->list_has_begin)
        gf_state_note_split_begin(context);
    context->list_has_begin = false;
}

void gf_hook_end(void (*real)(void))
{
    real();
    int host_errno = errno;
    bool was_measured = gf_thread.draws_to_skip == GF_IN_MEASURED_BEGIN;
    if (was_measured)
        gf_thread.draws_to_skip = 0;
    else if (gf_thread.draws_to_skip == GF_IN_SKIPPED_BEGIN)
        gf_thread.draws_to_skip = gf_thread.draws_to_skip_after_end;

    struct gf_context *context = gf_context_enter();
    if (!context)
        return;
    if (was_measured)
        gf_work_after(context, &context->begin);
    else if (context->list_mode)
        end_in_list(context);
    gf_context_leave(context);
    errno = host_errno;
}

int64_t gf_sum_counts(const GLsizei *counts, GLsizei draws)
{
    int64_t sum = 0;
    for (GLsizei i = 0; counts && i < draws; i++)
        sum += counts[i];
    return sum;
}
