#include "tools/verbs/self_test/scenes.h"

#include "tools/util/cli.h"
#include "tools/verbs/self_test/twins.h"
#include "util/median.h"

#define LEAST_SIDE 256
#define MOST_SIDE 4096
/* Each draw starts this far right of the one before, so that all leave pixels to compare. */
#define STRIPE_PIXELS 4
#define SHOWN_COLUMNS 64
#define LEAST_DRAW_NS (1.0 * GF_NS_PER_MS)
#define MOST_ROUNDS 15
#define LEAST_ROUNDS 3
#define LEARNING_NS (3 * GF_NS_PER_S)
#define ARITHMETIC_SUBJECT 4

const struct gf_subject gf_subjects[GF_SUBJECT_COUNT] = {
    {"mesh", GF_STALL_VERTEX},
    {"table", GF_STALL_TEXTURE},
    {"storage", GF_STALL_BUFFER},
    {"wide-target", GF_STALL_FRAMEBUFFER},
    [ARITHMETIC_SUBJECT] = {"textured-math", GF_STALL_NONE},
};

/* A scene ends at whichever comes first. */
static const struct {
    int64_t frames, time_ns;
} lengths[GF_SCENE_COUNT] = {
    [GF_SCENE_STALLED] = {48, 14 * GF_NS_PER_S},
    [GF_SCENE_CACHED] = {48, 10 * GF_NS_PER_S},
    [GF_SCENE_COPY] = {12, 4 * GF_NS_PER_S},
};

static void bind_new_target(int side)
{
    GLuint framebuffer, colour;
    glGenRenderbuffers(1, &colour);
    glBindRenderbuffer(GL_RENDERBUFFER, colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
}

static bool draw(const struct gf_scene_plan *plan, size_t subject, enum gf_scene scene)
{
    GLint inset = (GLint)subject * STRIPE_PIXELS;
    glViewport(inset, 0, plan->side - inset, plan->side);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, gf_subjects[subject].name);
    bool is_linked = gf_twin_draw(gf_twin_find(gf_subjects[subject].name), scene);
    glPopDebugGroup();
    return is_linked;
}

static double time_draw(const struct gf_scene_plan *plan, size_t subject, enum gf_scene scene)
{
    glFinish();
    int64_t start_ns = gf_now_ns();
    draw(plan, subject, scene);
    glFinish();
    return (double)(gf_now_ns() - start_ns);
}

/* Returns a hash of the stripes. */
static uint64_t draw_frame(const struct gf_scene_plan *plan, enum gf_scene scene)
{
    static uint32_t pixels[MOST_SIDE][SHOWN_COLUMNS];
    glClear(GL_COLOR_BUFFER_BIT);
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        if (plan->can_draw[i])
            draw(plan, i, scene);
    }
    glReadPixels(0, 0, SHOWN_COLUMNS, plan->side, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return gf_hash_bytes(GF_HASH_SEED, pixels, plan->side * sizeof(*pixels));
}

/* A driver that executes nothing leaves a new target as it was, and its pixels all alike. */
static bool draws_pixels(const struct gf_scene_plan *plan)
{
    uint32_t row[SHOWN_COLUMNS] = {0};
    glClear(GL_COLOR_BUFFER_BIT);
    draw(plan, ARITHMETIC_SUBJECT, GF_SCENE_CACHED);
    glReadPixels(0, 0, SHOWN_COLUMNS, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    return row[0] == 0 && row[SHOWN_COLUMNS - 1] != 0;
}

static void find_what_can_be_drawn(struct gf_scene_plan *plan)
{
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        plan->can_draw[i] = draw(plan, i, GF_SCENE_STALLED) && draw(plan, i, GF_SCENE_CACHED);
        while (glGetError() != GL_NO_ERROR)
            plan->can_draw[i] = false;
    }
}

/* The first subject takes the same time in a target of any size, and the second should match it. */
static void fit_target(struct gf_scene_plan *plan)
{
    double wanted_ns = fmax(time_draw(plan, 0, GF_SCENE_STALLED) / 4, LEAST_DRAW_NS);
    while (plan->side < MOST_SIDE && fmin(time_draw(plan, 1, GF_SCENE_STALLED),
                                          time_draw(plan, 1, GF_SCENE_STALLED)) < wanted_ns)
        bind_new_target(plan->side *= 2);
}

/* The scenes take turns, so that a clock that drifts moves both. */
static void time_draws(struct gf_scene_plan *plan)
{
    double times_ns[GF_SCENE_COPY][GF_SUBJECT_COUNT][MOST_ROUNDS] = {0};
    int64_t stop_ns = gf_now_ns() + LEARNING_NS;
    size_t rounds = 0;
    for (; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && gf_now_ns() < stop_ns); rounds++) {
        for (enum gf_scene scene = 0; scene < GF_SCENE_COPY; scene++) {
            for (size_t i = 0; i < GF_SUBJECT_COUNT; i++)
                times_ns[scene][i][rounds] = plan->can_draw[i] ? time_draw(plan, i, scene) : 0;
        }
    }
    for (enum gf_scene scene = 0; scene < GF_SCENE_COPY; scene++) {
        for (size_t i = 0; i < GF_SUBJECT_COUNT; i++)
            plan->draw_ns[scene][i] = gf_median(times_ns[scene][i], rounds);
    }
}

void gf_scenes_learn(struct gf_scene_plan *plan)
{
    bind_new_target(plan->side = LEAST_SIDE);
    plan->is_drawn = draws_pixels(plan);
    if (!plan->is_drawn)
        return;
    find_what_can_be_drawn(plan);
    if (plan->can_draw[0] && plan->can_draw[1])
        fit_target(plan);
    time_draws(plan);
    for (enum gf_scene scene = 0; scene < GF_SCENE_COPY; scene++)
        plan->pixel_hashes[scene] = draw_frame(plan, scene);
}

/* A scene's first frame makes its objects, so it is not one of those that count. */
static void play(struct gf_scene_plan *plan, enum gf_scene scene, struct gf_texture_copy *copy)
{
    struct gf_played *played = &plan->played[scene];
    int64_t stop_ns = INT64_MAX;
    played->first_frame = 1 + (scene ? played[-1].first_frame + played[-1].frames : 0);
    for (int64_t frame = 0; frame <= lengths[scene].frames && gf_now_ns() < stop_ns; frame++) {
        if (copy)
            gf_texture_copy_draw(copy);
        else if (draw_frame(plan, scene) != plan->pixel_hashes[scene] && frame > 0)
            played->changed_frames++;
        glFinish();
        played->frames = frame;
        if (frame == 0)
            stop_ns = gf_now_ns() + lengths[scene].time_ns;
    }
}

void gf_scenes_play(struct gf_scene_plan *plan, const struct gf_gl *gl)
{
    bind_new_target(plan->side);
    play(plan, GF_SCENE_STALLED, NULL);
    play(plan, GF_SCENE_CACHED, NULL);
    if (!plan->counts_bytes)
        return;
    /* The copy has its vertices in the program's own memory. */
    glBindVertexArray(0);
    struct gf_texture_copy copy = gf_texture_copy_begin(gl);
    plan->copied_bytes = copy.bytes;
    play(plan, GF_SCENE_COPY, &copy);
}
