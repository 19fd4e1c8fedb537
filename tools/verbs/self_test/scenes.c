#include "tools/verbs/self_test/scenes.h"

#include "tools/util/text.h"
#include "tools/verbs/self_test/twins.h"
#include "util/median.h"

#define LEAST_SIDE 256
#define MOST_SIDE 4096
/* Each draw starts this far right of the one before, so that all leave pixels to compare. */
#define STRIPE_PIXELS 4
#define SHOWN_COLUMNS 64
#define LEAST_DRAW_NS (1.0 * GF_NS_PER_MS)
#define ARITHMETIC_SUBJECT 4

/* Timing and playing end after this many turns, or after the time if that is sooner. */
#define MOST_ROUNDS 9
#define LEAST_ROUNDS 3
#define TIMING_NS (3 * GF_NS_PER_S)
#define SCENE_NS (2 * GF_NS_PER_S)
#define FRAMES_FOR_TIMES 24

const struct gf_subject gf_subjects[GF_SUBJECT_COUNT] = {
    {"mesh", GF_STALL_VERTEX},
    {"table", GF_STALL_TEXTURE},
    {"storage", GF_STALL_BUFFER},
    {"many-targets", GF_STALL_FRAMEBUFFER},
    [ARITHMETIC_SUBJECT] = {"textured-math", GF_STALL_NONE},
};

static int64_t now_ns(void)
{
    return gf_clock_ns(CLOCK_MONOTONIC);
}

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

/* The scene is in the group's name, so that the library takes it for a new draw. */
static bool draw(const struct gf_scene_plan *plan, size_t subject, size_t scene, bool cached)
{
    const char *name = gf_subjects[subject].name;
    bool is_yardstick = cached && scene != gf_scene_of(subject, true);
    GLint inset = (GLint)subject * STRIPE_PIXELS;
    glViewport(inset, 0, plan->side - inset, plan->side);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1,
                     gf_brief("%zu/%s", scene, is_yardstick ? "yardstick" : name).text);
    bool is_linked = gf_twin_draw(gf_twin_find(name), cached);
    glPopDebugGroup();
    return is_linked;
}

/* A glFinish would end the frame. */
static void wait_for_gpu(void)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, TIMING_NS);
    glDeleteSync(fence);
}

static double time_draw(const struct gf_scene_plan *plan, size_t subject, bool cached)
{
    wait_for_gpu();
    int64_t start_ns = now_ns();
    draw(plan, subject, gf_scene_of(subject, false), cached);
    wait_for_gpu();
    return (double)(now_ns() - start_ns);
}

/* An untimed drawing first, as the caches are full of another draw's data. */
static double time_alone(const struct gf_scene_plan *plan, size_t subject, bool cached)
{
    draw(plan, subject, gf_scene_of(subject, false), cached);
    return time_draw(plan, subject, cached);
}

static bool is_in(const struct gf_scene_plan *plan, size_t subject, size_t scene)
{
    bool has_two_forms = gf_subjects[subject].kind != GF_STALL_NONE;
    return plan->can_draw[subject] &&
           (scene == GF_SCENE_TOGETHER || scene == gf_scene_of(subject, true) ||
            (scene == gf_scene_of(subject, false) && has_two_forms));
}

static bool has_draws(const struct gf_scene_plan *plan, size_t scene)
{
    return scene == GF_SCENE_TOGETHER || is_in(plan, (scene - 1) / 2, scene);
}

/* Returns a hash of the stripes. A draw that stalls and plays alone is timed against its twin. */
static uint64_t draw_frame(const struct gf_scene_plan *plan, size_t scene, double *stall_ratio)
{
    static uint32_t pixels[MOST_SIDE][SHOWN_COLUMNS];
    glClear(GL_COLOR_BUFFER_BIT);
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        if (!is_in(plan, i, scene))
            continue;
        if (scene == gf_scene_of(i, false)) {
            double twin_ns = time_alone(plan, i, true);
            *stall_ratio = 1 - twin_ns / time_draw(plan, i, false);
        } else {
            draw(plan, i, scene, scene != GF_SCENE_TOGETHER);
        }
    }
    glReadPixels(0, 0, SHOWN_COLUMNS, plan->side, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return gf_hash_bytes(GF_HASH_SEED, pixels, plan->side * sizeof(*pixels));
}

/* A driver that executes nothing leaves the pixels of a new target all alike. */
static bool draws_pixels(const struct gf_scene_plan *plan)
{
    uint32_t row[SHOWN_COLUMNS] = {0};
    glClear(GL_COLOR_BUFFER_BIT);
    draw(plan, ARITHMETIC_SUBJECT, GF_SCENE_TOGETHER, false);
    glReadPixels(0, 0, SHOWN_COLUMNS, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    return row[0] == 0 && row[SHOWN_COLUMNS - 1] != 0;
}

static void find_what_can_be_drawn(struct gf_scene_plan *plan)
{
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
        plan->can_draw[i] =
            draw(plan, i, GF_SCENE_TOGETHER, false) && draw(plan, i, GF_SCENE_TOGETHER, true);
        while (glGetError() != GL_NO_ERROR)
            plan->can_draw[i] = false;
    }
}

/* The first subject takes the same time in a target of any size, and the second should match it. */
static void fit_target(struct gf_scene_plan *plan)
{
    double wanted_ns = fmax(time_alone(plan, 0, false) / 4, LEAST_DRAW_NS);
    while (plan->side < MOST_SIDE && time_alone(plan, 1, false) < wanted_ns)
        bind_new_target(plan->side *= 2);
}

/* The draws take turns, so that a clock that drifts moves them all. */
static void time_draws(struct gf_scene_plan *plan)
{
    double together_ns[GF_SUBJECT_COUNT][MOST_ROUNDS] = {0};
    int64_t stop_ns = now_ns() + TIMING_NS;
    size_t rounds = 0;
    for (; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && now_ns() < stop_ns); rounds++) {
        for (size_t i = 0; i < GF_SUBJECT_COUNT; i++) {
            if (plan->can_draw[i])
                together_ns[i][rounds] = time_draw(plan, i, false);
        }
    }
    for (size_t i = 0; i < GF_SUBJECT_COUNT; i++)
        plan->together_ns[i] = gf_median(together_ns[i], rounds);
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
    for (size_t scene = 0; scene < GF_SCENE_COPY; scene++)
        plan->pixel_hashes[scene] = draw_frame(plan, scene, &(double){0});
}

/* A scene's first frame may make its objects, so it is not one of those that count. */
static void play(struct gf_scene_plan *plan, size_t scene, struct gf_texture_copy *copy)
{
    static int64_t frames_so_far;
    struct gf_played *played = &plan->played[scene];
    int64_t most = copy || scene == GF_SCENE_TOGETHER ? FRAMES_FOR_TIMES : GF_MOST_SCENE_FRAMES;
    int64_t stop_ns = INT64_MAX;
    played->first_frame = frames_so_far + 1;
    for (int64_t frame = 0; frame <= most && now_ns() < stop_ns; frame++, frames_so_far++) {
        if (copy)
            gf_texture_copy_draw(copy);
        else if (draw_frame(plan, scene, &played->stall_ratios[frame]) !=
                     plan->pixel_hashes[scene] &&
                 frame > 0)
            played->changed_frames++;
        glFinish();
        played->frames = frame;
        if (frame == 0)
            stop_ns = now_ns() + SCENE_NS * (scene == GF_SCENE_TOGETHER ? 4 : 1);
    }
}

void gf_scenes_play(struct gf_scene_plan *plan, const struct gf_gl *gl)
{
    bind_new_target(plan->side);
    for (size_t scene = 0; scene < GF_SCENE_COPY; scene++) {
        if (has_draws(plan, scene))
            play(plan, scene, NULL);
    }
    if (!plan->counts_bytes)
        return;
    /* The copy has its vertices in the program's own memory. */
    glBindVertexArray(0);
    struct gf_texture_copy copy = gf_texture_copy_begin(gl);
    plan->copied_bytes = copy.bytes;
    play(plan, GF_SCENE_COPY, &copy);
}
