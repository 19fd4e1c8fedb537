/*
 * Finds a section's longest stretch of frames that draw about as much as each other. Measuring is
 * densest at the start of a run, where a loading screen would otherwise pass for the scene.
 */
#include "tools/profile/steps.h"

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

void gf_stretches_add(struct gf_stretches *stretches, const struct gf_frame_record *frame)
{
    double draws = (double)GF_MAX(frame->draws, 0);
    bool is_measured = frame->detail != GF_DETAIL_NONE;
    extend(&stretches->next,
           (struct gf_stretch){frame->frame, frame->frame, 1, is_measured, draws});
    if (is_unlike(&stretches->current, draws)) {
        if (stretches->next.frames < LASTING_FRAMES)
            return;
        stretches->current = (struct gf_stretch){0};
    }
    extend(&stretches->current, stretches->next);
    stretches->next = (struct gf_stretch){0};
    if (stretches->current.frames > stretches->longest.frames)
        stretches->longest = stretches->current;
}
