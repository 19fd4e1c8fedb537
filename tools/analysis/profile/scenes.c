/*
 * Cuts a section into scenes, and finds the stretches in which nothing was measured.
 *
 * A scene ends when the number of draws or the frame time changes for good, or when a draw frame
 * holds other work than the last. From the second scene on, each gets its lines in a section of its
 * own too, which weights.c estimates when it ends.
 */
#include "tools/analysis/profile/steps.h"

#define MAX_SCENES 256
/* By then, a program that takes turns between kinds of frame has probably shown them all. */
#define LEAST_DRAW_FRAMES 4
/* A stretch without a draw frame is worth naming from this length, and this part of the run. */
#define LEAST_UNMEASURED_FRAMES 100
#define LEAST_UNMEASURED_SHARE 0.25

struct gf_scene_work {
    struct gf_store store;
    struct gf_section *section;
};

static struct gf_scene *latest(const struct gf_scenes *scenes)
{
    return &scenes->of[scenes->count - 1];
}

static struct gf_section *own_section(struct gf_section *section)
{
    return section->frames.scenes.work ? section->frames.scenes.work->section : section;
}

static void drop_work(struct gf_scenes *scenes)
{
    if (!scenes->work)
        return;
    gf_section_finish(scenes->work->section);
    gf_store_finish(&scenes->work->store);
    free(scenes->work);
    scenes->work = NULL;
}

void gf_scenes_finish(struct gf_scenes *scenes)
{
    free(scenes->of);
    free(scenes->unmeasured);
    gf_map_clear(&scenes->weights);
}

static void end_scene(struct gf_section *section)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    if (scenes->work)
        gf_weights_add_scene(section, scenes->work->section, &scenes->work->store);
    else
        gf_weights_add_first_scene(section);
    drop_work(scenes);
}

static void open_scene(struct gf_scenes *scenes, struct gf_frame_range range)
{
    *GF_APPEND(scenes->of, scenes->count) =
        (struct gf_scene){range, .draws = NAN, .time_ns = NAN, .gpu_ns = NAN, .share = NAN};
}

/* The new scene takes the last `frames` of the old. */
static void change_scene(struct gf_section *section, int64_t frames, struct gf_store *store)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    struct gf_frame_range *old = &latest(scenes)->range;
    if (scenes->count == MAX_SCENES || gf_store_is_full(store))
        return;
    frames = GF_MIN(frames, old->frames - 1);
    struct gf_frame_range range = {old->last - frames + 1, old->last, frames};
    old->last -= frames;
    old->frames -= frames;
    end_scene(section);
    open_scene(scenes, range);
    scenes->work = gf_new(1, sizeof(*scenes->work));
    scenes->work->store.payer = store;
    scenes->work->section =
        gf_section_new(section->context, section->surface, &scenes->work->store);
}

/* What was in a run before, or is in one now, may be anything, and so is taken to be as it was. */
static double familiar_ns(const struct gf_section *own, const struct gf_work_record *work)
{
    const struct gf_row *row = gf_section_row(own, work->is_op, work->id);
    if (work->count > 1 || work->shared > 1 || (!row && work->stands_for > 1))
        return (double)work->measures.gpu_ns;
    return row ? fmin((double)work->measures.gpu_ns, row->recent_ns) : 0;
}

static bool holds_other_work(struct gf_section *section, struct gf_entry *const *lines,
                             size_t count)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    const struct gf_section *own = own_section(section);
    double timed_ns = 0, known_ns = 0;
    for (size_t i = 0; i < count; i++) {
        const struct gf_work_record *work = (const void *)lines[i]->record;
        if (lines[i]->type == GF_LINE_PASS || work->measures.gpu_ns < 0)
            continue;
        timed_ns += (double)work->measures.gpu_ns;
        known_ns += familiar_ns(own, work);
    }
    bool is_other = gf_is_other_work(timed_ns, known_ns, scenes->familiar_ns);
    scenes->familiar_ns = known_ns;
    return is_other && own->draw_frames >= LEAST_DRAW_FRAMES;
}

/* The change fell somewhere since the last draw frame. The frames in between may show where. */
static int64_t frames_since_change(const struct gf_scenes *scenes,
                                   const struct gf_frame_record *frame)
{
    int64_t between = scenes->since_measured.frames;
    int64_t departed = GF_MAX(scenes->cues.draws.frames, scenes->cues.log_time.frames);
    if (departed)
        return GF_MIN(departed, between);
    if (frame->draws != scenes->last_draws)
        return 0;
    return scenes->frames_of_same_draws <= between ? scenes->frames_of_same_draws : between / 2;
}

void gf_scenes_before_frame(struct gf_section *section, struct gf_entry *const *lines,
                            size_t line_count, const struct gf_frame_record *frame,
                            struct gf_store *store)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    if (frame->detail == GF_DETAIL_DRAW && holds_other_work(section, lines, line_count)) {
        change_scene(section, frames_since_change(scenes, frame), store);
        scenes->cues = (struct gf_scene_cues){0};
    }
}

struct gf_section *gf_scenes_own_section(const struct gf_section *section, struct gf_store **store)
{
    struct gf_scene_work *work = section->frames.scenes.work;
    *store = work ? &work->store : NULL;
    return work ? work->section : NULL;
}

static void extend(struct gf_frame_range *range, int64_t frame)
{
    range->first = range->frames++ ? range->first : frame;
    range->last = frame;
}

static void note_usual_frame(struct gf_scene *scene, const struct gf_scene_cues *cues)
{
    if (cues->draws.count)
        scene->draws = cues->draws.sum / (double)cues->draws.count;
    if (cues->log_time.count)
        scene->time_ns = exp(cues->log_time.sum / (double)cues->log_time.count);
}

static bool is_long(const struct gf_frame_range *range, const struct gf_section *section)
{
    return range->frames >= LEAST_UNMEASURED_FRAMES &&
           (double)range->frames >= LEAST_UNMEASURED_SHARE * (double)section->frames.count;
}

static void end_unmeasured_stretch(struct gf_section *section)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    if (is_long(&scenes->since_measured, section))
        *GF_APPEND(scenes->unmeasured, scenes->unmeasured_count) = scenes->since_measured;
    scenes->since_measured = (struct gf_frame_range){0};
}

bool gf_scenes_after_frame(struct gf_section *section, const struct gf_frame_record *frame,
                           struct gf_store *store)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    if (!scenes->count)
        open_scene(scenes, (struct gf_frame_range){0});
    extend(&latest(scenes)->range, frame->frame);
    if (frame->detail == GF_DETAIL_DRAW)
        end_unmeasured_stretch(section);
    else
        extend(&scenes->since_measured, frame->frame);
    scenes->frames_of_same_draws =
        frame->draws == scenes->last_draws ? scenes->frames_of_same_draws + 1 : 1;
    scenes->last_draws = frame->draws;
    /* Set-up may draw anything, and is no scene. */
    if (frame->frame == 0 || !gf_frame_is_timed(frame))
        return false;

    struct gf_scene_change change = gf_scene_cues_add(
        &scenes->cues,
        (struct gf_cued_frame){GF_MAX(frame->draws, 0), (double)gf_frame_time_ns(frame),
                               (double)frame->wall_ns, frame->detail != GF_DETAIL_NONE});
    if (change.frames)
        change_scene(section, change.frames, store);
    note_usual_frame(latest(scenes), &scenes->cues);
    return change.has_other_draws;
}

void gf_scenes_conclude(struct gf_section *section)
{
    struct gf_scenes *scenes = &section->frames.scenes;
    if (scenes->count > 1)
        end_scene(section);
    end_unmeasured_stretch(section);
    size_t kept = 0;
    for (size_t i = 0; i < scenes->unmeasured_count; i++) {
        if (section->draw_frames && is_long(&scenes->unmeasured[i], section))
            scenes->unmeasured[kept++] = scenes->unmeasured[i];
    }
    scenes->unmeasured_count = kept;
}
