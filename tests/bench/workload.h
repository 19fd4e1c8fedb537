/* The benchmarks' GL program plays a scene: a table of steps that every frame repeats. */
#pragma once

#include "tests/bench/textures.h"

struct live_step;

struct step {
    const char *label; /* its debug group; steps with none do no GL work */
    void (*issue)(const struct live_step *live);
    int amount; /* what it counts depends on `issue` */
    /* GLSL that adds to `sum`, run `amount` times for each pixel. steps.c has what it may use. */
    const char *shader;
    const struct texture *texture;
    GLint min_filter, mag_filter; /* 0 means GL_NEAREST */
    int copies; /* above 0: this many steps, each with a label, program and texture of its own */
    bool needs_version_3;
};

/* A step with its GL objects. */
struct live_step {
    const struct step *step;
    char label[32];
    int copy;
    GLuint program;
    GLint place_location;
    GLuint texture, small_texture;
};

/* What the steps need to know of the frame at hand. */
extern struct playback {
    long frame;
    bool finish_draws;
    bool small_textures;
} playback;

/* Ends with a step that has no `issue`. NULL for an unknown name. */
const struct step *scene_find(const char *name);

/* Binds what the step draws with. The first call compiles its program. */
void step_bind(struct live_step *live);

/* One draw across the window. */
void issue_band(const struct live_step *live);
/* `amount` draws of a few pixels. The instruction counts are taken inside this function. */
void issue_tiny_draws(const struct live_step *live);
/* One of each, on off-screen targets of `amount` pixels a side. */
void issue_clear(const struct live_step *live);
void issue_blit(const struct live_step *live);
/* Keeps the CPU busy for `amount` microseconds. */
void issue_spin(const struct live_step *live);
/* Sleeps until the next of `amount` ticks a second. */
void issue_wait_for_tick(const struct live_step *live);
