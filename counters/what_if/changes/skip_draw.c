/* Leaves the draw out: the most that any work on it could give. */
#include "counters/what_if/changes/change.h"

static const char *apply(void *state, struct gf_subject *subject)
{
    (void)state;
    subject->is_skipped = subject->call->kind != GF_CALL_BEGIN;
    return subject->is_skipped ? NULL : "it is drawn with glBegin and glEnd";
}

const struct gf_change gf_skip_draw_change = {.apply = apply};
