#include "tests/bench/twins.h"

#include "tools/verbs/self_test/twins.h"
#include "util/util.h"

#define MAX_DRAWS 32

static const struct gf_twin *chosen[MAX_DRAWS];

/* The step's `amount` is a place in chosen[]. */
static void issue_twin(const struct live_step *live)
{
    if (!gf_twin_draw(chosen[live->step->amount], playback.small_textures))
        test_fail("the driver cannot link the program of %s", live->label);
}

const struct step *twins_scene(const char *labels)
{
    static struct step steps[MAX_DRAWS + 1];
    static char list[1024];
    char *rest = list;

    snprintf(list, sizeof(list), "%s", labels);
    for (int count = 0; rest; count++) {
        const char *label = strsep(&rest, ",");

        if (count == MAX_DRAWS || !(chosen[count] = gf_twin_find(label)))
            return NULL;
        steps[count] = (struct step){label, issue_twin, count};
    }
    return steps;
}
