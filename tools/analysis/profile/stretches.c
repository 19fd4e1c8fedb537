/* Finds the scenes of a section: stretches of frames that draw about as much as each other. */
#include "tools/analysis/profile/steps.h"

/* A frame is unlike a stretch if its draws are off the mean by this factor and this many. */
#define UNLIKE_FACTOR 2.0
#define UNLIKE_DRAWS 4.0
/* Fewer unlike frames in a row are a spike within the stretch. */
#define LASTING_FRAMES 3

static void extend(struct gf_stretch *stretch, struct gf_stretch more)
{
    if (!more.frames)
        return;
    stretch->first = stretch->frames ? stretch->first : more.first;
    stretch->last = more.last;
    stretch->frames += more.frames;
    stretch->measured += more.measured;
    stretch->draws += more.draws;
}

static bool is_unlike(const struct gf_stretch *stretch, double draws)
{
    double mean = stretch->frames ? stretch->draws / (double)stretch->frames : draws;
    return draws > UNLIKE_FACTOR * mean + UNLIKE_DRAWS ||
           mean > UNLIKE_FACTOR * draws + UNLIKE_DRAWS;
}

bool gf_stretches_add(struct gf_stretches *stretches, const struct gf_frame_record *frame)
{
    /* Set-up may draw anything, and is no scene. */
    if (frame->frame == 0)
        return false;
    double draws = (double)GF_MAX(frame->draws, 0);
    bool is_measured = frame->detail != GF_DETAIL_NONE;
    extend(&stretches->next,
           (struct gf_stretch){frame->frame, frame->frame, 1, is_measured, draws});
    bool is_new = is_unlike(&stretches->current, draws);
    if (is_new && stretches->next.frames < LASTING_FRAMES)
        return false;
    if (is_new)
        stretches->current = (struct gf_stretch){0};
    extend(&stretches->current, stretches->next);
    stretches->next = (struct gf_stretch){0};
    if (stretches->current.frames > stretches->longest.frames)
        stretches->longest = stretches->current;
    return is_new;
}
