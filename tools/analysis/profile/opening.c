/*
 * Leaves a loading screen out of a section's passes and counters, and start-up out of its frames.
 *
 * The budget starts full, so the opening of a run is measured far more densely than the rest. If
 * it draws something else, it would pass for the scene. That is known only at the end, so from the
 * change of scene on, the lines also go to a second section, which may then replace the first.
 */
#include "tools/analysis/profile/steps.h"

/* The rest starts afresh at each change of scene until it has this many frames, and most. */
#define SETTLED_FRAMES 60
/* The store frees nothing, so each start costs memory. */
#define MAX_STARTS 8
/* An opening skews the figures if it has this part of the measured frames, and this times its due.
 */
#define SKEWING_SHARE 0.2
#define SKEWING_DENSITY 2.0

static int64_t measured(const struct gf_frames *frames)
{
    return frames->by_detail[GF_DETAIL_PASS] + frames->by_detail[GF_DETAIL_DRAW];
}

static bool holds_most_frames(const struct gf_section *rest, const struct gf_section *section)
{
    return 2 * rest->frames.count >= section->frames.count;
}

void gf_opening_follow(struct gf_section *section, const struct gf_frame_record *frame,
                       bool is_new_scene, struct gf_store *store)
{
    struct gf_section *rest = section->rest;
    if (rest) {
        rest->frames.count++;
        rest->frames.by_detail[frame->detail]++;
    }
    bool has_settled =
        rest && rest->frames.count >= SETTLED_FRAMES && holds_most_frames(rest, section);
    if (!is_new_scene || has_settled || section->rest_starts == MAX_STARTS ||
        gf_store_is_full(store))
        return;
    gf_section_finish(rest);
    section->rest_starts++;
    section->rest = gf_section_new(section->context, section->surface, store);
    section->rest->opening_frames = section->frames.count;
    section->rest->opening_last = frame->frame;
}

static bool is_skewed(const struct gf_section *section)
{
    const struct gf_frames *all = &section->frames, *rest = &section->rest->frames;
    double part_of_measured = 1 - (double)measured(rest) / (double)measured(all);
    double part_of_frames = 1 - (double)rest->count / (double)all->count;
    /* Without a whole frame of its own, the rest could not correct for isolation. */
    bool stands_alone = section->rest->draw_frames &&
                        (rest->by_detail[GF_DETAIL_PASS] || !all->by_detail[GF_DETAIL_PASS]);
    return stands_alone && holds_most_frames(section->rest, section) &&
           part_of_measured >= SKEWING_SHARE &&
           part_of_measured >= SKEWING_DENSITY * part_of_frames;
}

struct gf_section *gf_opening_settle(struct gf_section *section)
{
    struct gf_section *rest = section->rest;
    if (!rest || !is_skewed(section))
        return section;
    struct gf_frames frames = section->frames;
    memcpy(frames.by_detail, rest->frames.by_detail, sizeof(frames.by_detail));
    rest->frames = frames;
    rest->track = section->track;
    rest->start_up_frames = section->start_up_frames;
    section->frames = (struct gf_frames){0};
    section->rest = NULL;
    gf_section_finish(section);
    return rest;
}

/* A swap or two at the end of a long run are not where the program began. */
struct gf_section *gf_start_up_settle(struct gf_section *section)
{
    struct gf_section *start_up = section->start_up;
    if (!start_up)
        return section;
    gf_scenes_conclude(start_up);
    if (section->frames.count < GF_HABITUAL_FRAMES) {
        gf_section_finish(section);
        return start_up;
    }
    section->start_up_frames = start_up->frames.count;
    gf_section_finish(start_up);
    return section;
}
