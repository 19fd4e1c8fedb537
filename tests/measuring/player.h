/* The measuring tests' GL program does what its arguments say, so a test holds its own scene. */
#pragma once

#include "tests/support/support.h"

/* The first four vertices cover the viewport as a strip. The rest add no area. */
#define VERTEX_COUNT 30000

struct step {
    const struct action *action;
    const char *text; /* what follows the = */
    long numbers[4];  /* the same, read as numbers between commas */
    long first_frame, last_frame;
    GLuint object; /* for the action to keep from frame to frame */
};

struct action {
    const char *name;
    void (*run)(struct step *step);
};

extern struct test_context *context;

/* Each ends with an action that has no name. */
extern const struct action frame_actions[];
extern const struct action object_actions[];

/* Makes the call that `text` names, fetched under that very name, vendor suffix included. */
void call_by_name(struct step *step);

GLuint bind_new_buffer(GLenum target, size_t size, const void *data);
