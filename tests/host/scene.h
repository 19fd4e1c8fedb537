/*
 * A scene that prints whatever a host can see, and in which a draw that took effect twice would
 * show: it blends, tests depth and counts in the stencil buffer.
 */
#pragma once

#include "tests/support/support.h"

enum {
    SCENE_FRAMES = 3,
    SCENE_SIZE = 64,
    /* Large enough for the experiment to replace. */
    SCENE_TEXTURE_SIZE = 256,
};

struct scene {
    struct test_context *context;
    GLuint program;
    GLuint texture;
    /* Prints the picture at the end of a frame. */
    void (*show)(void);
};

extern struct scene scene;

/* Makes the context of $TEST_CONTEXT, with a textured quad ready to draw. */
void scene_begin(void);
/* The same for a fixed-function quad in client arrays. */
void scene_begin_fixed(void);
/* Calls `frame` and scene_end_frame() for each frame, or $TEST_FRAMES, then destroys the context.
 */
void scene_run(void (*frame)(void));
/* Prints errors and the picture, swaps, and clears depth. */
void scene_end_frame(void);

/* Draws the quad, and prints any state that this changed. */
void scene_draw(void);

void scene_show_errors(void);
void scene_show_pixels(void);
void scene_show_buffer(GLenum target, GLsizeiptr size);

/* A buffer of bytes that count up, left bound. */
GLuint scene_buffer(GLenum target, GLsizeiptr size);
