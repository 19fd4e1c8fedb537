/* Samples the draw's own textures without anisotropic filtering. */
#include "counters/experiment/stand_in.h"
#include "counters/what_if/changes/change.h"

static bool applies(void *state, const struct gf_subject *subject)
{
    (void)state;
    for (size_t i = 0; i < subject->textures.count; i++) {
        if (subject->textures.items[i].anisotropy > 1)
            return true;
    }
    return false;
}

static const char *apply(void *state, struct gf_subject *subject)
{
    if (gf_stand_ins_init_isotropic(state, subject->device, &subject->textures))
        return NULL;
    gf_stand_ins_finish(state);
    return "another context shares its texture, and would see the change";
}

static void undo(void *state, const struct gf_subject *subject)
{
    (void)subject;
    gf_stand_ins_finish(state);
}

const struct gf_change gf_no_anisotropy_change = {applies, apply, undo, .needs_textures = true,
                                                  .state_bytes = sizeof(struct gf_stand_ins)};
