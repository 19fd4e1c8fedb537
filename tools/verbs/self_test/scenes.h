/*
 * The self-test's scenes. The command plays them twice: bare, to learn their pixels and times, and
 * then in a child that has the library in it.
 */
#pragma once

#include "output/stall.h"
#include "tools/verbs/probe/probe.h"

#define GF_SUBJECT_COUNT 5
#define GF_MOST_SCENE_FRAMES 80

/* The draws. Each is in a debug group, whose name ends with its own. */
extern const struct gf_subject {
    const char *name;      /* in twins.c */
    enum gf_stall_id kind; /* GF_STALL_NONE for one that is bound by arithmetic */
} gf_subjects[GF_SUBJECT_COUNT];

/* Between the first and the last, each draw plays alone: the lightest in a frame get no trials. */
enum {
    GF_SCENE_TOGETHER,
    GF_SCENE_COPY = 1 + 2 * GF_SUBJECT_COUNT, /* only where the hardware counts bytes */
    GF_SCENE_COUNT,
};

static inline size_t gf_scene_of(size_t subject, bool cached)
{
    return 1 + 2 * subject + cached;
}

/* The two processes share it, so it has no pointers. */
struct gf_scene_plan {
    bool gles;
    bool counts_bytes;

    /* From the bare run. */
    int side;
    bool is_drawn; /* the pixels came out as they should */
    bool can_draw[GF_SUBJECT_COUNT];
    double together_ns[GF_SUBJECT_COUNT]; /* after another draw */
    uint64_t pixel_hashes[GF_SCENE_COPY];

    /* From the child. */
    struct gf_played {
        int64_t first_frame, frames;
        int64_t changed_frames; /* whose pixels were not those of the bare run */
        /* In the scene of a stall, by its own timing. The first is of the frame that does not
         * count. */
        double stall_ratios[1 + GF_MOST_SCENE_FRAMES];
    } played[GF_SCENE_COUNT];
    double copied_bytes;
};

/* Both need a current context that is new, and leave their objects to die with it. */
void gf_scenes_learn(struct gf_scene_plan *plan);
void gf_scenes_play(struct gf_scene_plan *plan, const struct gf_gl *gl);
