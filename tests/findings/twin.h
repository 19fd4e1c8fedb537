/* Scenes that are each slow for one reason, with a twin that is not. twin.c plays them. */
#pragma once

#include "tests/support/support.h"
#include "util/util.h"

#define SIDE 512
#define LARGE_BYTES (16 << 20)
#define SCENE(name) static __attribute__((noinline)) void name(int frame)
// clang-format off
#define ROW(name) {#name, name}
// clang-format on

#define PLACED                                                                                     \
    "uniform vec4 place; void main() { uv = position * 0.5 + 0.5;"                                 \
    "gl_Position = vec4(position * place.w + place.xy, place.z, 1.0); }"
#define RIPPLES                                                                                    \
    "void main() { vec2 p = uv; for (int i = 0; i < 5; i++) p = cos(p.yx * 2.7 + p);"              \
    "color = vec4(p, 0.5, 1.0); }"
#define FLAT "void main() { color = vec4(0.3, 0.5, 0.7, 1.0); }"

struct scene {
    const char *name;
    void (*draw_frame)(int frame);
};

/* Each ends in {0}. */
extern const struct scene causes[], fixes[];

extern bool is_fixed;
extern int frame_count;
extern GLuint ripples, flat, picture;
extern uint32_t *noise; /* LARGE_BYTES of it */

void draw(GLuint program, float size, float depth);
void begin(GLuint framebuffer, GLbitfield cleared);
void begin_window(void);
GLuint new_buffer(GLenum target, size_t bytes, const void *data, GLenum usage);
